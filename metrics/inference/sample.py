"""How the rows came to be here: their weights, and the bucket in which the jackknife leaves each one out.

Nothing is worked out until an interval asks for it.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..arrays import Array, Floats, Mask, floats
from ..curves.ranked import Ranked, in_order, sums_from_each, values_where

BUCKETS = 64
_SEED = 1618
_DEALT_EVENLY = 1 << 16  # more clusters than this fill the buckets evenly enough by chance
_BLOCK = 1 << 10  # rows between two running totals


def buckets_of(clusters: Array | None, rows: int) -> Array:
    """Each row's bucket, from its cluster's code; without clusters, each row is its own.

    Up to 64 clusters get a bucket each. They are shuffled first: dealt in turn, a sorted file would give every bucket
    the same mix, and seem to have no error at all.
    """
    count = rows if clusters is None else int(clusters.max(initial=0)) + 1
    random = np.random.default_rng(_SEED)
    if count > _DEALT_EVENLY:
        dealt = random.integers(BUCKETS, size=count, dtype=np.uint8)
    else:
        dealt = (random.permutation(count) % BUCKETS).astype(np.uint8)
    return dealt if clusters is None else dealt.take(clusters)


@dataclass(frozen=True, eq=False)
class Rows:
    """The columns of a sweep, in the order that they were given."""

    truth: Mask
    scores: Array
    counts: Floats | None  # whole numbers of cases
    cases: Floats | None  # the count times the weight
    clusters: Array | None
    given_buckets: Array | None

    @cached_property
    def buckets(self) -> Array:
        return buckets_of(self.clusters, len(self.truth)) if self.given_buckets is None else self.given_buckets


@dataclass(frozen=True, eq=False)
class Side:
    """One class, in the order of its scores."""

    rows: Rows
    is_positive: bool
    ranked: Ranked  # not restated
    _measures: dict[str, float] = field(default_factory=dict, init=False, repr=False)

    def remembered(self, name: str, measure: Callable[[], float]) -> float:
        if name not in self._measures:
            self._measures[name] = measure()
        return self._measures[name]

    @property
    def chosen(self) -> Mask:
        own = self.rows.truth if self.is_positive else ~self.rows.truth
        return own if self.rows.cases is None else own & (self.rows.cases > 0)

    def _ordered(self, column: Array) -> Array:
        return in_order(np.flatnonzero(self.chosen), self.rows.scores, column)[1]

    @cached_property
    def _counts(self) -> Floats | None:
        return None if self.rows.counts is None else self._ordered(self.rows.counts)

    @cached_property
    def weights(self) -> Floats:
        """Of one case in each row."""
        if self.ranked.weights is None:
            return np.broadcast_to(1.0, len(self.ranked.scores))
        return self.ranked.weights if self._counts is None else self.ranked.weights / self._counts

    def seen_from(self, ranks: Array) -> Floats:
        """The cases really seen at each rank and after it, whatever their weights."""
        return floats(len(self.ranked.scores) - ranks) if self._counts is None else self._seen_from[ranks]

    @cached_property
    def _seen_from(self) -> Floats:
        assert self._counts is not None
        return sums_from_each(self._counts)

    def squares_from(self, ranks: Array) -> Floats:
        """The sum of those cases' squared weights."""
        return self.seen_from(ranks) if self.ranked.weights is None else self._squares_from[ranks]

    @cached_property
    def _squares_from(self) -> Floats:
        assert self.ranked.weights is not None
        return sums_from_each(self.ranked.weights * self.weights)

    @cached_property
    def _buckets(self) -> Array:
        if self.ranked.weights is not None or self.ranked.amounts is not None:
            return self._ordered(self.rows.buckets)
        # The bucket rides through a plain sort in the score's last bits. Scores alike to 14 digits may swap theirs.
        chosen = self.chosen
        keys = floats(values_where(self.rows.scores, chosen))
        bits = keys.view(np.int64)
        bits &= -BUCKETS
        bits |= values_where(self.rows.buckets, chosen)
        keys.sort()
        return bits.astype(np.uint8) & np.uint8(BUCKETS - 1)

    @cached_property
    def cases(self) -> "Bucketed":
        return self._bucketed(self.ranked.weights)

    @cached_property
    def amounts(self) -> "Bucketed":
        amounts, cases = self.ranked.amounts, self.ranked.weights
        assert amounts is not None
        return self._bucketed(amounts if cases is None else amounts * cases)

    def _bucketed(self, values: Floats | None) -> "Bucketed":
        if values is None or self._counts is None or self.rows.clusters is not None:
            return Bucketed(self._buckets, values)
        # A row of n independent cases varies as √n of them would if they moved together. The rest lie in all buckets.
        own = values / np.sqrt(self._counts)
        return Bucketed(self._buckets, own, sums_from_each(values - own) / BUCKETS)

    @cached_property
    def cluster_size(self) -> float:
        """How many cases of this class the average one shares a cluster with, itself included."""
        chosen = self.chosen
        if self.rows.clusters is None or not chosen.any():
            return 1.0
        places = np.unique(self.rows.clusters[chosen], return_inverse=True)[1]
        sizes = floats(np.bincount(places, None if self.rows.counts is None else self.rows.counts[chosen]))
        return float((sizes**2).sum() / sizes.sum())


@dataclass(frozen=True, eq=False)
class Bucketed:
    """Values in the order of the scores, to be summed by bucket."""

    buckets: Array
    values: Floats | None  # None: each is 1
    in_every_bucket: Floats | None = None  # from each rank on

    def from_rank(self, ranks: Array) -> Floats:
        """The sum at each rank and after it, with the buckets along a new first axis."""
        distinct, places = np.unique(ranks, return_inverse=True)
        blocks = -(-distinct // _BLOCK)
        sums = self._from_block[blocks]
        for row, rank, block in zip(sums, distinct.tolist(), blocks.tolist(), strict=True):
            row += self._summed(slice(rank, block * _BLOCK))
        if self.in_every_bucket is not None:
            sums += self.in_every_bucket[distinct, None]
        return floats(sums.T[:, places.reshape(np.shape(ranks))])

    def _summed(self, rows: slice) -> Array:
        return np.bincount(self.buckets[rows], None if self.values is None else self.values[rows], BUCKETS)

    @cached_property
    def _from_block(self) -> Floats:
        each = [self._summed(slice(start, start + _BLOCK)) for start in range(0, len(self.buckets), _BLOCK)]
        return floats(np.cumsum([np.zeros(BUCKETS), *reversed(each)], axis=0)[::-1])

    @cached_property
    def totals(self) -> Floats:
        return self.from_rank(np.array(0))


@dataclass(frozen=True, eq=False)
class Sample:
    """Only a sweep of weighted or clustered rows has one."""

    positives: Side
    negatives: Side

    @property
    def is_clustered(self) -> bool:
        return self.positives.rows.clusters is not None

    def side(self, is_positive: bool) -> Side:
        return self.positives if is_positive else self.negatives

    @cached_property
    def class_ratio(self) -> float:
        """A positive's weight over that of a negative with the same score: 1, unless rows were sampled by class."""
        positives, negatives = self.positives.ranked, self.negatives.ranked
        if not (len(positives.scores) and len(negatives.scores)):
            return 1.0
        some = slice(None, None, len(positives.scores) // 1024 + 1)
        beside = np.minimum(negatives.ranks(positives.scores[some]), len(negatives.scores) - 1)
        return float(np.median(self.positives.weights[some] / self.negatives.weights[beside]))
