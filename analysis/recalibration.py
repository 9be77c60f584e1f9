"""A model's scores mapped to probabilities, by a fit that did not see the rows reported on."""

from .selection import Recalibration
from .two_class import TwoClass


def recalibrated(fitted_on: TwoClass, wanted: Recalibration) -> TwoClass:
    """The model on every row that has a new score, as `fitted_on.rescored` makes it."""
    raise NotImplementedError
