"""Whether the scores in view can be read as probabilities. Never restated, as that would change the answer."""

from cutline.metrics.calibration import Calibration, calibration
from cutline.metrics.reliability import Reliability, reliability, score_bands

from .two_class import TwoClass


def calibration_of(judged: TwoClass) -> Calibration | None:
    """None unless the scores are probabilities."""
    if not (judged.score and judged.curve.is_probability):
        return None
    return judged.memo("calibration", lambda: calibration(judged.curve))


def observed_rates(judged: TwoClass) -> Reliability:
    """For scores on any scale."""
    return judged.memo("rates", lambda: reliability(judged.curve, score_bands(judged.curve)))
