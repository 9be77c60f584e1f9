"""Whether the scores in view can be read as probabilities. Never restated, as that would change the answer."""

from dataclasses import replace

from cutline.analysis.analysis import Analysis
from cutline.analysis.two_class import TwoClass
from cutline.metrics.calibration import Calibration, calibration
from cutline.metrics.reliability import Reliability, reliability, score_bands


def calibration_of(judged: TwoClass) -> Calibration | None:
    """None unless the scores are probabilities."""
    if not (judged.score and judged.curve.is_probability):
        return None
    return judged.memo("calibration", lambda: calibration(judged.curve))


def observed_rates(judged: TwoClass) -> Reliability:
    """For scores on any scale."""
    return judged.memo("rates", lambda: reliability(judged.curve, score_bands(judged.curve)))


def before_recalibration(analysis: Analysis) -> TwoClass | None:
    """The same rows with the model's own scores; None where those are the scores in view."""
    score = analysis.two_class.score
    if not (score and score.calibrator):
        return None
    return replace(analysis, settings=replace(analysis.settings, recalibrate=""), scale_of=None).two_class
