"""The threshold that an estimator already applies. Its `predict` decides; what it declares only picks among equals."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from cutline.metrics.arrays import Array, Mask
from cutline.metrics.curves.ranked import is_flagged


@dataclass(frozen=True)
class Declared:
    threshold: float | None = None
    pos_label: Any = None
    method: str = "auto"


def declared_by(estimator: Any) -> Declared:
    """That of a FixedThresholdClassifier or a TunedThresholdClassifierCV, also inside a pipeline or a search."""
    if hasattr(estimator, "response_method"):
        threshold = getattr(estimator, "best_threshold_", getattr(estimator, "threshold", None))
        number = float(threshold) if isinstance(threshold, Real) else None  # else "auto"
        return Declared(number, _pos_label(estimator), estimator.response_method)
    if hasattr(estimator, "steps"):
        return declared_by(estimator.steps[-1][1])
    if hasattr(estimator, "best_estimator_"):
        return declared_by(estimator.best_estimator_)
    return Declared(pos_label=getattr(estimator, "pos_label", None))


def _pos_label(estimator: Any) -> Any:
    """A tuned threshold is for its scorer's class, which has no public name."""
    of_scorer = getattr(getattr(estimator, "_curve_scorer", None), "_get_pos_label", None)
    return of_scorer() if of_scorer else getattr(estimator, "pos_label", None)


def threshold_giving(flagged: Mask, scores: Array, stated: float) -> float | None:
    """The stated threshold if it flags just these rows, else a short number that does. None if there is none."""
    is_scored = np.isfinite(scores)
    passed, flags = scores[is_scored & ~flagged], scores[is_scored & flagged]
    highest_passed, lowest_flagged = passed.max(initial=-np.inf), flags.min(initial=np.inf)
    for threshold in _candidates(stated, highest_passed, lowest_flagged):
        if is_flagged(lowest_flagged, threshold) and not is_flagged(highest_passed, threshold):
            return threshold
    return None


def _candidates(stated: float, highest_passed: Any, lowest_flagged: Any) -> Iterator[float]:
    yield stated
    # A case that lies on the threshold may go to the other class, as a forest's tied vote does.
    yield from (round(stated + 10**-decimals, 15) for decimals in range(6, 16))
    ends = [float(end) for end in (highest_passed, lowest_flagged) if np.isfinite(end)]
    if ends:
        yield from (round(sum(ends) / len(ends), decimals) for decimals in range(1, 16))
        yield float(np.nextafter(highest_passed, lowest_flagged))
