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
from ..ranked import Ranked
from ..registry import METRICS
from ..resampling import unscaled
from ..sweeps import Sweep
from .jackknife import even_buckets, sample_of, variance, widening, without_each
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
    found = effective_share(curve, hits, misses)
    seen = sum(_between(curve, stretch).seen for stretch in (*hits, *misses))
    kept = np.fmin(ratio(seen, found.trials), 1)
    return Effective(found.hits * kept, found.trials * kept)


def effective_share(curve: Sweep, hits: Sequence[Stretch], misses: Sequence[Stretch]) -> Effective:
    """For the hits among hits and misses, as the curve is restated.

    Light rows among heavy ones can be worth more trials than there are rows.
    """
    parts = [[_between(curve, stretch) for stretch in part] for part in (hits, misses)]
    if curve.is_independent and len({_ranked(curve, each).scale for each in (*hits, *misses)}) == 1:
        above, below = (floats(sum(sums.seen for sums in part)) for part in parts)
        return Effective(above, above + below)
    above, below = (floats(sum(sums.cases for sums in part)) for part in parts)
    share, total = ratio(above, above + below), above + below
    trials = total / ((1 - share) * _unit(parts[0]) + share * _unit(parts[1]))
    if curve.is_clustered:
        trials = trials * _kept_by_clusters(curve, hits, misses, trials)
    return Effective(floats(np.nan_to_num(share * trials)), floats(np.nan_to_num(trials)))


def unit_of(curve: Sweep, stretch: Stretch) -> Floats:
    """The size of these cases' units, by their weights and by the clusters that may have gone unseen."""
    return _unit([_clumped(curve, stretch)])


def unseen_unit(curve: Sweep, is_positive: bool) -> float:
    """What one more independent case of a class would weigh, if it scored like the other class."""
    return float(_clumped(curve, Stretch(is_positive)).unseen)


def cell_units(curve: Sweep, thresholds: ArrayLike) -> Counts:
    return Counts(*(unit_of(curve, stretch) for stretch in stretches(CELLS, thresholds)))


class _Sums(NamedTuple):
    cases: Floats
    squares: Floats  # of the cases' weights
    seen: Floats
    unseen: Floats  # the size of a unit that could have been among them


def _ranked(curve: Sweep, stretch: Stretch) -> Ranked:
    return curve.positives if stretch.is_positive else curve.negatives


def _ranks(curve: Sweep, stretch: Stretch) -> Array:
    """Where the stretch starts and ends, along a new first axis."""
    return _ranked(curve, stretch).ranks(np.broadcast_arrays(stretch.low, stretch.high))


def _between(curve: Sweep, stretch: Stretch) -> _Sums:
    side = _ranked(curve, stretch)
    if curve.sample is None or side.weights is None:
        cases = squares = seen = np.subtract(*unscaled(side).from_rank(_ranks(curve, stretch)))
        unseen = np.ones_like(cases)
    else:
        cases, squares, seen = _weighted_sums(curve, stretch)
        unseen = _typical_weight(curve, stretch)
        if not (unseen > 0).all():
            unseen = np.where(unseen > 0, unseen, _typical_weight(curve, Stretch(stretch.is_positive)))
    return _Sums(cases * side.scale, squares * side.scale**2, seen, unseen * side.scale)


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


def _clumped(curve: Sweep, stretch: Stretch) -> _Sums:
    sums = _between(curve, stretch)
    if not curve.is_clustered:
        return sums
    side = sample_of(curve).side(stretch.is_positive)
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


def _kept_by_clusters(curve: Sweep, hits: Sequence[Stretch], misses: Sequence[Stretch], trials: Floats) -> Floats:
    """The share of the trials that clusters leave."""
    shape = np.shape(trials)
    place = sum(_ranks(curve, each).sum(axis=0) for each in (*hits, *misses))  # rises with a threshold
    order = np.argsort(np.broadcast_to(place, shape), axis=None, kind="stable")
    order = order[np.ravel(trials)[order] > 0]
    if not len(order):
        return np.ones(shape)
    steps = np.unique(np.linspace(0, len(order) - 1, _ANCHORS).round().astype(np.intp))

    def at_anchors(values: ArrayLike) -> Array:
        return np.broadcast_to(values, shape).ravel()[order[steps]]

    parts = ([Stretch(each.is_positive, *map(at_anchors, each[1:])) for each in part] for part in (hits, misses))
    unclustered = at_anchors(trials)
    clustered, buckets = _clustered_trials(curve, *parts)
    # However alike a bucket's rows are, the bucket is still worth one trial.
    at_steps = np.minimum(np.fmax(clustered, buckets) / unclustered, 1)
    kept = np.ones(np.size(trials))
    kept[order] = np.exp(np.interp(np.arange(len(order)), steps, np.log(at_steps)))
    return kept.reshape(shape)


def _clustered_trials(curve: Sweep, hits: Sequence[Stretch], misses: Sequence[Stretch]) -> tuple[Floats, Floats]:
    """The effective trials, and the number of even buckets that they lie in."""

    def bucketed(stretch: Stretch) -> Floats:
        side = sample_of(curve).side(stretch.is_positive)
        from_low, from_high = side.cases.from_rank(_ranks(curve, stretch)).swapaxes(0, 1)
        return floats(np.maximum(from_low - from_high, 0) * _ranked(curve, stretch).scale)

    above, below = (floats(sum(map(bucketed, part))) for part in (hits, misses))
    parts = [[_clumped(curve, stretch) for stretch in part] for part in (hits, misses)]
    effect = np.fmax(_design_effect(above, below, *(sum(sums.squares for sums in part) for part in parts)), 1)
    total, buckets = (above + below).sum(axis=0), even_buckets(above + below)
    share = above.sum(axis=0) / total
    unit = (1 - share) * _unit(parts[0], effect) + share * _unit(parts[1], effect)
    return total / unit / widening(buckets) ** 2, buckets
