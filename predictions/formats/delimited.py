"""CSV, TSV and their kin. Python reads the first rows, and Polars all of them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..limits import MAX_LINE_BYTES
from ..sources import Source
from .file_table import OVERFLOW, SAMPLE_ROWS, FileTable, Parsing, Progress, consecutive_lines, spellings
from .header import Header, find_header
from .quoting import Quoting, quoting_of

_SEPARATORS = ",;\t|"
_SPARE = [f"\0spare {place}" for place in range(2)]
_SNIFFED_CHARACTERS = 6_000
_SAMPLE_CELLS = 400_000
_SWALLOWED = (
    "A quoted cell runs from line {:,} to line {:,} and holds what looks like rows. "
    "If its quotes are a slip, those rows are missing."
)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str
    escape: str | None


def read_delimited(source: Source, header_row: int | None, progress: Progress, is_cut: bool) -> FileTable:
    dialect = _dialect(source, header_row or 1)
    grid, is_whole = _first_rows(source, dialect, is_cut)
    # R leaves its row names out of the header; between commas, an unquoted extra cell may be a split decimal.
    header = find_header(grid, source.name, header_row, dialect.separator != "," or source.start(1) == b'"')
    width = len(header.names)
    rows = [row if len(row) == width and all(row) else _fitted(row, width) for row in grid[header.first_row :]]
    _refuse_if_mostly_ragged(grid, header, source.name)
    head = pl.DataFrame(rows, schema=dict.fromkeys(header.names, pl.String), orient="row")
    is_overflowing = pl.Series([any(row[width:]) for row in grid[header.first_row :]], dtype=pl.Boolean)
    body = _Body(source, dialect, header, progress)
    return FileTable(
        source.name,
        head.filter(~is_overflowing),
        is_whole,
        body.scan,
        lines=body.lines,
        max_cells=source.max_cells,
        is_grid=True,
        has_header=header.is_present,
        european=dialect.separator == ";",
        short_rows=body.short_rows,
        scan_notes=body.notes,
        headers=spellings(header.names, _header_cells(source, dialect, header)),
        notes=header.notes,
    )


def _fitted(row: list[str], width: int) -> list[str | None]:
    return [cell or None for cell in row[:width]] + [None] * (width - len(row))


def _dialect(source: Source, first_line: int) -> Dialect:
    text = source.start(MAX_LINE_BYTES + 1).decode("utf-8-sig", errors="ignore")
    start = text.lstrip()
    if not start:
        raise InputError(f"{source.name} is empty.")
    if "\0" in start:
        line = source.start(MAX_LINE_BYTES + 1).partition(b"\0")[0].count(b"\n") + 1
        raise InputError(f"Line {line:,} of {source.name} has a NUL byte, so the file is damaged or is not text.")
    if source.size > MAX_LINE_BYTES and "\n" not in start:
        raise InputError(f"The first line of {source.name} is longer than {MAX_LINE_BYTES:,} bytes, the limit.")
    if declared := re.match(r'"?sep=([ -~\t])"?\W*?\n', start, re.IGNORECASE):
        return Dialect(declared[1], '"', None)
    start = text.split("\n", first_line - 1)[-1].lstrip() or start
    end = start.find("\n", _SNIFFED_CHARACTERS)
    sample = start[: end if end > 0 else None][: 8 * _SNIFFED_CHARACTERS]
    marks = [mark for mark in _SEPARATORS if mark in sample]
    if marks == [","] and "'" not in sample and "\\" not in sample:
        return Dialect(",", '"', None)  # there is nothing to choose between, and CleverCSV is slow to import
    import clevercsv

    # Spaces are so common within cells that they are a candidate only where nothing else is.
    found = clevercsv.Detector().detect(sample, delimiters=marks or [" "])
    if found is None:
        raise InputError(f"Cannot tell what separates the columns of {source.name}. Add a first line such as sep=;")
    return Dialect(
        found.delimiter or ",", "'" if found.quotechar == "'" else '"', "\\" if found.escapechar == "\\" else None
    )


def _records(source: Source, dialect: Dialect, notes: list[str]) -> Iterator[list[str]]:
    """One list of cells for each line. A record that spans lines is followed by empty ones."""
    csv.field_size_limit(MAX_LINE_BYTES)
    quote, separator = re.escape(dialect.quote), re.escape(dialect.separator)
    padding = re.compile(rf"(?<={quote}) +(?={separator}|\r?$)" if dialect.separator != " " else r" +(?=\r?$)")
    with io.TextIOWrapper(source.open(), "utf-8-sig", newline="\n") as stream:
        lines = (padding.sub("", line) if " " in line else line for line in stream)
        reader = csv.reader(
            lines,
            delimiter=dialect.separator,
            quotechar=dialect.quote,
            escapechar=dialect.escape,
            skipinitialspace=True,
            strict=True,
        )
        done = 0
        try:
            for cells in reader:
                spanned, done = reader.line_num - done, reader.line_num
                if spanned > 1 and not notes and any(_holds_a_row(cell, dialect, len(cells)) for cell in cells):
                    notes.append(_SWALLOWED.format(done - spanned + 1, done))
                yield cells if spanned == 1 else [" ".join(cell.split()) for cell in cells]
                yield from ([] for _ in range(spanned - 1))
        except csv.Error as error:
            cause = "a quote that is not closed where its cell ends, or a stray line break"
            raise InputError(f"Line {done + 1:,} of {source.name} has {cause}.") from error


def _header_cells(source: Source, dialect: Dialect, header: Header) -> list[str]:
    """With the stray spaces that other programs would keep."""
    if header.line is None or dialect.separator == " ":
        return []
    with io.TextIOWrapper(source.open(), "utf-8-sig", newline="\n") as stream:
        lines = islice(stream, header.line - 1, None)
        return next(csv.reader(lines, delimiter=dialect.separator, quotechar=dialect.quote))


def _holds_a_row(cell: str, dialect: Dialect, width: int) -> bool:
    return any(line.count(dialect.separator) == width - 1 > 0 for line in cell.splitlines()[1:])


def _first_rows(source: Source, dialect: Dialect, is_cut: bool) -> tuple[list[list[str]], bool]:
    grid: list[list[str]] = []
    cells = 0
    # Stop well short of a cut, which may fall within quotes.
    most = source.start(source.size // 2).count(b"\n") + 2 if is_cut else 100 * SAMPLE_ROWS
    for row in islice(_records(source, dialect, []), most):
        grid.append([] if len(grid) == 0 and re.match(r"(?i)\s*sep=", "".join(row[:1])) else row)
        cells += len(row)
        if cells > _SAMPLE_CELLS or (len(grid) >= SAMPLE_ROWS and cells > SAMPLE_ROWS):
            return grid, False
    return grid, len(grid) < most


def _refuse_if_mostly_ragged(grid: list[list[str]], header: Header, name: str) -> None:
    rows = [(line, row) for line, row in enumerate(grid, 1) if line > header.first_row and any(row)]
    long = [line for line, row in rows if any(row[len(header.names) :])]
    if len(long) > max(1, len(rows) // 4) or len(long) == len(rows) == 1:
        raise InputError(
            f"Line {long[0]:,} of {name} has more cells than the header, as do many others. "
            "A cell that holds the separator, such as a decimal comma between commas, must be in quotes."
        )


@dataclass(frozen=True)
class _Body:
    source: Source
    dialect: Dialect
    header: Header
    progress: Progress
    notes: list[str] = field(default_factory=list)

    @cached_property
    def _regular(self) -> tuple[Source, Quoting]:
        """Polars can lose rows at a stray quote, so such a file is rewritten for it, a record to a line."""
        separator = self.dialect.separator
        is_usual = self.dialect.quote == '"' and not self.dialect.escape and separator != " "
        if is_usual and (quoting := quoting_of(self.source, separator, len(self.header.names))):
            self.notes.extend([_SWALLOWED.format(*quoting.swallowed)] if quoting.swallowed else [])
            return self.source, quoting
        rewritten = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
        writer = csv.writer(rewritten, delimiter=separator, lineterminator="\n")
        records = _records(self.source, self.dialect, self.notes)
        while batch := list(islice(records, 20_000)):
            writer.writerows(batch)
            self.progress(0.1 + 0.4 * min(1, rewritten.tell() / self.source.size), "Reading quoted cells")
        return Source(self.source.name, rewritten.detach().getvalue()), Quoting()

    @cached_property
    def _lines_above(self) -> int:
        """The header too may run over several lines."""
        above, inner = self.header.first_row, self._regular[1].inner_lines
        later = inner[inner >= above]
        return above + int(np.count_nonzero(later == above + np.arange(len(later))))

    def lines(self, height: int) -> Array:
        above, inner = self._lines_above, self._regular[1].inner_lines
        inner = inner[inner >= above] - above
        lines = consecutive_lines(height + len(inner), above + 1)
        return np.delete(lines, inner[inner < len(lines)])[:height] if len(inner) else lines

    def scan(self, parsing: Parsing) -> pl.LazyFrame:
        names = [*self.header.names, *_SPARE]
        source, quoting = self._regular
        rows = pl.scan_csv(
            source.file,
            has_header=False,
            separator=self.dialect.separator,
            quote_char='"' if quoting.has_quotes else None,
            skip_lines=self._lines_above,
            schema={name: parsing.types.get(name, pl.String()) for name in names},
            ignore_errors=pl.Float64 in parsing.types.values(),
            decimal_comma=parsing.decimal_comma,
            truncate_ragged_lines=True,
            missing_columns="insert",
            extra_columns="ignore",
            glob=False,
        )
        overflow = pl.any_horizontal(pl.col(name).str.len_bytes() > 0 for name in _SPARE).fill_null(False)
        return rows.with_columns(overflow.alias(OVERFLOW)).drop(_SPARE)

    def short_rows(self) -> tuple[Array, bool]:
        source, quoting = self._regular
        line, inner = pl.col("line"), quoting.inner_lines
        if len(inner):
            line = (
                pl.when(pl.col("index").is_in(pl.Series(inner, dtype=pl.UInt32).implode()))
                .then('"' + line)
                .otherwise(line)
            )
        unquoted = line.str.replace_all('"[^"]*("|$)', "") if quoting.has_quotes else line
        lines = pl.scan_lines(source.file, name="line", glob=False).with_row_index()
        counted = lines.select(unquoted.str.count_matches(self.dialect.separator, literal=True))
        separators = counted.collect(engine="streaming").to_series().to_numpy()
        starts = self.lines(len(separators) - self._lines_above - int(np.sum(inner >= self._lines_above))) - 1
        is_short = np.add.reduceat(separators, starts) < len(self.header.names) - 1
        with source.open() as stream:
            stream.seek(-1, io.SEEK_END)
            return starts[is_short] + 1, bool(is_short[-1]) and stream.read(1) != b"\n"
