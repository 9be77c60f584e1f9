"""The delete-a-group jackknife: any metric, gap or change, worked out again without each bucket of rows.

Replicates lie along the first axis. Sweeps that were given the same file's buckets line up, so the replicates of a
difference are the difference of the replicates.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Floats, floats, ratio
from ..counts import Counts
from ..curves.sweeps import Sweep
from .distributions import Z95
from .resampling import Scale
from .sample import Bucketed, Sample


def sample_of(curve: Sweep) -> Sample:
    if curve.sample is None:
        raise ValueError("Independent, unweighted rows have no buckets. Their counts need no jackknife.")
    return curve.sample


def by_bucket(curve: Sweep, thresholds: ArrayLike, review_from: ArrayLike | None = None) -> Counts:
    """Each bucket's own counts, as seen."""
    sample = sample_of(curve)
    ranks = curve.positives.ranks(thresholds), curve.negatives.ranks(thresholds)
    return replace(
        _matrices(sample.positives.cases, sample.negatives.cases, *ranks),
        amounts=_matrices(sample.positives.amounts, sample.negatives.amounts, *ranks) if curve.has_amounts else None,
        at_review=None if review_from is None else by_bucket(curve, np.minimum(review_from, thresholds)),
    )


def _matrices(positives: Bucketed, negatives: Bucketed, positive_ranks: Array, negative_ranks: Array) -> Counts:
    tp, fp = positives.from_rank(positive_ranks), negatives.from_rank(negative_ranks)
    fn, tn = (np.maximum(side.totals - flagged.T, 0).T for side, flagged in ((positives, tp), (negatives, fp)))
    return Counts(tn, fp, fn, tp)


def without_each(buckets: Floats) -> Floats:
    return floats(buckets.sum(axis=0) - buckets)


def left_out(curve: Sweep, thresholds: ArrayLike, review_from: ArrayLike | None = None) -> Counts:
    """`curve.counts` without each bucket, scaled up to the same number of cases so that costs compare too."""
    counts = Scale.of(curve)(by_bucket(curve, thresholds, review_from).mapped(without_each))
    return replace(counts, probability=floats(thresholds) if curve.is_probability else None)


def variance(estimate: ArrayLike, replicates: Floats, sizes: Floats) -> Floats:
    """`sizes` are the buckets' cases. NaN where a replicate is undefined, as when one bucket holds every case."""
    filled = np.count_nonzero(sizes, axis=0)
    return floats(ratio(filled - 1, filled) * ((replicates - floats(estimate)) ** 2).sum(axis=0))


def even_buckets(sizes: Floats) -> Floats:
    """Kish's: how many buckets of one size these are worth."""
    return ratio(sizes.sum(axis=0) ** 2, (sizes**2).sum(axis=0))


def widening(buckets: ArrayLike) -> Floats:
    """Student's t over the normal's 1.96, for a variance that was estimated from so many even buckets."""
    from scipy.special import stdtrit

    return floats(stdtrit(np.fmax(floats(buckets) - 1, 1), 0.975) / Z95)


def standard_error(estimate: ArrayLike, replicates: Floats, *curves: Sweep) -> Floats:
    """With Student's t folded in, so that 1.96 of them make a 95% interval. `curves` are those that it rests on.

    The class in fewest buckets sets the degrees of freedom. NaN where a replicate is undefined.
    """
    samples = [sample_of(curve) for curve in curves]
    sizes = floats([side.cases.totals for sample in samples for side in (sample.positives, sample.negatives)])
    return floats(
        np.sqrt(variance(estimate, replicates, sizes.sum(axis=0))) * widening(np.nanmin(even_buckets(sizes.T)))
    )
