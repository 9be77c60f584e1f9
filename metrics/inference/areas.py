"""The jackknife for the metrics that judge the whole ranking, on a table of buckets by bins of scores."""

import math
from collections.abc import Callable

import numpy as np

from ..arrays import Array, Floats, floats, ratio
from ..curves.sweeps import Sweep
from .distributions import Z95
from .effective import unseen_unit
from .jackknife import sample_of, standard_error, without_each
from .proportions import wilson
from .resampling import JEFFREYS, Histogram, Scale, from_each_bin, graded_ranks, observed

_BINS = 256  # for each class, by its rows and again by its weights


def bucket_table(curve: Sweep, thresholds: Array) -> tuple[Floats, Floats]:
    """The positives and the negatives seen from each ascending threshold up to the next, buckets by thresholds."""
    sample = sample_of(curve)
    from_each = (side.cases.from_rank(side.ranked.ranks(thresholds)) for side in (sample.positives, sample.negatives))
    positives, negatives = (np.maximum(-np.diff(cases, append=0.0), 0) for cases in from_each)
    return positives, negatives


def areas_left_out(curve: Sweep) -> dict[str, Floats]:
    """Each of CURVE_METRICS without each bucket, to go with `jackknife.standard_error`."""
    thresholds = _bins(curve)
    return _replicates(curve, thresholds, *bucket_table(curve, thresholds))


def area_intervals(curve: Sweep) -> dict[str, tuple[float, float]]:
    """Half a case of each class that scores like the other is added, so that a flawless sample is not certain."""
    thresholds = _bins(curve)
    table = bucket_table(curve, thresholds)
    replicates = _replicates(curve, thresholds, *table)
    positives, negatives = (cases.sum(axis=0) for cases in table)
    up, down = (unseen_unit(observed(curve), is_positive) for is_positive in (True, False))
    like_positives, like_negatives = (np.nan_to_num(ratio(cases, cases.sum())) for cases in (positives, negatives))
    on_top = np.arange(len(thresholds)) == len(thresholds) - 1
    strays = _of_tables(
        curve,
        thresholds,
        floats([positives, positives + up * like_negatives, positives, positives]),
        floats([negatives, negatives, negatives + down * like_positives, negatives + down * on_top]),
    )
    found = {}
    for key, (as_seen, with_positive, with_negative, with_negative_on_top) in strays.items():
        worst = with_negative_on_top if key == "average_precision" else with_negative  # it hangs on the first few flags
        estimate, moves = getattr(curve, key), floats([with_positive, worst]) - as_seen
        spread = float(standard_error(estimate, replicates[key], curve) ** 2 + JEFFREYS * (moves**2).sum())
        found[key] = _interval(key, estimate, estimate + JEFFREYS * float(moves.sum()), spread)
    return found


def influence_errors(
    curve: Sweep, influence: Callable[[Floats, bool], Floats], leverage: Callable[[Floats], Floats]
) -> Floats:
    """The standard errors of smooth statistics of any sweep, with Student's t folded in.

    `influence` gives, for a class's case at each score, how much it moves each of them: scores by statistics.
    `leverage` gives its say in each, in any unit: a bucket with a large say has pulled the statistic towards itself.
    """
    thresholds = _bins(curve)
    if curve.is_independent:
        table = Histogram.of(observed(curve), thresholds)
        cases = floats([[table.positives[:-1], table.negatives[:-1]]])
    else:
        cases = np.stack(bucket_table(curve, thresholds), axis=1)
    totals = cases.sum(axis=0)[..., None]
    sides = ((True, curve.positives), (False, curve.negatives))
    moves = floats([influence(floats(thresholds), truth) * side.scale for truth, side in sides])
    within = (1,) if Scale.of(curve).fixed_prevalence else (0, 1)
    moves -= np.nan_to_num(ratio((totals * moves).sum(within, keepdims=True), totals.sum(within, keepdims=True)))
    if curve.is_independent:
        return floats(np.sqrt((totals * moves**2).sum(axis=(0, 1))))
    say = np.tensordot(cases, [leverage(floats(thresholds)) * side.scale for _, side in sides])
    return standard_error(0, np.tensordot(cases, moves) * ratio(say.sum(axis=0), without_each(say)), curve)


def _interval(key: str, estimate: float, with_strays: float, spread: float) -> tuple[float, float]:
    if not spread > 0:
        return math.nan, math.nan
    if key == "log_loss":  # the only one with no upper bound
        with np.errstate(over="ignore"):
            reach = np.exp(Z95 * math.sqrt(spread) / with_strays)
        return float(estimate / reach), float(max(with_strays, estimate) * reach)
    trials = with_strays * (1 - with_strays) / spread
    low, high = wilson(min(estimate, 1.0) * trials, trials)
    return min(float(low), estimate), max(float(high), estimate)


def _bins(curve: Sweep) -> Array:
    sides = [side for side in (curve.positives, curve.negatives) if len(side.scores)]
    by_rows = [side.scores[graded_ranks(len(side.scores) - 1, _BINS).astype(np.intp)] for side in sides]
    by_cases = [side.quantiles(np.linspace(0, 1, _BINS)) for side in sides if side.weights is not None]
    return np.unique(np.concatenate([*by_rows, *by_cases]))


def _replicates(curve: Sweep, thresholds: Array, positives: Floats, negatives: Floats) -> dict[str, Floats]:
    """Moved by what the bins lose, so that they lie around the exact value."""
    tables = (np.vstack([cases.sum(axis=0), without_each(cases)]) for cases in (positives, negatives))
    return {
        key: each[1:] - each[0] + getattr(curve, key) for key, each in _of_tables(curve, thresholds, *tables).items()
    }


def _of_tables(curve: Sweep, thresholds: Array, positives: Floats, negatives: Floats) -> dict[str, Floats]:
    """Each metric for each row of the tables."""
    up, down = Scale.of(curve).factors(positives.sum(axis=1), negatives.sum(axis=1))
    positives, negatives = positives * up[:, None], negatives * down[:, None]
    tp, fp = from_each_bin(positives), from_each_bin(negatives)
    chances = floats(thresholds) if curve.is_probability else np.full(len(thresholds), math.nan)

    def mean(of_positives: Floats, of_negatives: Floats) -> Floats:
        return ratio((positives * of_positives + negatives * of_negatives).sum(axis=1), tp[:, 0] + fp[:, 0])

    return {
        "roc_auc": ratio((negatives * (tp - positives / 2)).sum(axis=1), tp[:, 0] * fp[:, 0]),
        "average_precision": ratio((positives * np.nan_to_num(ratio(tp, tp + fp))).sum(axis=1), tp[:, 0]),
        "brier": mean((1 - chances) ** 2, chances**2),
        "log_loss": mean(curve.log_loss_of(chances), curve.log_loss_of(1 - chances)),
    }
