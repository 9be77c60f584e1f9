"""Can the scores be read as probabilities? One test over every range of bands, and the size of the gap."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Array, Floats, floats, ratio
from ..curves.sweeps import Sweep
from ..inference.areas import bucket_table
from ..inference.effective import Stretch, unit_of
from ..inference.jackknife import even_buckets, variance, widening, without_each
from ..inference.likelihood import deviance
from ..inference.resampling import SEED
from .calibration_fit import Fit, fit_of
from .reliability import Reliability, Slices, effective_in_bands, probability_bands, reliability

LEVEL = 0.03  # well under 5%, as the p-value is itself simulated
GAP_THAT_MATTERS = 0.02  # between a range's average score and its share positive
MISCOUNT_THAT_MATTERS = 0.1  # of the rarer class: with rare positives, a far smaller gap is a large error
MISCOUNT_RULED_OUT = 0.15  # of the rarer class, for "calibrated"
_FEWEST_CASES = 3  # one or two positives among scores rounded to 0 prove nothing
_Z_ONE_SIDED = 1.645
_DRAWS = 1999
_EDGE = 1e-9


@dataclass(frozen=True)
class ScoreRange:
    """Neighbouring bands, taken together."""

    start: float
    end: float | None  # not included; None where the range runs to the top
    cases: float
    mean_score: float
    observed: float


@dataclass(frozen=True, eq=False)
class Calibration:
    bands: Reliability
    verdict: Literal["calibrated", "off", "unsure"]
    p_value: float
    worst: ScoreRange | None  # where the scores are most plainly off, if they are
    margin: float  # in cases: with 95% confidence, no range predicts its number of positives worse than this
    fit: Fit


def calibration(curve: Sweep) -> Calibration:
    """`curve` holds probabilities."""
    slices = Slices.of(curve)
    bands = reliability(curve, probability_bands(slices))
    first, last = np.triu_indices(len(bands.cases))
    within = floats((first[:, None] <= np.arange(len(bands.cases))) & (np.arange(len(bands.cases)) <= last[:, None]))

    inflation = _design_effects(curve, bands)
    evidence, by_chance = _evidence(bands, bands.cases / inflation, within)
    linkage = _linkage(curve, bands, inflation, within)
    evidence /= linkage
    p_values = (1 + _DRAWS - np.searchsorted(np.sort(by_chance), evidence * (1 - _EDGE))) / (1 + _DRAWS)

    cases, expected, hits = (within @ (bands.cases * rate) for rate in (1, bands.mean_score, bands.observed))
    miscount, rarer = abs(hits - expected), min(curve.positives.total, curve.negatives.total)
    one_case = float(np.average(inflation, weights=bands.cases))
    tolerated = np.minimum(GAP_THAT_MATTERS * cases, MISCOUNT_THAT_MATTERS * rarer)
    is_off = (p_values <= LEVEL) & (miscount >= np.maximum(tolerated, (_FEWEST_CASES - 0.5) * one_case))

    spread = np.maximum(bands.mean_score * (1 - bands.mean_score), bands.observed * (1 - bands.observed))
    of_all_bands = linkage[np.argmax(last - first)]
    noise = _Z_ONE_SIDED * math.sqrt((bands.cases * inflation * spread).sum() * of_all_bands)
    margin = float(miscount.max()) + math.hypot(noise, _FEWEST_CASES * one_case)

    worst = None
    if is_off.any():
        at = int(np.where(is_off, evidence, -1).argmax())
        end = float(bands.start[last[at] + 1]) if last[at] + 1 < len(bands.start) else None
        rates = (float(expected[at] / cases[at]), float(hits[at] / cases[at]))
        worst = ScoreRange(float(bands.start[first[at]]), end, float(cases[at]), *rates)
    is_close = margin <= MISCOUNT_RULED_OUT * rarer
    return Calibration(
        bands,
        "off" if worst else "calibrated" if is_close else "unsure",
        float(p_values.min()),
        worst,
        margin,
        fit_of(curve, slices),
    )


def _evidence(bands: Reliability, cases: Floats, within: Floats) -> tuple[Floats, Floats]:
    """Against each range as seen; and the strongest against any range, in files simulated with true scores."""
    chances = bands.mean_score.clip(_EDGE, 1 - _EDGE)

    def against_ranges(hits: Array, trials: Floats) -> Floats:
        total, expected = within @ trials, within @ (trials * chances)
        # A wide range varies less than one binomial with its average chance would.
        sharpening = expected * (1 - expected / total) / (within @ (trials * chances * (1 - chances)))
        return floats(sharpening * deviance(np.einsum("...b,rb->...r", floats(hits), within), total, expected))

    whole = np.maximum(np.rint(cases), 1)
    drawn = np.random.default_rng(SEED).binomial(
        whole.astype(np.int64)[:, None], chances[:, None], (len(whole), _DRAWS)
    )
    return against_ranges(bands.observed * cases, cases), against_ranges(drawn.T, whole).max(axis=1)


def _design_effects(curve: Sweep, bands: Reliability) -> Floats:
    """How many cases are worth one observation in each band."""
    ends = np.append(bands.start[1:], math.inf)
    of_positives, of_negatives = (unit_of(curve, Stretch(side, bands.start, ends)) for side in (True, False))
    if_calibrated = (1 - bands.mean_score) * of_positives + bands.mean_score * of_negatives
    if not curve.is_clustered:
        return if_calibrated
    return np.maximum(if_calibrated, bands.cases / effective_in_bands(curve, bands.start).trials)


def _linkage(curve: Sweep, bands: Reliability, inflation: Floats, within: Floats) -> Floats:
    """How many times more each range varies than its bands would apart, as one cluster's rows lie in several."""
    if not curve.is_clustered:
        return np.ones(len(within))
    positives, negatives = bucket_table(curve, bands.start)
    positives, negatives = positives * curve.positives.scale, negatives * curve.negatives.scale
    cases = (positives + negatives) @ within.T
    surplus = (positives - (positives + negatives) * bands.mean_score) @ within.T
    total = cases.sum(axis=0)
    together = variance(surplus.sum(axis=0) / total, ratio(without_each(surplus), without_each(cases)), cases)
    apart = within @ (bands.cases * inflation * bands.mean_score * (1 - bands.mean_score)) / total**2
    is_wide = within.sum(axis=1) > 1
    return floats(np.where(is_wide, np.fmax(ratio(together * widening(even_buckets(cases)) ** 2, apart), 1), 1))
