"""Metrics for cases that can have several labels at once. Each label is a two-class problem of its own."""

from collections.abc import Iterable

import numpy as np

from .arrays import Floats, Mask, floats, ratio
from .classes import REPORT_KEYS, averages
from .counts import Counts
from .registry import METRICS


def label_averages(by_label: Counts) -> dict[str, float]:
    """As in scikit-learn, an undefined metric counts as 0, even for a label that is never true and never flagged."""
    scores = averages(by_label)
    scores |= {f"macro_{key}": floats(np.nan_to_num(METRICS[key](by_label)).mean()) for key in REPORT_KEYS}
    scores["hamming_loss"] = ratio((by_label.fp + by_label.fn).sum(), by_label.total.sum())
    return {key: float(score) for key, score in scores.items()}


def case_averages(labels: Iterable[tuple[Mask, Mask]], cases: Floats) -> dict[str, float]:
    """Exact match, and the `samples` averages, from each label's truth and flags and what each row counts for."""
    tp = fp = fn = np.zeros(1, dtype=np.int32)
    for truth, flags in labels:
        tp, fp, fn = tp + (truth & flags), fp + (flags & ~truth), fn + (truth & ~flags)
    by_case = Counts.of(tn=0, fp=fp, fn=fn, tp=tp)
    each = {"exact_match": floats(fp + fn == 0)}
    each |= {f"samples_{key}": np.nan_to_num(METRICS[key](by_case)) for key in REPORT_KEYS}
    return {key: float(ratio(scores @ cases, cases.sum())) for key, scores in each.items()}
