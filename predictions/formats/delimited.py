"""CSV, TSV and their kin. Polars reads the rows, one to a line, so that a row's place gives its line."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..limits import MAX_LINE_BYTES
from ..sources import Source
from .decoding import Text
from .file_table import OVERFLOW, SAMPLE_ROWS, FileTable, Parsing, Progress, spellings
from .header import Header, find_header

_SEPARATORS = ",;\t|"
_SPARE = [f"\0spare {place}" for place in range(2)]
_SNIFFED_CHARACTERS = 6_000
_SAMPLE_CELLS = 400_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str
    escape: str | None


def read_delimited(text: Text, header_row: int | None, progress: Progress, is_cut: bool) -> FileTable:
    source = text.source
    dialect = _dialect(source)
    grid, is_whole = _first_rows(source, dialect, is_cut)
    # R leaves its row names out of the header; between commas, an unquoted extra cell may be a split decimal.
    header = find_header(grid, source.name, header_row, dialect.separator != "," or source.start(1) == b'"')
    width = len(header.names)
    rows = [[cell or None for cell in row[:width]] + [None] * (width - len(row)) for row in grid[header.first_row :]]
    _refuse_if_mostly_ragged(grid, header, source.name)
    head = pl.DataFrame(rows, schema=dict.fromkeys(header.names, pl.String), orient="row")
    is_overflowing = pl.Series([any(row[width:]) for row in grid[header.first_row :]], dtype=pl.Boolean)
    body = _Body(text, dialect, header, progress)
    return FileTable(
        source.name,
        head.filter(~is_overflowing),
        is_whole,
        body.scan,
        first_line=header.first_row + 1,
        max_cells=source.max_cells,
        is_grid=True,
        has_header=header.is_present,
        european=dialect.separator == ";",
        short_rows=body.short_rows,
        scan_notes=body.notes,
        headers=spellings(header.names, _header_cells(source, dialect, header)),
        notes=text.notes + header.notes,
    )


def _dialect(source: Source) -> Dialect:
    import clevercsv

    start = source.start(MAX_LINE_BYTES + 1).decode("utf-8-sig", errors="ignore").lstrip()
    if not start:
        raise InputError(f"{source.name} is empty.")
    if "\0" in start:
        line = source.start(MAX_LINE_BYTES + 1).partition(b"\0")[0].count(b"\n") + 1
        raise InputError(f"Line {line:,} of {source.name} has a NUL byte, so the file is damaged or is not text.")
    if source.size > MAX_LINE_BYTES and "\n" not in start:
        raise InputError(f"The first line of {source.name} is longer than {MAX_LINE_BYTES:,} bytes, the limit.")
    if declared := re.match(r'"?sep=([ -~\t])"?\W*?\n', start, re.IGNORECASE):
        return Dialect(declared[1], '"', None)
    end = start.find("\n", _SNIFFED_CHARACTERS)
    sample = start[: end if end > 0 else None][: 8 * _SNIFFED_CHARACTERS]
    # Spaces are so common within cells that they are a candidate only where nothing else is.
    found = clevercsv.Detector().detect(sample, delimiters=[mark for mark in _SEPARATORS if mark in sample] or [" "])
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
                    notes.append(
                        f"A quoted cell runs from line {done - spanned + 1:,} to line {done:,} and holds what looks "
                        "like rows. If its quotes are a slip, those rows are missing."
                    )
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
    text: Text
    dialect: Dialect
    header: Header
    progress: Progress
    notes: list[str] = field(default_factory=list)

    @cached_property
    def source(self) -> Source:
        """Polars can lose rows at a stray quote, so a file that is not plainly quoted is rewritten for it."""
        is_usual = self.dialect.quote == '"' and not self.dialect.escape and self.dialect.separator != " "
        if is_usual and (not self.text.has_quotes or self._is_plainly_quoted()):
            return self.text.source
        rewritten = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
        writer = csv.writer(rewritten, delimiter=self.dialect.separator, lineterminator="\n")
        records = _records(self.text.source, self.dialect, self.notes)
        while batch := list(islice(records, 20_000)):
            writer.writerows(batch)
            self.progress(0.1 + 0.4 * min(1, rewritten.tell() / self.text.source.size), "Reading quoted cells")
        buffer = rewritten.detach()
        return Source(self.text.source.name, buffer.getvalue())

    def _is_plainly_quoted(self) -> bool:
        separator = f"\\x{ord(self.dialect.separator):02x}"
        cell = f'(?:"(?:[^"]|"")*"|[^"{separator}]*)'
        is_plain = pl.first().str.contains(f"^\ufeff?{cell}(?:{separator}{cell})*$").all()
        return bool(
            pl.scan_lines(self.text.source.file, glob=False).select(is_plain).collect(engine="streaming").item()
        )

    def scan(self, parsing: Parsing) -> pl.LazyFrame:
        names = [*self.header.names, *_SPARE]
        rows = pl.scan_csv(
            self.source.file,
            has_header=False,
            separator=self.dialect.separator,
            quote_char='"' if self.source is not self.text.source or self.text.has_quotes else None,
            skip_lines=self.header.first_row,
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
        line = pl.col("line")
        unquoted = line.str.replace_all('"[^"]*"', "") if self.text.has_quotes else line
        is_short = unquoted.str.count_matches(self.dialect.separator, literal=True) < len(self.header.names) - 1
        lines = pl.scan_lines(self.source.file, name="line", glob=False).slice(self.header.first_row)
        flags = lines.select(is_short).collect(engine="streaming").to_series()
        with self.source.open() as stream:
            stream.seek(-1, io.SEEK_END)
            return flags.arg_true().to_numpy(), bool(flags[-1]) and stream.read(1) != b"\n"
