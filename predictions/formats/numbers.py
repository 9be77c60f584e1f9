"""Numbers as people write them, read exactly: decimal commas, thousands separators and percent signs."""

from dataclasses import dataclass

import polars as pl

from cutline.metrics import InputError

from .. import conventions as known
from ..errors import quoted

_NO_VALUE = sorted(known.MISSING | known.MISSING_BESIDE_TWO_CLASSES | known.MISSING_OR_CLASS)
_EITHER = r"^[+-]?[1-9]\d{{0,2}}[{0}]\d{{3}}$"  # 1.234: about one, or over a thousand
_GROUPED = r"^[+-]?[1-9]\d{{0,2}}([{0}]\d{{3}})+([{1}]\d*)?$"
_FRACTION = r"^[+-]?\d*[{0}]\d+([eE][+-]?\d+)?$"


@dataclass(frozen=True)
class Notation:
    """What a column's cells show about the way its numbers are written."""

    point: bool = False  # some cell can only have a decimal point
    comma: bool = False
    percent: bool = False
    grouped: bool = False  # some cell can only have a thousands separator


def _bare(cells: pl.Expr) -> pl.Expr:
    return (
        cells.str.normalize("NFKC")
        .str.replace_all(rf"^[\s{known.MARKED_NUMBER}]+|[\s%]+$", "")
        .str.replace("−", "-", literal=True)
    )


def notation_of(cells: pl.Series) -> Notation:
    if cells.cast(pl.Float64, strict=False).null_count() == cells.null_count():  # quick, for a thousand columns
        is_fraction = cells.str.contains(".", literal=True) & ~cells.str.contains(_EITHER.format("."))
        return Notation(point=is_fraction.any())
    text = _bare(pl.first())

    def grouped(mark: str, other: str) -> pl.Expr:
        return text.str.contains(_GROUPED.format(mark, other)) & ~text.str.contains(_EITHER.format(mark))

    def decimal(mark: str, other: str) -> pl.Expr:
        is_fraction = text.str.contains(_FRACTION.format(mark)) & ~text.str.contains(_EITHER.format(mark))
        return (is_fraction | grouped(other, mark)).any()

    found = cells.to_frame().select(
        point=decimal(".", ","),
        comma=decimal(",", "."),
        percent=pl.first().str.contains(r"\d\s*%").any(),
        grouped=(grouped(".", ",") | grouped(",", ".")).any(),
    )
    return Notation(*found.row(0))


def is_plain(sample: pl.Series, european: bool) -> bool:
    """Whether the column is written as programs write numbers."""
    notation = notation_of(sample)
    is_padded = sample.str.contains(r"\s$").any()
    return not (notation.comma or notation.percent or is_padded) and (notation.point or not european)


def is_comma_fraction(sample: pl.Series) -> bool:
    return sample.str.contains(r"^(0,\d+|[01]|1,0+)$").sum() > 0.9 * len(sample) and notation_of(sample).comma


def quick_number(cells: pl.Expr, sample: pl.Series, european: bool) -> pl.Expr:
    """Reads the cells that are written as the sample's are. The rest come out null, for `exact_numbers`."""
    notation = notation_of(sample)
    if sample.str.contains(r"^\s|\s$").any():
        cells = cells.str.strip_chars()
    if notation.comma or (european and not notation.point):
        cells = pl.when(~cells.str.contains(".", literal=True)).then(cells)
    if notation.comma:
        cells = cells.str.replace(",", ".", literal=True)
    if notation.percent:
        cells = pl.when(cells.str.ends_with("%")).then(cells.str.replace("%", "e-2", literal=True))
    return cells.cast(pl.Float64, strict=False)


def number(cells: pl.Expr, thousands: str = "") -> pl.Expr:
    """Any cell that can be a number. `thousands` holds the marks that group digits in a cell such as 1.234."""
    text = _bare(cells).str.replace_all(r"(\d)[\s'’](\d{3})", "${1}${2}")
    for mark, other in (".,", ",."):
        is_grouped = text.str.contains(_GROUPED.format(mark, other))
        if mark not in thousands:
            is_grouped &= ~text.str.contains(_EITHER.format(mark))
        text = pl.when(is_grouped).then(text.str.replace_all(mark, "", literal=True)).otherwise(text)
    text = text.str.replace(",", ".", literal=True)
    # Shifting the exponent keeps 7% the same number as 0.07, which dividing by 100 would not always do.
    parts = text.str.to_lowercase().str.split_exact("e", 1).struct
    exponent = parts[1].fill_null("0").cast(pl.Int64, strict=False) - 2
    shifted = pl.concat_str(parts[0], pl.lit("e"), exponent)
    return pl.when(cells.str.contains("%", literal=True)).then(shifted).otherwise(text).cast(pl.Float64, strict=False)


def loose_numbers(cells: pl.Series) -> pl.Series:
    """Good enough to tell what a column holds."""
    plain = cells.cast(pl.Float64, strict=False)
    if plain.null_count() == cells.null_count():
        return plain
    if not cells.str.contains(r"^[\s'*+−.,-]*\d[\d\s.,'’%]*([eE][+-]?\d+[\s%]*)?$").any():
        return plain
    return cells.to_frame().select(number(pl.first())).to_series()


def says_no_value(cells: pl.Series) -> pl.Series:
    return cells.fill_null("").str.strip_chars().str.to_lowercase().is_in(_NO_VALUE)


def exact_numbers(cells: pl.Series, lines: pl.Series, sample: pl.Series, european: bool, whole: bool) -> pl.Series:
    """Refuses a cell that could be two different numbers."""
    notation = notation_of(pl.concat([sample, cells]))
    thousands = ""
    for mark, is_decimal, other_is in ((".", notation.point, notation.comma), (",", notation.comma, notation.point)):
        is_either = cells.to_frame().select(_bare(pl.first()).str.contains(_EITHER.format(mark))).to_series()
        if is_decimal or not is_either.any():
            continue
        is_usual_separator = (mark == ".") == european
        if (other_is and (notation.grouped or mark == ",")) or (whole and is_usual_separator):
            thousands += mark
        elif mark == "," or other_is or european:
            cause = "could have a decimal mark or a thousands separator. Save the file without thousands separators"
            _refuse(cells, lines, is_either, f"{cause}, or with more decimals.")
    values = cells.to_frame().select(number(pl.first(), thousands)).to_series()
    if notation.percent and (unsigned := (values.abs() > 1) & ~cells.str.contains("%", literal=True)).any():
        _refuse(cells, lines, unsigned, "has no percent sign, though others in its column do. Write them all alike.")
    return values


def _refuse(cells: pl.Series, lines: pl.Series, is_faulty: pl.Series, cause: str) -> None:
    first = is_faulty.arg_true()[0]
    raise InputError(f"On line {lines[first]:,}, {quoted(cells[first])} in {quoted(cells.name)} {cause}")
