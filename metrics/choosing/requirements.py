"""Limits that a model must keep for a build to pass, such as `recall>=0.9`."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal

from ..curves.search import NOISE
from ..errors import InputError
from ..registry import ALL_METRICS, CURVE_METRICS

_FORM = re.compile(r"\s*(\w+)\s*(>=|<=|≥|≤)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?)\s*(%?)\s*", re.ASCII)


@dataclass(frozen=True)
class Requirement:
    key: str
    is_floor: bool
    bound: float

    def is_met_by(self, value: float) -> bool:
        """Meeting the bound exactly counts, whatever the rounding. An undefined value meets nothing."""
        if math.isnan(value):
            return False
        margin = value - self.bound if self.is_floor else self.bound - value
        return margin >= -NOISE * abs(self.bound)


def parse_requirement(text: str) -> Requirement:
    form = _FORM.fullmatch(text.lower())
    if not form:
        raise InputError(f"The requirement {text!r} cannot be read. Write it like recall>=0.9 or fpr<=5%.")
    key, sign, number, percent = form.groups()
    bound = float(Decimal(number).scaleb(-2 if percent else 0))
    described = (ALL_METRICS | CURVE_METRICS).get(key)
    most = described.bounds[1] if described else 1  # the averages and the shares of many classes or labels
    if bound > most:
        raise InputError(
            f"{key} is never above {most:g}, so {text!r} tests nothing. For a percentage, write {number}%."
        )
    return Requirement(key, sign in (">=", "≥"), bound)
