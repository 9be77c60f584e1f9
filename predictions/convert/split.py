"""Which values of a split column stand for training, validation and test rows."""

from collections.abc import Collection

from .. import conventions as known
from ..groups import MISSING_GROUP
from ..labels import key, polarity
from ..model import Categories, Split
from ..names import Part, is_called, mentions, part_named, parts_named, words

_MOST_PARTS = 60
_FLAG_WORDS = known.SPLIT_WORDS | {"is", "in", "flag", "mask", "ind", "indicator", "for", "used", "row", "data"}
_SAS_PARTS = {"0": Part.VALIDATION, "1": Part.TRAINING, "2": Part.TEST}


def is_split(column: str, labels: Collection[str]) -> bool:
    """Its values name parts: all, or training and most others, or training under a name such as `split`."""
    if not 0 < len(labels) <= _MOST_PARTS:
        return False
    parts = _parts(column, labels).values()
    if _is_flag(column, labels):
        said = words(column)
        others = [word for word in said if word not in _FLAG_WORDS]
        # A bare `test` or `training` may be a feature.
        is_marked = len(others) < len(said) or said in (("train",), ("holdout",))
        return is_marked and part_named("".join(others)) is not None and others != ["valid"]
    if len(labels) > 1 and Part.TRAINING not in parts and ("dev",) in map(words, labels):  # servers are called so too
        return all(parts) and mentions(column, known.SPLIT_WORDS | {"part", "fold", "data", "file"})
    is_mostly_parts = len(set(parts) - {None}) > 1 and 2 * sum(map(bool, parts)) > len(parts)
    return all(parts) or (Part.TRAINING in parts and (is_mostly_parts or mentions(column, known.SPLIT_WORDS)))


def is_in_a_pair(column: str, labels: Collection[str]) -> bool:
    """Whether these may be some of a pair's values. Single letters need a name that says what they are."""
    keys = set(map(key, labels))
    is_named = mentions(column, known.SPLIT_WORDS | {"role", "use", "usage", "group", "data", "type"})
    return bool(keys) and any(keys <= set(pair) and (is_named or len(pair[0]) > 1) for pair in known.PAIRED_PARTS)


def as_split(column: str, categories: Categories) -> Split:
    parts = _parts(column, [name for name in categories.names if name != MISSING_GROUP])
    training = tuple(name for name, part in parts.items() if part == Part.TRAINING)
    validation, test = (_plainest(parts, part) for part in (Part.VALIDATION, Part.TEST))
    others = [name for name, part in parts.items() if part is None]
    if training and len(others) == len(parts) - len(training) == 1:
        test = others[0]
    return Split(column, categories, training, validation, test)


def _is_flag(column: str, labels: Collection[str]) -> bool:
    return part_named(column) is not None and all(polarity(label) is not None for label in labels)


def _parts(column: str, labels: Collection[str]) -> dict[str, Part | None]:
    if is_called(column, known.SAS_SPLIT_NAMES):
        return {label: _SAS_PARTS.get(label) for label in labels}
    if len(labels) == 2 and is_in_a_pair(column, labels):
        return {label: Part.TRAINING if key(label) in dict(known.PAIRED_PARTS) else Part.VALIDATION for label in labels}
    if not _is_flag(column, labels):
        is_named = mentions(column, known.SPLIT_WORDS)
        return {label: part or (_shortened(label) if is_named else None) for label, part in parts_named(labels).items()}
    named = part_named(column)
    opposite = Part.TEST if named == Part.TRAINING else Part.TRAINING
    return {label: named if polarity(label) else opposite for label in labels}


def _shortened(label: str) -> Part | None:
    return next((part for part in Part if len(label) > 1 and part.startswith(label.casefold())), None)


def _plainest(parts: dict[str, Part | None], wanted: Part) -> str | None:
    """`test`, sooner than `holdout` or `test_2`. Of `test_1` and `test_2`, neither stands for all."""
    found = [name for name, part in parts.items() if part == wanted]
    plain = [name for name in found if wanted[:3] in name.casefold()] or found
    plain = [name for name in plain if len(words(name)) == 1] or plain
    return plain[0] if len(plain) == 1 else None
