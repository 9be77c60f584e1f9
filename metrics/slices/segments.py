"""The search for segments, of one column or two, in which mistakes gather more than chance explains."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from ..arrays import Array, Floats, Mask, floats
from ..curves.ranked import in_units_of
from ..inference.proportions import excess_z
from .features import MOST_LEVELS, Feature

RISK = 0.05  # of any false finding in a file, shared among the kinds of mistake searched for
MOST_CASES = 150_000  # of mistakes, and of right answers; beyond that the search sees a random sample
MOST_PAIRED = 24  # columns; of more, those that show most alone
FEWEST_MISTAKES = 5
CONFIRMED = NormalDist().inv_cdf(0.999)  # the deviate for a second look at what a sound search has found
LEAST_ODDS_RATIO = 1.5
_LARGEST_SHARE = 0.75  # of the right answers; beyond it, the rest is a strong spot rather than this a weak one
_MOST_ROUNDS = 8
_FINE_QUANTILES = np.linspace(0, 1, 201)[1:-1]
_COST_OF_A_DIGIT = 1.0  # in log-likelihood: a round edge wins unless a longer one fits clearly better


class Term(NamedTuple):
    feature: int
    operator: Literal["=", "<", ">=", "missing"]
    value: float = 0  # a category's code, or an edge

    def holds(self, features: Sequence[Feature]) -> Mask:
        values = features[self.feature].values
        if self.operator == "missing":
            return np.asarray(np.isnan(values))
        return np.asarray({"=": np.equal, "<": np.less, ">=": np.greater_equal}[self.operator](values, self.value))


Segment = tuple[Term, ...]


def thinned(is_mistake: Mask, is_at_risk: Mask, counts: Floats | None) -> tuple[Array, Floats | None]:
    """The rows to search and their counts. Sampling mistakes and right answers apart keeps every odds ratio."""
    rng = np.random.default_rng(0)
    kept, cases = [], []
    for side in (is_mistake, ~is_mistake):
        rows = np.flatnonzero(is_at_risk & side)
        if counts is None:
            kept.append(rng.choice(rows, MOST_CASES, replace=False) if len(rows) > MOST_CASES else rows)
            continue
        own = counts[rows]
        if (total := own.sum()) > MOST_CASES:
            own = floats(rng.binomial(own.astype(np.int64), MOST_CASES / total))
        kept.append(rows[own > 0])
        cases.append(own[own > 0])
    rows = np.concatenate(kept)
    order = np.argsort(rows)
    return rows[order], None if counts is None else np.concatenate(cases)[order]


def find_segments(
    features: Sequence[Feature], is_mistake: Mask, counts: Floats | None, risk: float
) -> dict[Segment, float]:
    """The surest first, each with the deviate that it had to pass.

    Each must stand out among the rows that earlier ones leave, so none is another in disguise.
    """
    search = _Search(features, is_mistake, counts, risk)
    found: list[tuple[Segment, Mask]] = []
    needed = {}
    for _ in range(_MOST_ROUNDS):
        if (segment := search.surest()) is None:
            break
        bar, segment = search.needed[len(segment)], search.sharpened(segment)
        inside = search.rows_of(segment)
        if not any(_is_fringe(segment, inside, *earlier) for earlier in found):
            found.append((segment, inside))
            needed[segment] = bar
        search.set_aside(inside)
    return needed


def _is_fringe(segment: Segment, inside: Mask, earlier: Segment, inside_earlier: Mask) -> bool:
    """Whether it only widens an earlier one, as "under 50" does "under 20"."""
    shared = np.count_nonzero(inside & inside_earlier)
    has_same_columns = {term.feature for term in segment} == {term.feature for term in earlier}
    return bool(shared > (0 if has_same_columns else np.count_nonzero(inside) / 2))


@dataclass(frozen=True, eq=False)
class _Terms:
    """Every condition that is tried on one feature."""

    terms: list[Term]
    bins: Floats  # terms by bins: 1 where the bin meets the term

    @classmethod
    def of(cls, index: int, feature: Feature) -> "_Terms":
        place = np.arange(feature.bins)
        if not feature.is_ordered:
            named = place[:MOST_LEVELS]
            return cls([Term(index, "=", code) for code in named.tolist()], floats(named[:, None] == place))
        is_missing = place == feature.bins - 1
        tried = {Term(index, "missing"): is_missing}
        for step, edge in enumerate(feature.edges.tolist()):
            tried[Term(index, "<", edge)] = place <= step
            tried[Term(index, ">=", edge)] = (place > step) & ~is_missing
        return cls(list(tried), floats(list(tried.values())))


class _Search:
    """Counts mistakes and cases in each pair of bins once; every segment's table is a sum of those."""

    def __init__(self, features: Sequence[Feature], is_mistake: Mask, counts: Floats | None, risk: float) -> None:
        self.features, self.is_mistake, self.counts = features, is_mistake, counts
        self.is_left = np.ones(len(is_mistake), dtype=bool)
        self.terms = [_Terms.of(index, feature) for index, feature in enumerate(features)]
        # Bonferroni's correction, over all that could have been tried. Single conditions get half of the risk.
        singles = max(sum(len(own.terms) for own in self.terms), 1)
        self.tried = {1: singles, 2: singles * (singles + 1) / 2}
        self.needed = {size: -NormalDist().inv_cdf(risk / 2 / tried) for size, tried in self.tried.items()}

        alone = [(index, index) for index in range(len(features))]
        self.tables = dict(self._counted(alone, slice(None)))
        promise = [self._z(self._singles(index)).max(initial=0) for index in range(len(features))]
        paired = sorted(np.argsort(promise, kind="stable")[::-1][:MOST_PAIRED].tolist())
        pairs = [pair for pair in combinations_with_replacement(paired, 2) if pair not in self.tables]
        self.tables |= self._counted(pairs, slice(None))

    def _counted(self, pairs: list[tuple[int, int]], rows: Array | slice) -> Iterator[tuple[tuple[int, int], Floats]]:
        """For each pair: right answers and mistakes, by the bins of the first and of the second."""
        is_mistake, counts = self.is_mistake[rows], None if self.counts is None else self.counts[rows]
        codes = [feature.codes[rows] for feature in self.features]
        for first, second in pairs:
            shape = (2, self.features[first].bins, self.features[second].bins)
            cells = (is_mistake * np.uint16(shape[1]) + codes[first]) * np.uint16(shape[2]) + codes[second]
            yield (first, second), floats(np.bincount(cells, counts, math.prod(shape))).reshape(shape)

    def set_aside(self, inside: Mask) -> None:
        rows = np.flatnonzero(inside & self.is_left)
        self.is_left[rows] = False
        for pair, table in self._counted(list(self.tables), rows):
            self.tables[pair] -= table

    def rows_of(self, segment: Sequence[Term]) -> Mask:
        inside = np.ones(len(self.is_mistake), dtype=bool)
        for term in segment:
            inside &= term.holds(self.features)
        return inside

    def _singles(self, index: int) -> Floats:
        return floats(self.tables[index, index].sum(axis=2) @ self.terms[index].bins.T)

    def _z(self, table: Floats, least: float = 0) -> Floats:
        """For right answers and mistakes along the first axis; 0 for a segment that would not be worth a mention."""
        right, mistakes = table
        all_right, all_mistakes = self.tables[0, 0].sum(axis=(1, 2))
        matters = mistakes * (all_right - right) >= LEAST_ODDS_RATIO * right * (all_mistakes - mistakes)
        matters &= (mistakes >= FEWEST_MISTAKES) & (right <= _LARGEST_SHARE * all_right)
        z = np.zeros(right.shape)
        if matters.any():
            own = mistakes[matters]
            z[matters] = excess_z(own, own + right[matters], all_mistakes, all_mistakes + all_right, least)
        return z

    def _passing(self) -> Iterator[tuple[float, Segment]]:
        """The best segment of each column and pair, if it passes, with minus the log of its adjusted p-value."""
        for (first, second), table in self.tables.items():
            one, other = self.terms[first], self.terms[second]
            options: list[tuple[Floats, tuple[_Terms, ...]]] = [(one.bins @ table @ other.bins.T, (one, other))]
            options += [(self._singles(first), (one,))] if first == second else []
            for sums, sides in options:
                z = self._z(sums, self.needed[len(sides)])
                if (best := z.max(initial=0)) > self.needed[len(sides)]:
                    places = np.unravel_index(z.argmax(), z.shape)
                    segment = tuple(side.terms[place] for side, place in zip(sides, places, strict=True))
                    yield best**2 / 2 + math.log(best / self.tried[len(sides)]), segment

    def surest(self) -> Segment | None:
        return max(self._passing(), key=lambda passing: passing[0], default=(0, None))[1]

    def sharpened(self, segment: Segment) -> Segment:
        """Bins only bracket an edge. Move each to the round value that fits best, and close a range that has an end."""
        terms = list(segment)
        for place in 2 * [place for place, term in enumerate(terms) if term.operator in ("<", ">=")]:
            terms[place] = self._best_edge(terms[place], terms[:place] + terms[place + 1 :])[1]
        for term in segment:
            if term.operator in ("<", ">=") and sum(other.feature == term.feature for other in segment) == 1:
                fit, closing = self._best_edge(term._replace(operator="<" if term.operator == ">=" else ">="), terms)
                if fit - self._fit(terms) > self.needed[1] ** 2 / 2:
                    terms.append(closing)
        return tuple(sorted(terms, key=lambda term: (term.feature, term.operator == "<")))

    def _fit(self, terms: Sequence[Term]) -> float:
        rows = np.flatnonzero(self.rows_of(terms) & self.is_left)
        table = np.bincount(self.is_mistake[rows], None if self.counts is None else self.counts[rows], 2)
        return float(self._z(floats(table)[:, None])[0] ** 2 / 2)

    def _best_edge(self, term: Term, others: Sequence[Term]) -> tuple[float, Term]:
        feature = self.features[term.feature]
        rows = np.flatnonzero(self.rows_of(others) & self.is_left & ~np.isnan(feature.values))
        values = feature.values[rows]
        sample = values[:: len(values) // 20_000 + 1]
        near = np.quantile(np.append(sample[np.isfinite(sample)], term.value), _FINE_QUANTILES, method="nearest")
        near = np.append(near, term.value)
        edges, digits = (np.unique(near), np.zeros(1)) if feature.is_date else _round_values(near)
        bins = np.searchsorted(in_units_of(values, edges), values, side="right")
        cells = self.is_mistake[rows] * (len(edges) + 1) + bins
        table = np.bincount(cells, None if self.counts is None else self.counts[rows], 2 * len(edges) + 2)
        under = floats(table).reshape(2, -1).cumsum(axis=1)
        fits = self._z(under[:, :-1] if term.operator == "<" else under[:, -1:] - under[:, :-1]) ** 2 / 2
        best = np.argmax(fits - _COST_OF_A_DIGIT * digits)
        return float(fits[best]), term._replace(value=float(edges[best]))


def _round_values(near: Floats) -> tuple[Floats, Array]:
    """These values as they are and to a few significant digits, in order, with how many digits each takes."""
    digits = {
        float(f"{value:.{count}g}"): min(count, 7)
        for count in (17, 6, 5, 4, 3, 2, 1)
        for value in np.unique(near).tolist()
    }
    if near.min() < 0 < near.max():
        digits[0.0] = 1
    edges = sorted(digits)
    return floats(edges), np.array([digits[edge] for edge in edges])


def stands_out(inside: tuple[Floats, Floats], outside: tuple[Floats, Floats], needed: float) -> bool:
    """Whether a segment passes on its effective mistakes and cases too. The search sees no weights and no clusters."""
    (mistakes, cases), (other_mistakes, other_cases) = inside, outside
    return bool(excess_z([mistakes], [cases], mistakes + other_mistakes, cases + other_cases)[0] > needed)
