"""Numbers as people read them. Rounding happens here, once; the browser only pads and groups digits."""

import math

import numpy as np
from numpy.typing import ArrayLike

from cutline.metrics.arrays import Floats, floats
from cutline.metrics.counts import Counts
from cutline.metrics.point import Point

UNDEFINED = "undefined"
_MOST_DECIMALS = 12
_FEWEST_WHOLE = 10  # in a smaller class, whole cases would contradict the metrics beside them
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _rounded(values: ArrayLike, decimals: int, whole: float = math.nan) -> Floats:
    """To `decimals` places, or more where that would pass a small value off as 0, or a near miss as the whole."""
    values = floats(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        places = np.maximum(decimals, 1 - np.floor(np.log10(abs(values))))
        nearly_whole = (values < whole) & (np.round(values, decimals) == whole)
        places = np.where(nearly_whole, -np.floor(np.log10(whole - values)), places)
    scale = 10.0 ** np.fmin(places, _MOST_DECIMALS)
    return floats(np.round(values * scale) / scale + 0.0)


def scores(values: ArrayLike) -> Floats:
    return _rounded(values, 3, whole=1)


def percents(shares: ArrayLike) -> Floats:
    return _rounded(100 * floats(shares), 1, whole=100)


def amounts(values: ArrayLike) -> Floats:
    """Costs and ratios."""
    return np.where(abs(floats(values)) >= 100, np.round(floats(values)), _rounded(values, 1))


def whole_cases(values: ArrayLike) -> Floats:
    """Weights or restating make counts fractional. Only a part of one case is left so, as 0 would say there is none."""
    return np.where(abs(floats(values)) >= 1, np.round(floats(values)), _rounded(values, 1))


def shown_counts(counts: Counts) -> dict[str, Floats]:
    """The cells and their sums, rounded together, so that weighted or restated counts add up as shown."""
    sizes = floats([counts.positives, counts.negatives])
    smallest = float(sizes[sizes > 0].min(initial=math.inf))
    decimals = 0 if smallest >= _FEWEST_WHOLE else min(1 - math.floor(math.log10(smallest)), _MOST_DECIMALS)

    def rounded(values: Floats) -> Floats:
        return floats(np.round(values, decimals) + 0.0)

    total, positives = rounded(counts.total), rounded(counts.positives)
    negatives = rounded(total - positives)
    fp = np.where(counts.tn <= 0, negatives, np.fmin(rounded(counts.fp), negatives))
    tp = rounded(counts.tp)
    cells = {"tn": rounded(negatives - fp), "fp": fp, "fn": rounded(positives - tp), "tp": tp}
    sums = {"flagged": rounded(tp + fp), "unflagged": rounded(total - tp - fp)}
    return cells | sums | {"positives": positives, "negatives": negatives, "total": total}


def shown_outcomes(point: Point) -> dict[str, float]:
    """Each action's cases, rounded so that they add up as shown. `tn` and `fn` are those passed without a review."""
    upper, lower = (shown_counts(at.counts) for at in (point, point.at_review or point))
    reviewed = {f"reviewed_{cell}": lower[cell] - upper[cell] for cell in ("fp", "tp", "flagged")}
    cells = upper | {"tn": lower["tn"], "fn": lower["fn"], "reviewed": reviewed.pop("reviewed_flagged")} | reviewed
    cells["caught"] = lower["tp"]
    return {name: float(f"{cases:.12g}") for name, cases in cells.items()}


def count_text(shown: float) -> str:
    """For a value of `shown_counts`, which must not be rounded again."""
    return _text(float(shown), 0)


def by_key(key: str, values: ArrayLike) -> Floats:
    if key == "cost":
        return amounts(values)
    return whole_cases(values) if is_amount(key) else scores(values)


def is_amount(key: str) -> bool:
    return key in {"tn", "fp", "fn", "tp", "flagged", "caught", "missed", "false_alarms", "reviewed", "cost"}


def coordinates(values: ArrayLike) -> Floats:
    """Fine enough to draw at any zoom that shows the stops apart."""
    values = floats(values)
    return np.where(abs(values) < 0.01, np.round(values, 9), np.round(values, 6))


def _text(value: float, least_decimals: int) -> str:
    if math.isnan(value):
        return UNDEFINED
    decimals = len(np.format_float_positional(value).partition(".")[2])
    return f"{value:,.{max(decimals, least_decimals)}f}"


def score_text(value: float) -> str:
    return _text(float(scores(value)), 3)


def amount_text(value: float) -> str:
    return _text(float(amounts(value)), 0)


def cases_text(value: float) -> str:
    return _text(float(whole_cases(value)), 0)


def percent_text(share: float) -> str:
    return UNDEFINED if math.isnan(share) else _text(float(percents(share)), 0) + "%"


def text_by_key(value: float, key: str) -> str:
    return _text(float(by_key(key, value)), 0 if is_amount(key) else 3)


def interval_text(interval: tuple[float, float] | None, key: str = "") -> str:
    if interval is None or math.isnan(sum(interval)):
        return ""
    return " to ".join(text_by_key(end, key) for end in interval)


def exact_text(number: float) -> str:
    """Every digit that matters, so that a threshold means the same wherever it is pasted."""
    return repr(float(number)).removesuffix(".0")


def threshold_text(threshold: float, sign: int) -> str:
    """On the score as the file has it, which is the negative of the slider's where `sign` is -1."""
    return exact_text(sign * threshold + 0.0)


def tick_text(number: float) -> str:
    """In full where that is short enough to take in: 0.00001 and 250,000, but 4×10⁻⁹."""
    if not number or 1e-6 <= abs(number) < 1e10:
        return _text(float(number), 0)
    digits, _, power = np.format_float_scientific(number, trim="-").partition("e")
    return f"{digits}×10{str(int(power)).translate(_RAISED)}".removeprefix("1×")


def apart_from(value: float, other: float) -> str:
    """The value, with enough decimals to show on which side of the other it lies."""
    return exact_text(round(value, math.ceil(-math.log10(abs(value - other)))))


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def counted(number: float, noun: str) -> str:
    return f"{cases_text(number)} {noun}{'' if whole_cases(number) == 1 else 's'}"
