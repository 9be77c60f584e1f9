"""A model's scores mapped to probabilities by one fit, so that a threshold on them is one on the score."""

from dataclasses import replace
from typing import cast

from cutline.metrics import InputError
from cutline.metrics.curves.direction import direction
from cutline.metrics.inference.curve_intervals import curve_intervals
from cutline.metrics.probabilities.recalibration import Method, fit_calibrator, out_of_fold

from .scale import Recalibration
from .two_class import TwoClass, among


def recalibrated(fitted_on: TwoClass, wanted: Recalibration) -> TwoClass:
    """The model on every row that it scored. One with labels only stays as it is."""
    if fitted_on.score is None:
        return fitted_on.whole or fitted_on
    if not fitted_on.row_count:
        raise InputError(f"{fitted_on.model.name} scored none of the rows that recalibration is fitted on.")
    if wanted.is_out_of_fold and fitted_on.counts is not None:
        raise InputError(
            "Recalibration needs validation rows here: rows that stand for several cases cannot be dealt into folds."
        )
    curve, method = fitted_on.curve, cast(Method, wanted.method)
    if curve.roc_auc < 0.5 and direction(curve.roc_auc, curve_intervals(curve)["roc_auc"]) == "backwards":
        raise InputError(
            f"Higher scores of {fitted_on.model.name} go with the other class (ROC AUC {curve.roc_auc:.3f}), and "
            "recalibration would only flatten them. Reverse that score first, or leave the scores as they are."
        )
    score = fitted_on.score.calibrated(fit_calibrator(curve, method))
    if wanted.is_out_of_fold:
        chances, weights = score.values.copy(), among(fitted_on.predictions.weights, fitted_on.rows)
        chances[fitted_on.rows] = out_of_fold(curve, fitted_on.truth, fitted_on.values, weights, method)
        score = replace(score, out_of_fold=chances)
    return fitted_on.rescored(score)
