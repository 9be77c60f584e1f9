"""From the spellings in a label column to classes: which are missing values, and which mean the same."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Mask

from .. import conventions as known
from ..errors import AmbiguousError, listed, quoted
from ..labels import Spellings, is_fraction, is_number, key, match, polarity, recode, spellings, without_numbering
from ..limits import MAX_CLASSES
from ..names import is_called

_STRAY_MARKS = " (),;:!\"'`“”\u2018\u2019。"


@dataclass(frozen=True, eq=False)
class LabelColumn:
    """A label column whose missing values are all the text ""."""

    column: str
    spelled: Spellings
    names: dict[str, str]  # by key
    written: Sequence[str]  # each of the spellings, as the file has it

    def present(self) -> Mask:
        empty = (code for code, text in enumerate(self.spelled.texts) if not text)
        return np.asarray(reduce(np.logical_and, (self.spelled.codes != code for code in empty)))

    def among(self, rows: Mask | None, named_in: Mask | None = None) -> "LabelColumn":
        """Of the rows that stay, only those of `named_in` can give a class."""
        if rows is None and named_in is None:
            return self
        spelled = self.spelled if rows is None else Spellings(self.spelled.texts, self.spelled.codes[rows])
        return replace(self, spelled=spelled, names=_names(spelled, named_in))

    def respelled(self, new: Mapping[str, str]) -> "LabelColumn":
        """`new` gives a spelling for some of the keys."""
        if all(key(spelling) == label for label, spelling in new.items()):
            return self
        spelled = replace(self.spelled, texts=[new.get(key(text), text) for text in self.spelled.texts])
        return replace(self, spelled=spelled, names=_names(spelled))

    def spellings_of(self, places: Mapping[str, int]) -> dict[int, tuple[str, ...]]:
        found: dict[int, tuple[str, ...]] = {}
        for text, written in zip(self.spelled.texts, self.written, strict=True):
            if (place := places.get(key(text))) is not None and written not in found.get(place, ()):
                found[place] = (*found.get(place, ()), written)
        return found

    def codes(self, places: Mapping[str, int]) -> Array:
        return recode(self.spelled.codes, [places.get(key(text), -1) for text in self.spelled.texts])


def _names(spelled: Spellings, among: Mask | None = None) -> dict[str, str]:
    return {label: name for label, name in spelled.names(among).items() if label}


def read_labels(cells: pl.Series, field: str) -> LabelColumn:
    distinct = (
        len(cells.dtype.categories.to_series())
        if isinstance(cells.dtype, pl.Categorical)
        else cells.head(200_000).n_unique()
    )
    if distinct > 10 * MAX_CLASSES:  # before any is looked at singly
        raise _too_many(cells.name, field)
    spelled = spellings(cells)
    texts = ["" if key(text) in known.MISSING else text for text in without_numbering(spelled.texts)]
    cleaned = replace(spelled, texts=texts)
    return LabelColumn(cells.name, cleaned, _names(cleaned), spelled.texts)


def _too_many(column: str, field: str) -> InputError:
    return InputError(f"{quoted(column)} has more than {MAX_CLASSES:,} different values, too many for {field} labels.")


def stand_ins(labels: Collection[str], has_one_score: bool, elsewhere: Collection[str] = ()) -> set[str]:
    """The labels that stand for a missing value. NA and None are classes wherever they can be."""
    doubtful = (known.MISSING_BESIDE_TWO_CLASSES | known.MISSING_OR_CLASS).intersection(labels).difference(elsewhere)
    others = set(labels) - doubtful
    if others == {"+"}:
        return set(doubtful - {"-"})
    if others and all(is_number(label) or label in ("true", "false") for label in others):
        return set(doubtful)
    if len(others) < 2:
        return set(doubtful - known.MISSING_OR_CLASS) if len(doubtful) > 1 or "nan" in doubtful else set()
    if all(polarity(label) is not None for label in others):
        return set(doubtful)
    return set(doubtful - ({"none"} if has_one_score and len(others) == 2 else known.MISSING_OR_CLASS))


def is_no_class(label: str) -> bool:
    """Beside two that are: the 0.5 of a draw, or `pending`."""
    return is_fraction(label) or is_called(label, known.UNKNOWN_TRUTHS)


def cleaned_truth(
    truth: LabelColumn, has_one_score: bool, scored: set[str], predicted: set[str], width: int, notes: list[str]
) -> LabelColumn:
    """`scored` and `predicted` are the classes that the models know, and `width` is how many scores one has."""
    truth = truth.respelled(dict.fromkeys(stand_ins(truth.names, has_one_score, scored), ""))
    truth = _without_slips(truth, scored, notes)
    if (ignored := _ignore_label(truth.names, scored | predicted, width)) is not None:
        notes.append(f"No model gives the label {ignored}, so in {quoted(truth.column)} it was read as no truth.")
        truth = truth.respelled({ignored: ""})
    if set(truth.names) <= known.SAME_IN_ONE_COLUMN:  # exports that were joined may have both 1 and TRUE
        sides = {polarity(label): name for label, name in truth.names.items()}
        truth = truth.respelled({label: sides[polarity(label)] for label in truth.names})
    return truth


def _ignore_label(labels: Collection[str], given: set[str], width: int) -> str | None:
    """One such as -100 or 255 that stands apart from the classes, and that no model gives."""
    found = [each for each in set(labels) - given if each in known.IGNORE_LABELS or re.fullmatch(r"-\d+", each)]
    if len(found) != 1 or len(labels) < 3 or width == len(labels):
        return None
    (label,) = found
    numbers = [int(other) for other in {*labels, *given} if other != label and re.fullmatch(r"-?\d+", other)]
    is_apart = not is_number(label) or all(
        0 <= number < int(label) / 2 or int(label) < 0 <= number for number in numbers
    )
    return label if is_apart or (label == "-100" and min(numbers) > -50) else None


def _without_slips(labels: LabelColumn, scored: set[str], notes: list[str]) -> LabelColumn:
    """`spam.` is `spam`, and `on_time` is `on time`, unless a model scores them apart."""
    plainest = {_bare(label): label for label in sorted(labels.names, key=len, reverse=True)}
    meant = {label: plainest[_bare(label)] for label in labels.names if label not in scored}
    slips = {label: labels.names[other] for label, other in meant.items() if other != label}
    for label, name in list(slips.items())[:3]:
        notes.append(f"{quoted(labels.names[label])} in {quoted(labels.column)} was read as {quoted(name)}.")
    return labels.respelled(slips)


def _bare(label: str) -> str:
    """Without the marks of a sentence, or of emphasis. Others, as in C++ or A-, are part of a name."""
    text = re.sub(r"^(\*+)(.+?)\.?\1", r"\2", label).rstrip(_STRAY_MARKS + ".").lstrip(_STRAY_MARKS)
    return key(re.sub(r"(?<=[^\W\d_]{2})[_-](?=[^\W\d_]{2})", " ", text)) or label


def check_truth(truth: LabelColumn, columns: Collection[str]) -> None:
    fractions = [name for name in truth.names.values() if is_fraction(name)]
    if fractions and (len(truth.names) > 20 or any(abs(float(name.replace(",", "."))) < 1 for name in fractions)):
        message = (
            f"{quoted(truth.column)} holds fractions such as {quoted(fractions[0])}, but the truth must be a class."
        )
        raise AmbiguousError(f"{message} Soft labels and amounts cannot be judged.", "truth", columns)
    if len(truth.names) > MAX_CLASSES:
        raise _too_many(truth.column, "true")


def in_terms_of(predicted: LabelColumn, classes: Mapping[str, str]) -> LabelColumn:
    """Predicted labels as the truth spells them."""
    bare = {_bare(label): label for label in classes}
    found = {label: match(label, classes) or bare.get(match(_bare(label), bare) or "") for label in predicted.names}
    predicted = predicted.respelled({label: classes[same] for label, same in found.items() if same})
    missing = stand_ins({*classes, *predicted.names}, False, classes)
    if len(classes) >= 2:  # R writes NA where there is no prediction
        missing |= {"na"} - set(classes)
    return predicted.respelled(dict.fromkeys(missing & set(predicted.names), ""))


def mismatch(predicted: LabelColumn, classes: Mapping[str, str]) -> str | None:
    """Why the predicted labels cannot be compared with the truth, if they cannot."""
    strangers = set(predicted.names) - set(classes)
    is_disjoint = len(strangers) == len(predicted.names) and len(classes) + len(strangers) > 2
    is_other_coding = (
        len(classes) == len(predicted.names) == 2 and strangers and all(map(is_number, [*classes, *strangers]))
    )
    if not is_disjoint and not is_other_coding and len(predicted.names) <= MAX_CLASSES:
        return None
    ours, theirs = listed(sorted(predicted.names.values()), 5), listed(sorted(classes.values()), 5)
    return (
        f"The predicted labels in {quoted(predicted.column)} ({ours or 'none'}) do not match the true ones ({theirs}). "
        "Save both with the same labels, or choose another column."
    )


def other_class(name: str) -> str:
    """The class that a file with only one lacks."""
    opposites = known.POSITIVE_FOR | {positive: negative for negative, positive in known.POSITIVE_FOR.items()}
    other = (opposites | {"-1": "1"}).get(key(name))
    if other is None:
        return name[4:] if key(name).startswith("not ") else f"not {name}"
    return other.upper() if name.isupper() else other.capitalize() if name.istitle() else other
