"""Where the share of rows with a truth changes, and the weights that make those rows stand for all.

This is Begg and Greenes's correction, with the ranges of scores found from the data.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Array, Floats, Mask, floats, ratio
from ..curves.ranked import Ranked
from ..curves.sweeps import sweep
from ..inference.effective import effective
from ..inference.likelihood import deviance, two_rates_deviance
from ..intervals import wilson

_PLAIN = 16  # a likelihood-ratio statistic that the best cut reaches by chance in under one file of a hundred
_CANDIDATES = 128  # cuts tried at once on each side, before looking closer at the best
_MOST_STEPS = 32
_MATTERS = 0.02  # the least change in a rate that is worth a question


class Scored(NamedTuple):
    """Rows with a truth and rows without, together."""

    is_labelled: Mask
    cases: Floats | None  # how many each row is
    weights: Floats | None  # and what all of them stand for
    batches: Array  # from 0: stretches of time in each of which truths are about as complete
    clusters: Array | None = None


def steps(values: Array, is_labelled: Mask, cases: Floats | None) -> Array:
    """The values, ascending, from each of which another share of rows has a truth: binary segmentation."""
    sides = Ranked.select(values, is_labelled, cases), Ranked.select(values, ~is_labelled, cases)
    found: list[float] = []
    ranges = [(-np.inf, np.inf)]
    while ranges and len(found) < _MOST_STEPS:
        low, high = ranges.pop(0)
        if (cut := _plainest_cut(sides, low, high)) is not None:
            found.append(cut)
            ranges += [(low, cut), (cut, high)]
    return np.sort(np.array(found, dtype=values.dtype))


def _plainest_cut(sides: tuple[Ranked, Ranked], low: float, high: float) -> float | None:
    labelled, blank = (side.at_least(low) - side.at_least(high) for side in sides)
    if not (labelled > 0 and blank > 0):
        return None
    start, end = low, high
    while True:
        near = [side.scores[slice(*side.ranks([start, end]))] for side in sides]
        cuts = np.unique(np.concatenate([list(_spread_over(scores)) for scores in near]).astype(near[0].dtype))
        labelled_above, blank_above = (side.at_least(cuts) - side.at_least(high) for side in sides)
        above = labelled_above + blank_above
        statistics = two_rates_deviance(labelled_above, above, labelled - labelled_above, labelled + blank - above)
        at = int(np.nan_to_num(statistics).argmax())
        closer = (cuts[max(at - 1, 0)], cuts[at + 1] if at + 1 < len(cuts) else end)
        if max(map(len, near)) <= _CANDIDATES or closer == (start, end):
            return float(cuts[at]) if statistics[at] > _PLAIN else None
        start, end = closer


def _spread_over(scores: Array) -> Iterator[float]:
    """Some of them, evenly spaced, and the next score above each, so that a tie can be cut on either side."""
    places = np.unique(np.linspace(0, len(scores) - 1, min(len(scores), _CANDIDATES)).astype(np.intp))
    yield from scores[places]
    yield from scores.take(scores.searchsorted(scores[places], side="right"), mode="clip") if len(scores) else ()


@dataclass(frozen=True, eq=False)
class Strata:
    """Ranges of one score, in each of which a truth seems to have gone to rows at random."""

    score: int  # which of those that were offered
    cuts: Array
    of_rows: Array  # each row's range

    @property
    def count(self) -> int:
        return len(self.cuts) + 1

    def cases(self, rows: Scored) -> tuple[Floats, Floats]:
        """In each range, those with a truth and all of them."""
        return _totals(self.of_rows, self.count, rows.is_labelled, rows.cases)


def strata_of(rows: Scored, scores: Sequence[Array]) -> Strata:
    """By the score that best explains which rows have a truth. Only rows of one batch are set against each other."""
    cases = _comparable(rows)
    if rows.clusters is not None:  # truths that go to whole clusters are fewer draws than rows
        picks = sweep(rows.is_labelled, np.zeros(len(rows.batches)), counts=rows.cases, clusters=rows.clusters)
        worth = float(effective(picks, 0.0, None, "prevalence").trials) / picks.total
        cases = np.full(len(rows.batches), worth) if cases is None else cases * worth

    def by(place: int) -> Strata:
        values = np.nan_to_num(scores[place], nan=np.finfo(scores[place].dtype).min)
        cuts = steps(values, rows.is_labelled, cases)
        return Strata(place, cuts, np.searchsorted(cuts, values, side="right"))

    def explained(strata: Strata) -> float:
        labelled, whole = _totals(strata.of_rows, strata.count, rows.is_labelled, cases)
        return float(deviance(labelled, whole, whole * ratio(labelled.sum(), whole.sum())).sum())

    return max(map(by, range(len(scores))), key=explained)


def _comparable(rows: Scored) -> Floats | None:
    """Each row's cases, thinned so that rows with a truth and rows without are spread alike over the batches."""
    if not rows.batches.any():
        return rows.cases
    share = np.nan_to_num(ratio(*_totals(rows.batches, 0, rows.is_labelled, rows.cases)))
    kept = np.stack([share, 1 - share])
    most = kept[:, (share > 0) & (share < 1)].max(axis=1, keepdims=True, initial=1e-300)
    thinned = np.minimum(kept / most, 1)[rows.is_labelled.view("i1"), rows.batches]
    return floats(thinned if rows.cases is None else thinned * rows.cases)


