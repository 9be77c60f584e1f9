"""From the spellings in a label column to classes: which are missing values, and which mean the same."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Mask

from . import conventions as known
from .errors import AmbiguousError, listed, quoted
from .labels import Spellings, is_number, key, match, polarity, recode, spellings, without_numbering
from .limits import MAX_CLASSES


@dataclass(frozen=True, eq=False)
class Labels:
    """A label column whose missing values are all the text ""."""

    column: str
    spelled: Spellings
    names: dict[str, str]  # by key

    def present(self) -> Mask:
        empty = (code for code, text in enumerate(self.spelled.texts) if not text)
        return np.asarray(reduce(np.logical_and, (self.spelled.codes != code for code in empty)))

    def among(self, rows: Mask | None) -> "Labels":
        return self if rows is None else _labels(self.column, Spellings(self.spelled.texts, self.spelled.codes[rows]))

    def respelled(self, new: Mapping[str, str]) -> "Labels":
        """`new` gives a spelling for some of the keys."""
        if all(key(spelling) == label for label, spelling in new.items()):
            return self
        texts = [new.get(key(text), text) for text in self.spelled.texts]
        return _labels(self.column, replace(self.spelled, texts=texts))

    def codes(self, places: Mapping[str, int]) -> Array:
        return recode(self.spelled.codes, [places.get(key(text), -1) for text in self.spelled.texts])


def _labels(column: str, spelled: Spellings) -> Labels:
    return Labels(column, spelled, {label: name for label, name in spelled.names().items() if label})


def read_labels(column: str, cells: pl.Series, field: str) -> Labels:
    distinct = (
        len(cells.dtype.categories.to_series())
        if isinstance(cells.dtype, pl.Categorical)
        else cells.head(200_000).n_unique()
    )
    if distinct > 10 * MAX_CLASSES:  # before any is looked at singly
        raise _too_many(column, field)
    spelled = spellings(cells)
    texts = ["" if key(text) in known.MISSING else text for text in without_numbering(spelled.texts)]
    return _labels(column, replace(spelled, texts=texts))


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


def without_stand_ins(labels: Labels, has_one_score: bool, elsewhere: Collection[str] = ()) -> Labels:
    return labels.respelled(dict.fromkeys(stand_ins(labels.names, has_one_score, elsewhere), ""))


def with_synonyms_merged(labels: Labels) -> Labels:
    """Exports that were joined may have 1 in some rows and TRUE in others."""
    if not set(labels.names) <= known.SAME_IN_ONE_COLUMN:
        return labels
    sides = {polarity(label): name for label, name in labels.names.items()}
    return labels.respelled({label: sides[polarity(label)] for label in labels.names})


def check_truth(truth: Labels, columns: Collection[str]) -> None:
    fractions = [name for name in truth.names.values() if is_fraction(name)]
    if fractions and (len(truth.names) > 20 or any(abs(float(name.replace(",", "."))) < 1 for name in fractions)):
        message = (
            f"{quoted(truth.column)} holds fractions such as {quoted(fractions[0])}, but the truth must be a class."
        )
        raise AmbiguousError(f"{message} Soft labels and amounts cannot be judged.", "truth", columns)
    if len(truth.names) > MAX_CLASSES:
        raise _too_many(truth.column, "true")


def is_fraction(label: str) -> bool:
    return is_number(label) and float(label.replace(",", ".")) % 1 > 0


def in_terms_of(predicted: Labels, classes: Mapping[str, str]) -> Labels:
    """Predicted labels as the truth spells them."""
    found = {label: match(label, classes) for label in predicted.names}
    predicted = predicted.respelled({label: classes[same] for label, same in found.items() if same})
    missing = stand_ins({*classes, *predicted.names}, False, classes)
    if len(classes) >= 2:  # R writes NA where there is no prediction
        missing |= {"na"} - set(classes)
    return predicted.respelled(dict.fromkeys(missing & set(predicted.names), ""))


def mismatch(predicted: Labels, classes: Mapping[str, str]) -> str | None:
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
        f"The predicted labels in {quoted(predicted.column)} ({ours or 'none'}) do not match the true ones ({theirs})."
    )


def other_class(name: str) -> str:
    """The class that a file with only one lacks."""
    opposites = known.POSITIVE_FOR | {positive: negative for negative, positive in known.POSITIVE_FOR.items()}
    other = (opposites | {"-1": "1"}).get(key(name))
    if other is None:
        return name[4:] if key(name).startswith("not ") else f"not {name}"
    return other.upper() if name.isupper() else other.capitalize() if name.istitle() else other
