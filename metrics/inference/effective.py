"""How many independent cases a share is worth, so that Wilson's interval and the tests on counts hold for any sample.

Cases come in *units*: one heavy row, or the rows of a cluster that fall together. A share's variance is that of
`cases / unit` independent ones. A cell with few cases says little about its unit, and an empty one nothing, so each
cell is also given two unseen units of the size that it could well have had.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, floats, ratio
from ..counts import CELLS, Cell, Counts
from ..curves.ranked import Ranked
from ..curves.sweeps import Sweep
from ..registry import METRICS
from .jackknife import even_buckets, sample_of, variance, widening, without_each
from .resampling import unscaled
from .sample import Side

_UNSEEN = 2  # as Wilson's interval adds about two cases to each side
_ANCHORS = 40  # with more thresholds than this, the effect of clusters is interpolated
_FEWEST_APART = 5  # rows on each side of a class's middle score, to see how its clusters fall


class Effective(NamedTuple):
    hits: Floats
    trials: Floats


class Stretch(NamedTuple):
    """The cases of one class with scores from `low` up to `high`."""

    is_positive: bool
    low: ArrayLike = -math.inf
    high: ArrayLike = math.inf


def stretches(cells: Sequence[Cell], thresholds: ArrayLike) -> list[Stretch]:
    each = {
        "tn": Stretch(False, high=thresholds),
        "fp": Stretch(False, low=thresholds),
        "fn": Stretch(True, high=thresholds),
        "tp": Stretch(True, low=thresholds),
    }
    return [each[cell] for cell in cells]


def effective(curve: Sweep, thresholds: ArrayLike, review_from: ArrayLike | None, key: str) -> Effective:
    """For a proportion of the registry, or `reviewed` as a share of all cases; in the shape of `thresholds`.

    The trials are at most the cases really seen. Independent rows give their plain counts, unless the share spans
    classes that are restated apart. Only `reviewed` depends on `review_from`.
    """
    if key == "reviewed":
        lower = thresholds if review_from is None else np.minimum(review_from, thresholds)
        hits = [Stretch(is_positive, lower, thresholds) for is_positive in (False, True)]
        misses = stretches(("tn", "fn"), lower) + stretches(("fp", "tp"), thresholds)
    elif (metric := METRICS[key]).is_proportion:
        hits = stretches(metric.above, thresholds)
        misses = stretches([cell for cell in metric.below if cell not in metric.above], thresholds)
    else:
        raise ValueError(f"{key} is not a proportion.")
    parts = _parts(curve, hits, misses)
    found = _effective(curve, *parts)
    kept = np.fmin(ratio(sum(sums.seen for part in parts for sums in part), found.trials), 1)
    return Effective(found.hits * kept, found.trials * kept)


def effective_share(curve: Sweep, hits: Sequence[Stretch], misses: Sequence[Stretch]) -> Effective:
    """For the hits among hits and misses, as the curve is restated.

    Light rows among heavy ones can be worth more trials than there are rows.
    """
    return _effective(curve, *_parts(curve, hits, misses))


def unit_of(curve: Sweep, stretch: Stretch) -> Floats:
    """The size of these cases' units, by their weights and by the clusters that may have gone unseen."""
    return _unit([_clumped(curve, _between(curve, stretch))])


def unseen_unit(curve: Sweep, is_positive: bool) -> float:
    """What one more independent case of a class would weigh, if it scored like the other class."""
    return float(_clumped(curve, _between(curve, Stretch(is_positive))).unseen)


def cell_units(curve: Sweep, thresholds: ArrayLike) -> Counts:
    tn, fp, fn, tp = (unit_of(curve, stretch) for stretch in stretches(CELLS, thresholds))
    return Counts(tn, fp, fn, tp)


class _Sums(NamedTuple):
    """Of a stretch, as the curve is restated."""

    is_positive: bool
    scale: float
    start: Array  # its ranks
    end: Array
    cases: Floats
    squares: Floats  # of the cases' weights
    seen: Floats
    unseen: Floats  # the size of a unit that could have been among them

    def at(self, places: Array) -> "_Sums":
        return _Sums(self.is_positive, self.scale, *(np.take(each, places) for each in self[2:]))


def _parts(curve: Sweep, hits: Sequence[Stretch], misses: Sequence[Stretch]) -> tuple[list[_Sums], list[_Sums]]:
    """All have one shape, as each stretch has an end among the thresholds."""
    return [_between(curve, stretch) for stretch in hits], [_between(curve, stretch) for stretch in misses]


def _effective(curve: Sweep, hits: list[_Sums], misses: list[_Sums]) -> Effective:
    if curve.is_independent and len({sums.scale for sums in hits + misses}) == 1:
        above, below = (floats(sum(sums.seen for sums in part)) for part in (hits, misses))
        return Effective(above, above + below)
    above, below = (floats(sum(sums.cases for sums in part)) for part in (hits, misses))
    share, total = ratio(above, above + below), above + below
    trials = np.where(total > 0, total / ((1 - share) * _unit(hits) + share * _unit(misses)), 0)
    if curve.is_clustered:
        trials *= _kept_by_clusters(curve, hits, misses, trials)
    return Effective(np.where(total > 0, share * trials, 0), trials)


def _ranked(curve: Sweep, stretch: Stretch) -> Ranked:
    return curve.positives if stretch.is_positive else curve.negatives


def _ranks(curve: Sweep, stretch: Stretch) -> Array:
    """Where the stretch starts and ends, along a new first axis."""
    return _ranked(curve, stretch).ranks(np.broadcast_arrays(stretch.low, stretch.high))


