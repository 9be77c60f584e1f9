"""What the policy does with new rows, which the reader has scored as it did the file's."""

import numpy as np

from cutline.metrics import InputError
from cutline.metrics.arrays import Array
from cutline.metrics.ranked import is_flagged
from cutline.metrics.reversal import complement
from cutline.predictions.model import Categories, Model, Predictions

from .analysis import Analysis
from .conditions import matching
from .grouping import group_conditions, policy_of
from .many_class import ManyClass
from .score import score_for
from .two_class import TwoClass

MISSING, REVIEW = -1, -2


def actions_on(analysis: Analysis, new: Predictions) -> Array:
    """1 to flag, 0 to pass, REVIEW, or MISSING where a row has no score."""
    policy, scores = policy_of(analysis), _scores(analysis, new)
    groups = _groups(analysis, new, tuple(policy.by_group)) if policy.by_group else None
    actions = policy.flags(scores, groups).astype(np.int8)
    actions[policy.reviews(scores, groups)] = REVIEW
    actions[np.isnan(scores)] = MISSING
    return actions


def classes_on(analysis: Analysis, new: Predictions) -> Array:
    """Among many classes, each row's class; REVIEW under a least confidence that the user has set."""
    judged, classes = ManyClass(new, _model(analysis, new)), np.full(new.rows, MISSING)
    least, confidence = analysis.settings.confidence, judged.confidence
    is_unsure = False if least is None or confidence is None else ~is_flagged(confidence, least)
    classes[judged.rows] = np.where(is_unsure, REVIEW, judged.predicted)
    return classes


def _model(analysis: Analysis, new: Predictions) -> Model:
    models = new.labels[analysis.label].models if analysis.label else new.models
    return next((model for model in models if model.name == analysis.model.name), models[0])


def _scores(analysis: Analysis, new: Predictions) -> Array:
    """On the scale in view. Which way a score is turned round was settled by the file, not by these rows."""
    known, model = analysis.two_class.score, _model(analysis, new)
    assert analysis.positive is not None
    score = score_for(model, analysis.positive, len(analysis.predictions.classes))
    if known is None or score is None:
        return TwoClass.of(new, model, analysis.positive, reverse=False).all_values
    values = score.values if known.form == "confidence" else score.source.values
    if analysis.on_every_row.is_probability and ((values < 0) | (values > 1)).any():
        raise InputError(f"The threshold is for probabilities, and the new scores in {known.source.label} are not.")
    if known.form == "negated":
        values = -values
    elif known.form == "complement":
        values = complement(values)
    return known.calibrator.apply(values) if known.calibrator else values


def _groups(analysis: Analysis, new: Predictions, names: tuple[str, ...]) -> Categories:
    """The last group is every other one."""
    conditions, codes = group_conditions(analysis), np.full(new.rows, len(names))
    new.table.frame(policy_of(analysis).group_columns)  # names any that is missing
    for code, name in enumerate(names):
        if name in conditions:
            codes[matching(conditions[name], new)] = code
    return Categories((*names, ""), codes)
