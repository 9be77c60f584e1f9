"""Which values of a split column stand for training, validation and test rows."""

from collections.abc import Collection

from .. import conventions as known
from ..groups import MISSING_GROUP
from ..labels import polarity
from ..model import Categories, Split
from ..names import Part, mentions, part_named, parts_named, words

_MOST_PARTS = 12
_FLAG_WORDS = known.SPLIT_WORDS | {"is", "in", "flag", "mask", "ind", "indicator", "for", "used", "row", "data"}


def is_split(column: str, labels: Collection[str]) -> bool:
    """Every value names a part, or the name says it is a split and some are for training. A bus is no part."""
    if not 0 < len(labels) <= _MOST_PARTS:
        return False
    parts = _parts(column, labels).values()
    if _is_flag(column, labels):
        said = words(column)
        others = [word for word in said if word not in _FLAG_WORDS]
        is_marked = len(others) < len(said) or said == ("train",)  # a bare `test` or `training` may be a feature
        return is_marked and part_named("".join(others)) is not None and others != ["valid"]
    return all(parts) or (mentions(column, known.SPLIT_WORDS) and Part.TRAINING in parts)


def as_split(column: str, categories: Categories) -> Split:
    parts = _parts(column, [name for name in categories.names if name != MISSING_GROUP])
    training = tuple(name for name, part in parts.items() if part == Part.TRAINING)
    validation, test = (_plainest(parts, part) for part in (Part.VALIDATION, Part.TEST))
    others = [name for name, part in parts.items() if part is None]
    if not test and not validation and training and len(others) == 1:
        test = others[0]
    return Split(column, categories, training, validation, test)


def _is_flag(column: str, labels: Collection[str]) -> bool:
    return part_named(column) is not None and all(polarity(label) is not None for label in labels)


def _parts(column: str, labels: Collection[str]) -> dict[str, Part | None]:
    if not _is_flag(column, labels):
        return parts_named(labels)
    named = part_named(column)
    opposite = Part.TEST if named == Part.TRAINING else Part.TRAINING
    return {label: named if polarity(label) else opposite for label in labels}


def _plainest(parts: dict[str, Part | None], wanted: Part) -> str | None:
    """`test`, sooner than `holdout` or `test_2`."""
    found = [name for name, part in parts.items() if part == wanted]
    return min(found, key=lambda name: (wanted[:3] not in name.casefold(), len(name)), default=None)