def _between(curve: Sweep, stretch: Stretch) -> _Sums:
    side, ranks = _ranked(curve, stretch), _ranks(curve, stretch)
    if curve.sample is None or side.weights is None:
        cases = squares = seen = np.subtract(*unscaled(side).from_rank(ranks))
        unseen = np.ones_like(cases)
    else:
        cases, squares, seen = _weighted_sums(curve, stretch)
        unseen = _typical_weight(curve, stretch)
        if not (unseen > 0).all():
            unseen = np.where(unseen > 0, unseen, _typical_weight(curve, Stretch(stretch.is_positive)))
    scale = side.scale
    return _Sums(
        stretch.is_positive, scale, ranks[0], ranks[1], cases * scale, squares * scale**2, seen, unseen * scale
    )


def _weighted_sums(curve: Sweep, stretch: Stretch) -> list[Floats]:
    side, ranks = sample_of(curve).side(stretch.is_positive), _ranks(curve, stretch)
    return [np.subtract(*each(ranks)) for each in (side.ranked.from_rank, side.squares_from, side.seen_from)]


def _typical_weight(curve: Sweep, stretch: Stretch) -> Floats:
    """That of the cases seen here or, if that is more, what the other class's with such scores imply."""
    class_ratio, weights = sample_of(curve).class_ratio, []
    for is_positive, factor in ((True, 1.0), (False, class_ratio)):
        cases, squares, _ = _weighted_sums(curve, stretch._replace(is_positive=is_positive))
        weights.append(factor * ratio(squares, cases))
    return floats(np.fmax(*weights) / (1.0 if stretch.is_positive else class_ratio))


def _clumped(curve: Sweep, sums: _Sums) -> _Sums:
    if not curve.is_clustered:
        return sums
    side = sample_of(curve).side(sums.is_positive)
    return sums._replace(unseen=sums.unseen * side.remembered("clump", lambda: _clump(side)))


def _unit(part: Sequence[_Sums], design_effect: ArrayLike = 1.0) -> Floats:
    """Kish's typical weight, times the effect of clusters. The unseen units can only raise it."""
    cases, squares = sum(sums.cases for sums in part), sum(sums.squares for sums in part) * floats(design_effect)
    unseen, unseen_squares = (_UNSEEN * sum(sums.unseen**power for sums in part) for power in (1, 2))
    return floats(np.fmax(ratio(squares, cases), ratio(squares + unseen_squares, cases + unseen)))


def _design_effect(hits: Floats, misses: Floats, hit_squares: ArrayLike, miss_squares: ArrayLike) -> Floats:
    """A share's variance by the jackknife, over what it would be without clusters. The cases are by bucket."""
    sizes = hits + misses
    total = sizes.sum(axis=0)
    share = ratio(hits.sum(axis=0), total)
    clustered = variance(share, ratio(without_each(hits), without_each(sizes)), sizes)
    return ratio(clustered * total**2, (1 - share) ** 2 * floats(hit_squares) + share**2 * floats(miss_squares))


def _clump(side: Side) -> float:
    """How many of a class's cases cross a threshold together: measured at its middle score, or else a whole cluster."""
    scores = side.ranked.scores
    middle = side.ranked.quantiles(floats([0.5]))
    ends = np.concatenate([scores.searchsorted(middle), scores.searchsorted(middle, side="right")])
    seen, start = side.seen_from(ends), np.array(0)
    apart = np.minimum(seen, side.seen_from(start) - seen)
    if apart.max(initial=0) < _FEWEST_APART:
        return side.cluster_size
    rank = ends[apart.argmax()]
    above, squares = side.cases.from_rank(rank), side.squares_from(rank)
    effect = float(_design_effect(above, side.cases.totals - above, squares, side.squares_from(start) - squares))
    return side.cluster_size if math.isnan(effect) else max(effect, 1.0)


def _kept_by_clusters(curve: Sweep, hits: list[_Sums], misses: list[_Sums], trials: Floats) -> Floats:
    """The share of the trials that clusters leave."""
    kept, defined = np.ones(np.size(trials)), np.flatnonzero(trials)
    if len(defined):
        place = np.take(sum(sums.start + sums.end for sums in hits + misses), defined)  # rises with the threshold
        _, firsts, steps = np.unique(place, return_index=True, return_inverse=True)
        chosen = np.linspace(0, len(firsts) - 1, min(_ANCHORS, len(firsts))).round().astype(np.intp)
        anchors = defined[firsts[chosen]]
        clustered, buckets = _clustered_trials(curve, *([sums.at(anchors) for sums in part] for part in (hits, misses)))
        # However alike a bucket's rows are, the bucket is still worth one trial.
        at_anchors = np.minimum(np.fmax(clustered, buckets) / np.take(trials, anchors), 1)
        kept[defined] = np.exp(np.interp(steps, chosen, np.log(at_anchors)))
    return kept.reshape(np.shape(trials))


def _clustered_trials(curve: Sweep, hits: list[_Sums], misses: list[_Sums]) -> tuple[Floats, Floats]:
    """The effective trials, and the number of even buckets that they lie in."""

    def bucketed(sums: _Sums) -> Floats:
        cases = sample_of(curve).side(sums.is_positive).cases
        from_start, from_end = cases.from_rank(np.array([sums.start, sums.end])).swapaxes(0, 1)
        return floats(np.maximum(from_start - from_end, 0) * sums.scale)

    above, below = (floats(sum(map(bucketed, part))) for part in (hits, misses))
    parts = [[_clumped(curve, sums) for sums in part] for part in (hits, misses)]
    effect = np.fmax(_design_effect(above, below, *(sum(sums.squares for sums in part) for part in parts)), 1)
    total, buckets = (above + below).sum(axis=0), even_buckets(above + below)
    share = above.sum(axis=0) / total
    unit = (1 - share) * _unit(parts[0], effect) + share * _unit(parts[1], effect)
    return total / unit / widening(buckets) ** 2, buckets
