"""Rivals whose scores point the wrong way. Any model would seem far ahead of these."""

import math
from dataclasses import replace

from cutline.analysis.analysis import Analysis
from cutline.analysis.settings import Shelved
from cutline.analysis.switching import for_model, switched
from cutline.metrics import Sweep
from cutline.metrics.curves.direction import direction
from cutline.metrics.inference.curve_intervals import curve_intervals

from .comparison import comparison_of


def backwards_rivals(analysis: Analysis) -> list[str]:
    if analysis.positive is None or len(analysis.models_compared) == 1:
        return []
    rivals = list(comparison_of(analysis).models.items())[1:]
    return [name for name, own in rivals if own.score and own.score.form != "confidence" and _is_backwards(own.curve)]


def _is_backwards(curve: Sweep) -> bool:
    if not curve.roc_auc < 0.5:
        return False
    interval = curve_intervals(curve)["roc_auc"]
    return math.isnan(interval[0]) or direction(curve.roc_auc, interval) == "backwards"


def turned_round(analysis: Analysis, names: list[str]) -> tuple[Shelved, ...]:
    """The shelf, once these rivals point the other way."""
    view = analysis
    for name in names:
        view = for_model(view, name)
        view = replace(view, settings=switched(view, {"reverse": not view.settings.reverse}))
    return for_model(view, analysis.model.name).settings.shelf
