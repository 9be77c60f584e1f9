"""What an outcome costs or earns: a fixed sum, a share of the case's amount, or both."""

import re
from decimal import Decimal
from typing import NamedTuple

from .errors import InputError

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_FORMS = (
    rf"(?P<fixed>{NUMBER})(?:\+(?P<share>{NUMBER})%)?",
    rf"(?P<share>{NUMBER})%(?:\+(?P<fixed>{NUMBER}))?",
)


def in_digits(number: float, shift: int = 0, style: str = "f") -> str:
    """Every digit and no more, so that 0.07 is 7% and not 7.000000000000001%."""
    return format(Decimal(repr(float(number) + 0.0)).scaleb(shift).normalize(), style)


def from_digits(number: str, *, percent: bool) -> float:
    return float(Decimal(number).scaleb(-2 if percent else 0))


class Price(NamedTuple):
    fixed: float
    share: float = 0.0  # of the amount: 1 is all of it

    def __str__(self) -> str:
        share = f"{in_digits(self.share, 2)}%"
        if not self.share:
            return in_digits(self.fixed)
        return f"{in_digits(self.fixed)}+{share}" if self.fixed else share

    def words(self, unit: str = "") -> str:
        fixed = f"{in_digits(self.fixed, style=',f')} {unit}".strip()
        share = f"{in_digits(self.share, 2)}% of the amount"
        if not self.share:
            return fixed
        return f"{fixed} plus {share}" if self.fixed else share


def parse_price(text: str | float) -> Price:
    """Read `15`, `100%` or `15+100%`."""
    tidy = re.sub(r"\s*([+%])\s*", r"\1", str(text).strip().lower())
    for form in _FORMS:
        if found := re.fullmatch(form, tidy, re.ASCII):
            fixed, share = found["fixed"] or "0", found["share"] or "0"
            return Price(from_digits(fixed, percent=False), from_digits(share, percent=True))
    raise InputError(
        f"{str(text)[:40]!r} cannot be read as a cost. "
        "Give a number such as 15, a share of the amount such as 100%, or both: 15+100%."
    )
