"""Array types, and division that leaves the undefined undefined."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]


def floats(values: ArrayLike) -> Floats:
    return np.asarray(values, dtype=np.float64)


def ratio(above: ArrayLike, below: ArrayLike) -> Floats:
    """`above / below`, with NaN wherever `below` is zero."""
    above, below = floats(above), floats(below)
    return floats(np.divide(above, below, out=np.full(np.broadcast(above, below).shape, np.nan), where=below != 0))
