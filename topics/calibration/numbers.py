"""Whether the scores in view can be read as probabilities, in the population that results are stated for."""

from dataclasses import replace

from cutline.analysis.analysis import Analysis
from cutline.analysis.memo import kept
from cutline.analysis.policy import NO_FLAGS
from cutline.analysis.two_class import TwoClass
from cutline.metrics import Sweep
from cutline.metrics.probabilities.calibration import Calibration, calibration
from cutline.metrics.probabilities.reliability import Reliability, reliability, score_bands


def calibration_of(analysis: Analysis) -> Calibration | None:
    """None unless the scores are probabilities."""
    if not (analysis.has_threshold and analysis.curve.is_probability):
        return None
    return _calibration(analysis.two_class, analysis.outcomes_at(NO_FLAGS).held_out.curve)


@kept
def _calibration(_: TwoClass, curve: Sweep) -> Calibration:
    return calibration(curve)


def observed_rates(analysis: Analysis) -> Reliability:
    """For scores on any scale."""
    return _rates(analysis.two_class, analysis.curve)


@kept
def _rates(cases: TwoClass, curve: Sweep) -> Reliability:
    return reliability(curve, score_bands(cases.curve))


def before_recalibration(analysis: Analysis) -> Analysis | None:
    """The same rows with the model's own scores; None where those are the scores in view."""
    score = analysis.two_class.score
    if not (score and score.calibrator):
        return None
    return replace(analysis, settings=replace(analysis.settings, recalibrate=""), scale_of=None)
