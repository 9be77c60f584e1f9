"""Columns as the search for weak spots sees them: a few bins each, and none derived from the truth or the score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Mask, floats

MOST_LEVELS = 100
_EDGE_QUANTILES = np.array([0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98])
_ROWS_FOR_EDGES = 20_000
_NEARLY_NEVER = 0.05  # of the changes between neighbouring rows that chance would give
_SAME_ORDER = 0.95  # rank correlation


@dataclass(frozen=True, eq=False)
class Feature:
    """Numbers, with NaN where missing; or categories, as codes up to MOST_LEVELS, which stands for any rarer one."""

    values: Array
    is_ordered: bool
    is_date: bool = False  # as a number of days, in which no value is rounder than another

    @cached_property
    def edges(self) -> Array:
        """The lowest value of each bin but the first."""
        sample = self.values[:: len(self.values) // _ROWS_FOR_EDGES + 1]
        known = np.sort(sample[np.isfinite(sample)])
        distinct = np.unique(known)
        if len(distinct) <= len(_EDGE_QUANTILES) + 1:
            return distinct[1:]
        edges = np.unique(known[(_EDGE_QUANTILES * len(known)).astype(np.intp)])
        # A common value, such as zero, gets a bin of its own.
        is_common = np.searchsorted(known, edges, "right") - np.searchsorted(known, edges) > len(known) / 10
        after_common = distinct.take(np.searchsorted(distinct, edges[is_common], "right"), mode="clip")
        return np.setdiff1d(np.union1d(edges, after_common), distinct[:1])

    @cached_property
    def codes(self) -> Array:
        """Each row's bin. Missing numbers have the last."""
        if not self.is_ordered:
            return self.values.astype(np.uint8, copy=False)
        codes = np.isnan(self.values).view(np.uint8) * np.uint8(len(self.edges) + 1)
        for edge in self.edges:
            codes += (self.values >= edge).view(np.uint8)
        return np.asarray(codes)

    @cached_property
    def bins(self) -> int:
        return len(self.edges) + 2 if self.is_ordered else int(self.codes.max(initial=0)) + 1

    def take(self, rows: Array) -> "Feature":
        return Feature(self.values[rows], self.is_ordered, self.is_date)


@dataclass(frozen=True, eq=False)
class Outputs:
    """What a column must not be derived from. The rows must be in random order."""

    truth: Array
    answers: tuple[Array, ...]  # further categories: the predicted class, and whether it is right
    score: Array | None

    @cached_property
    def _by_category(self) -> list[tuple[Array, Mask]]:
        return [_in_runs(category, np.argsort(category, kind="stable")) for category in (self.truth, *self.answers)]

    @cached_property
    def _by_score(self) -> tuple[Array, Mask]:
        assert self.score is not None
        return _in_runs(self.truth, np.lexsort((self.score, self.truth)))

    @cached_property
    def _score_ranks(self) -> Floats:
        assert self.score is not None
        return _ranks(self.score)

    def determine(self, feature: Feature) -> bool:
        """Whether the column is, or very nearly is, a function of these: a copy, a decile, a loss, a flag."""
        codes = feature.codes
        by_chance = np.mean(codes[1:] != codes[:-1])
        for order, is_inside in self._by_category:
            if _changes(codes[order], is_inside) < _NEARLY_NEVER * by_chance * is_inside.sum():
                return True
        return self.score is not None and (self._is_steps_of_score(feature) or self._has_order_of_score(feature))

    def _is_steps_of_score(self, feature: Feature) -> bool:
        order, is_inside = self._by_score
        by_chance = _changes(feature.codes[self._by_category[0][0]], is_inside)
        steps = len(np.unique(self.truth.astype(np.intp) * feature.bins + feature.codes)) - 1 - (~is_inside).sum()
        allowed = min(2 * steps + _NEARLY_NEVER * by_chance, by_chance / 2)  # twice, as a margin falls and then rises
        return bool(_changes(feature.codes[order], is_inside) < allowed)

    def _has_order_of_score(self, feature: Feature) -> bool:
        if not feature.is_ordered:
            return False
        is_known = ~np.isnan(feature.values)
        own, score = _ranks(feature.values[is_known]), self._score_ranks[is_known]
        return bool(len(own) > 1 and own.std() and score.std() and abs(np.corrcoef(own, score)[0, 1]) > _SAME_ORDER)


def _in_runs(category: Array, order: Array) -> tuple[Array, Mask]:
    """The order, and which neighbours in it share a category."""
    ordered = category[order]
    return order, ordered[1:] == ordered[:-1]


def _changes(codes: Array, is_inside: Mask) -> int:
    return int(np.count_nonzero((codes[1:] != codes[:-1]) & is_inside))


def _ranks(values: Array) -> Floats:
    _, places, ties = np.unique(values, return_inverse=True, return_counts=True)
    return floats(np.cumsum(ties) - ties / 2)[places]
