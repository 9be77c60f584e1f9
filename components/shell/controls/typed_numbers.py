"""Numbers typed into a field, read as those in a file are."""

import math
import re
from decimal import Decimal

import polars as pl

from cutline.metrics import InputError
from cutline.predictions.errors import quoted
from cutline.predictions.formats.numbers import number


def read_number(text: str, *, percent: bool = False, whole: bool = False) -> float:
    """With `percent`, both 5 and 5% give 0.05. With `whole`, 50.000 and 50,000 can only be fifty thousand."""
    if "%" in text and not percent:
        raise InputError("This takes a plain number, without a percent sign.")
    small, large = _readings(text.replace("%", ""))
    if small is None or large is None or not math.isfinite(large):
        raise InputError(f"{quoted(text)} is not a number. Type it in digits, such as {'5' if percent else '50000'}.")
    if whole and large % 1:
        raise InputError("This takes a whole number.")
    if percent and abs(large) > 100:
        large = small
    if small != large and not whole:
        raise InputError(f"{quoted(text)} can be read in two ways. Type {number_text(large)} or {number_text(small)}.")
    return _shifted(large, -2) if percent else large


def number_text(value: float | None, *, percent: bool = False) -> str:
    """Text that `read_number` reads back as the same value."""
    if value is None:
        return ""
    text = repr(_shifted(value, 2) if percent else float(value)).removesuffix(".0")
    looks_grouped = re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", text)
    return text + "0" if looks_grouped and not percent else text


def _readings(text: str) -> tuple[float | None, float | None]:
    """With the mark in 1.234 taken for a decimal mark, and for a thousands separator."""
    return pl.DataFrame([[text]]).select(small=number(pl.first()), large=number(pl.first(), thousands=".,")).row(0)


def _shifted(value: float, places: int) -> float:
    """Between a share and a percentage, without float noise."""
    return float(Decimal(repr(float(value))).scaleb(places))
