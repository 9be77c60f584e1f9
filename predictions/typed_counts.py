"""Predictions from the four counts on someone's slide."""

import numpy as np

from cutline.metrics import InputError

from .labels import key, natural_order, tidy
from .model import Model, Predictions, Reason
from .schema import Choices


def from_counts(
    tn: float, fp: float, fn: float, tp: float, negative: str = "negative", positive: str = "positive"
) -> Predictions:
    if not all(0 <= count <= 2**53 and count % 1 == 0 for count in (tn, fp, fn, tp)):
        raise InputError("Each count must be a whole number, zero or more.")
    counts = np.array([tn, fp, fn, tp], dtype=np.float64)
    if not counts.any():
        raise InputError("All four counts are zero, so there are no cases.")
    if len({key(negative), key(positive)} - {""}) < 2:
        raise InputError("The two classes need two different names.")
    classes = natural_order([tidy(negative), tidy(positive)])
    yes = classes.index(tidy(positive))
    no = 1 - yes
    return Predictions(
        name="Typed counts",
        classes=tuple(classes),
        truth=np.array([no, no, yes, yes], dtype=np.int8),
        models=(Model("Typed counts", predicted=np.array([no, yes, no, yes], dtype=np.int8)),),
        positive=yes,
        positive_reason=Reason.CHOSEN,
        lines=np.arange(1, 5, dtype=np.uint32),
        choices=Choices(positive=classes[yes]),
        counts=counts,
    )