def _totals(codes: Array, count: int, is_labelled: Mask, weights: Floats | None) -> tuple[Floats, Floats]:
    """For each code, the rows with a truth and all rows."""
    count = max(count, int(codes.max(initial=0)) + 1)
    blank, labelled = floats(np.bincount(2 * codes.astype(np.intp) + is_labelled, weights, 2 * count)).reshape(-1, 2).T
    return labelled, labelled + blank


class Weighting(NamedTuple):
    """The first two have an entry for each row with a truth, and the last two for each row without."""

    factors: Floats  # by which it stands for all rows that are due a truth
    blanks_each: Floats  # how many rows with no truth, due or not, there are for each like it that has one
    is_unseen: Mask  # it is due a truth, and no row of its range of scores has one
    is_waiting: Mask  # no row of its batch has one yet


def weighting(rows: Scored, strata: Strata) -> Weighting:
    """Within each batch. Where one has no truth in a range of scores, the other batches' rows stand in."""
    batches = int(rows.batches.max()) + 1
    cells = rows.batches.astype(np.intp) * strata.count + strata.of_rows
    totals = _totals(cells, batches * strata.count, rows.is_labelled, rows.weights)
    labelled, whole = (each.reshape(batches, strata.count) for each in totals)
    is_due = labelled.sum(axis=1) > 0
    standing_in = ratio(whole[is_due].sum(axis=0), np.where(labelled > 0, whole, 0).sum(axis=0))
    factors = np.nan_to_num(ratio(whole, labelled) * standing_in)
    blanks_each = np.nan_to_num(ratio((whole - labelled).sum(axis=0), labelled.sum(axis=0)))
    known, is_waiting = rows.is_labelled, ~is_due[rows.batches[~rows.is_labelled]]
    is_unseen = ~is_waiting & (labelled.sum(axis=0) == 0)[strata.of_rows[~known]]
    return Weighting(factors.ravel()[cells[known]], blanks_each[strata.of_rows[known]], is_unseen, is_waiting)


def matters(rows: Scored, strata: Strata, truth: Array) -> bool:
    """Whether weighting would move a class's share, or its recall at a step, by two points and out of its interval.

    `truth` has the class, from 0, of each row that has one.
    """
    if strata.count == 1:
        return False
    found, known = weighting(rows, strata), rows.is_labelled
    cases = np.ones(len(known)) if rows.cases is None else rows.cases
    weights = cases if rows.weights is None else rows.weights
    cells, size = truth.astype(np.intp) * strata.count + strata.of_rows[known], int(truth.max()) + 1
    seen, as_they_are, weighted = (
        np.bincount(cells, each, size * strata.count).reshape(size, -1)
        for each in (cases[known], weights[known], weights[known] * found.factors)
    )
    by_class = seen.sum(axis=1)
    if cases[~known][found.is_unseen].sum() > _MATTERS * by_class[by_class > 0].min():
        return True
    (before, _), (after, _), (_, trials) = map(_rates, (as_they_are, weighted, seen))
    low, high = wilson(before * trials, trials)
    least = np.full(len(before), _MATTERS)
    least[:size] = np.minimum(_MATTERS, before[:size] / 5)  # or a fifth of a rare class
    return bool(((abs(after - before) > least) & ((after < low) | (after > high))).any())


def _rates(table: Array) -> tuple[Floats, Floats]:
    """Each class's share, then the share of it that lies under each step; and the trials of each."""
    by_class = table.sum(axis=1)
    hits = np.append(by_class, table.cumsum(axis=1)[:, :-1])
    trials = np.append(np.full(len(table), table.sum()), np.repeat(by_class, table.shape[1] - 1))
    return ratio(hits, trials), floats(trials)
