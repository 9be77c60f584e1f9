"""Rows from all through the data, for when the first ones cannot settle a reading."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.metrics.arrays import Array

from ..formats.first_pass import LINE
from ..formats.requests import ReadAs, Request
from ..join.cells import numbers
from ..join.columns import Column
from ..limits import MAX_CLASSES
from ..plan import Plan
from .evidence import Spread

_ROWS = 2_000
_AT_ONCE = 10  # columns, as each is read in full


def is_in_blocks(column: Column) -> bool:
    """As in a file that is sorted by it, or where all but a rare class comes first."""
    return len(column.text.rle()) <= column.text.n_unique()


def spread(plan: Plan, truths: Sequence[Column], thin: Sequence[Column], others: Sequence[Column]) -> dict[str, Column]:
    """The sample with these columns drawn anew. It has each class of `truths`, and the rare values of `thin`."""
    files, first = plan.files, truths[0]
    if files.id:
        lines = files.scan(first.file, [first.own_name])[LINE].to_numpy()
    else:
        lines = files.load([Request(first.name, ReadAs.AS_IS)]).frame[LINE].to_numpy()
    whole = files.cells(list(dict.fromkeys(each.name for each in [*truths, *thin, *plan["count"]])), lines, first.name)

    rows = _evenly(np.arange(len(lines)), _ROWS)
    if count := plan.name_of("count"):
        rows = _by_cases(numbers(whole[count], files.is_european(count)))
    rare = [_rare_rows(whole[each.name], rows, each in truths) for each in [*truths, *thin] if not each.is_list]
    rows = np.sort(np.concatenate([rows, np.setdiff1d(np.concatenate([rows, *rare]), rows)]))

    distinct, places = np.unique(rows, return_inverse=True)
    rest = list({each.name for each in others} - set(whole.columns))
    frames = [whole[distinct]]
    for at in range(0, len(rest), _AT_ONCE):
        frames.append(files.cells(rest[at : at + _AT_ONCE], lines[distinct], first.name))
    sample = dict(files.columns)
    for cells in (cells for frame in frames for cells in frame):
        column = sample[cells.name]
        sample[cells.name] = Spread(column.name, column.own_name, column.file, cells.gather(places))
    return sample


def _by_cases(counts: pl.Series) -> Array:
    """A row that stands for many cases comes many times."""
    ends = np.cumsum(np.nan_to_num(counts.to_numpy(), posinf=0).clip(min=0))
    cases = np.linspace(0, ends[-1], int(min(ends[-1], _ROWS)), endpoint=False)
    return np.searchsorted(ends, cases, side="right") if len(cases) else np.arange(1)


def _rare_rows(cells: pl.Series, rows: Array, is_truth: bool) -> Array:
    commonest = cells.gather(rows).mode().sort().head(1)
    unusual = _evenly(cells.ne_missing(commonest).arg_true().to_numpy(), _ROWS // 4)
    firsts = cells.is_first_distinct().arg_true().head(MAX_CLASSES).to_numpy() if is_truth else unusual
    return np.concatenate([unusual, firsts]).astype(np.int64)


def _evenly(rows: Array, size: int) -> Array:
    """At random, since a fixed step could fall in with a pattern."""
    return rows if len(rows) <= size else rows[np.random.default_rng(0).choice(len(rows), size, replace=False)]
