"""What the policy does with new rows, which the reader has scored as it did the file's."""

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array
from cutline.metrics.curves.ranked import is_flagged
from cutline.predictions.errors import quoted
from cutline.predictions.groups import MISSING_GROUP, as_categories
from cutline.predictions.labels import key, recode
from cutline.predictions.model import Categories, Predictions

from .analysis import Analysis
from .cell_text import as_text
from .many_class import ManyClass
from .rules.criteria import group_spellings, labels_of
from .rules.spellings import Spellings, missing_advice, number_advice

MISSING, REVIEW = -1, -2


def actions_on(analysis: Analysis, new: Predictions) -> Array:
    """1 to flag, 0 to pass, REVIEW, or MISSING where a row has no score."""
    policy, cases = analysis.policy, analysis.two_class.for_other_rows(new, analysis.label)
    if cases.score and analysis.on_every_row.is_probability:
        source = cases.score.source
        if ((source.values < 0) | (source.values > 1)).any():
            raise InputError(f"The threshold is for probabilities, and the new scores in {source.label} are not.")
    groups = _groups(analysis, new) if policy.by_group else None
    codes = np.array([0, REVIEW, 1], dtype=np.int8)[policy.actions(cases.all_values, groups)]
    return np.where(np.isnan(cases.all_values), MISSING, codes)


def classes_on(analysis: Analysis, new: Predictions) -> Array:
    """Among many classes, each row's class; REVIEW under a least confidence that the user has set."""
    judged, classes = ManyClass(new, new.models[0]), np.full(new.rows, MISSING)
    least, confidence = analysis.settings.confidence, judged.confidence
    is_unsure = False if least is None or confidence is None else ~is_flagged(confidence, least)
    classes[judged.rows] = np.where(is_unsure, REVIEW, judged.predicted)
    return classes


def _groups(analysis: Analysis, new: Predictions) -> Categories:
    """The last group is every other one."""
    names, columns = tuple(analysis.policy.by_group), group_spellings(analysis)
    places = [{label: place for place, label in enumerate(column.cells)} for column in columns]
    codes = np.full([len(own) + 1 for own in places], len(names), dtype=np.int16)
    for code, name in enumerate(names):
        codes[tuple(own[label] for own, label in zip(places, labels_of(analysis, name), strict=True))] = code
    cells = new.table.as_written.frame(column.column for column in columns)
    return Categories((*names, ""), codes[tuple(map(_label_places, columns, cells))])


def _label_places(known: Spellings, cells: pl.Series) -> Array:
    """Each cell's place among the known labels, or -1. The frame may have come through `pd.read_csv`."""
    texts, found = known.in_pandas(key), as_categories(as_text(cells))
    if (words := texts.lost_as_missing) and MISSING_GROUP in found.names and not set(words) & set(found.names):
        raise InputError(f"The groups in {quoted(cells.name)} cannot be told apart. {missing_advice(words)}")
    if (numbers := texts.lost_as_numbers) and cells.dtype.is_numeric():
        raise InputError(f"The groups in {quoted(cells.name)} cannot be told apart. {number_advice(numbers)}")
    places = {text: place for place, own in enumerate(texts.by_label.values()) for text in own}
    return recode(found.codes, [places.get("" if name == MISSING_GROUP else key(name), -1) for name in found.names])
