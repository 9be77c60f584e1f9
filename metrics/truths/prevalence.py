"""The share of positives among rows with no truth, from their flags and from what flags meant where there is one.

Intervals combine those of the shares that go into them, arm by arm (Zou and Donner's MOVER).
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Mask, floats, ratio
from ..choosing.goal_forms import quantity
from ..counts import Counts, Stakes
from ..curves.sweeps import Sweep
from ..inference.distributions import Z95
from ..inference.effective import effective
from ..intervals import Interval, wilson
from ..registry import METRICS

_HALVINGS = 30


class Share(NamedTuple):
    """With its 95% interval, for each threshold."""

    value: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, curve: Sweep, thresholds: ArrayLike, key: str) -> Self:
        hits, trials = effective(curve, thresholds, None, key)
        return cls(ratio(hits, trials), *wilson(hits, trials))

    @property
    def down(self) -> Floats:
        return self.value - self.low

    @property
    def up(self) -> Floats:
        return self.high - self.value


def by_calls(known: Sweep, blank: Sweep, thresholds: ArrayLike) -> Share:
    """Where the `known` rows are a fair sample of the `blank` ones: flags, and passes, are right as often in both."""
    flagged, trials = effective(blank, thresholds, None, "flagged_share")
    shares = floats([ratio(flagged, trials), 1 - ratio(flagged, trials)])
    precision, npv = (Share.of(known, thresholds, key) for key in ("precision", "npv"))
    # Where no known row got a call, it could mean anything.
    rates = np.nan_to_num([precision.value, 1 - npv.value], nan=known.prevalence)
    lows = np.nan_to_num([precision.low, 1 - npv.high], nan=0.0)
    highs = np.nan_to_num([precision.high, 1 - npv.low], nan=1.0)
    value = (shares * rates).sum(axis=0)
    own = Z95**2 * ratio(value * (1 - value), trials)  # the blank rows are a sample too
    down, up = (np.sqrt(((shares * (end - rates)) ** 2).sum(axis=0) + own) for end in (lows, highs))
    return Share(value, np.maximum(value - down, 0), np.minimum(value + up, 1))


def by_classes(known: Sweep, blank: Sweep, thresholds: ArrayLike) -> Share:
    """Rogan and Gladen's, where only the rates within a class carry over. NaN unless positives are flagged more."""
    recall, fpr = (Share.of(known, thresholds, key) for key in ("recall", "fpr"))
    flagged = Share.of(blank, thresholds, "flagged_share")
    gap = np.where(recall.value > fpr.value, recall.value - fpr.value, np.nan)
    value = floats(np.clip((flagged.value - fpr.value) / gap, 0, 1))

    def is_ruled_out(share: Floats, *arms: Floats) -> Mask:
        reach = np.sqrt(arms[0] ** 2 + (share * arms[1]) ** 2 + ((1 - share) * arms[2]) ** 2)
        return np.asarray(abs(share - value) * gap > reach)

    low = _edge(value, 0, lambda share: is_ruled_out(share, flagged.down, recall.up, fpr.up))
    high = _edge(value, 1, lambda share: is_ruled_out(share, flagged.up, recall.down, fpr.down))
    return Share(value, low, high)


def least_margin(known: Sweep, blank: Sweep, thresholds: ArrayLike, share: Share, *, by_class: bool) -> float:
    """What would be left of that share's margin if the `known` rows were without number."""
    flagged, trials = effective(blank, thresholds, None, "flagged_share")
    rate, gap = (ratio(flagged, trials), METRICS["youden"](known.counts(thresholds))) if by_class else (share.value, 1)
    return float(ratio(Z95 * np.sqrt(ratio(rate * (1 - rate), trials)), gap).item())


def for_restating(known: Sweep, blank: Sweep, start: float) -> tuple[float, float, float] | None:
    """The same, once for all thresholds: at `start`, unless the classes are told apart much better at a decile.

    It is kept half a case away from 0 and 1, at which a class would be gone. None if nothing tells them apart.
    """
    if not known.has_both_classes:
        return None
    deciles = np.linspace(0.1, 0.9, 9)
    thresholds = np.concatenate([[start], known.positives.quantiles(deciles), known.negatives.quantiles(deciles)])
    gaps = METRICS["youden"](known.counts(thresholds))
    if not gaps.max() > 0:
        return None
    least = 0.5 / (1 + float(effective(blank, start, None, "flagged_share").trials))
    share = by_classes(known, blank, thresholds[0 if gaps[0] >= gaps.max() / 2 else gaps.argmax()])
    value, low, high = np.clip(share, least, 1 - least).tolist()
    return value, low, high


def widest(each: Sequence[tuple[dict[str, Interval], Counts]], stakes: Stakes) -> dict[str, Interval]:
    """Intervals that hold at every one of several prevalences, from the intervals and the counts at each."""
    found = {}
    for key in each[0][0]:
        ends = [end for intervals, counts in each for end in (*intervals[key], quantity(key, counts, stakes))]
        found[key] = np.fmin.reduce(ends), np.fmax.reduce(ends)
    return found


def _edge(start: Floats, limit: float, is_ruled_out: Callable[[Floats], Mask]) -> Floats:
    """The furthest share from `start` towards `limit` that is not ruled out, as in Fieller's interval."""
    inside, outside = start, np.where(np.isnan(start), np.nan, limit)
    for _ in range(_HALVINGS):
        middle = (inside + outside) / 2
        is_out = is_ruled_out(middle)
        inside, outside = np.where(is_out, inside, middle), np.where(is_out, middle, outside)
    return floats(outside)
