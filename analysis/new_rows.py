"""What the policy does with new rows, which the reader has scored as it did the file's."""

import numpy as np

from cutline.metrics import InputError
from cutline.metrics.arrays import Array
from cutline.metrics.ranked import is_flagged
from cutline.predictions.model import Categories, Predictions

from .analysis import Analysis
from .conditions import matching
from .many_class import ManyClass

MISSING, REVIEW = -1, -2


def actions_on(analysis: Analysis, new: Predictions) -> Array:
    """1 to flag, 0 to pass, REVIEW, or MISSING where a row has no score."""
    policy, cases = analysis.policy, analysis.two_class.for_other_rows(new, analysis.label)
    if cases.score and analysis.on_every_row.is_probability:
        source = cases.score.source
        if ((source.values < 0) | (source.values > 1)).any():
            raise InputError(f"The threshold is for probabilities, and the new scores in {source.label} are not.")
    groups = _groups(analysis, new, tuple(policy.by_group)) if policy.by_group else None
    codes = np.array([0, REVIEW, 1], dtype=np.int8)[policy.actions(cases.all_values, groups)]
    return np.where(np.isnan(cases.all_values), MISSING, codes)


def classes_on(analysis: Analysis, new: Predictions) -> Array:
    """Among many classes, each row's class; REVIEW under a least confidence that the user has set."""
    judged, classes = ManyClass(new, new.models[0]), np.full(new.rows, MISSING)
    least, confidence = analysis.settings.confidence, judged.confidence
    is_unsure = False if least is None or confidence is None else ~is_flagged(confidence, least)
    classes[judged.rows] = np.where(is_unsure, REVIEW, judged.predicted)
    return classes


def _groups(analysis: Analysis, new: Predictions, names: tuple[str, ...]) -> Categories:
    """The last group is every other one."""
    grouping, codes = analysis.grouping, np.full(new.rows, len(names))
    new.table.frame(analysis.policy.group_columns)  # names any that is missing
    for code, name in enumerate(names):
        if name in grouping.labels:
            codes[matching(grouping.conditions(name, analysis.predictions), new)] = code
    return Categories((*names, ""), codes)
