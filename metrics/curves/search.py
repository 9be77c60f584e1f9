"""The exact best of every threshold, without visiting most of them."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ..arrays import Array, Floats
from ..counts import Counts
from .sweeps import Sweep

# Higher is better, and -inf rules a matrix out. It must not fall with a catch, nor rise with a false alarm.
Merit = Callable[[Counts], Floats]
# The most merit that can lie between each lower threshold and each upper one, given their counts.
Ceiling = Callable[[Counts, Counts], Floats]

NOISE = 1e-13  # merits of about 1 that are this close differ only by rounding
_BLOCKS = 4096
_LARGEST_BLOCK = 256  # under a flat goal, as with a useless model, larger ones can seldom be ruled out
_BATCH = 1 << 16


def highest_best(curve: Sweep, merit: Merit, ceiling: Ceiling | None = None) -> tuple[float | np.floating, float]:
    """The highest threshold with the greatest merit, inf for "flag nothing", and that merit."""
    ceiling = ceiling or (lambda lower, upper: merit(upper.with_positives_of(lower)))
    leaders = [_leaders(curve, merit, batch) for batch in _contenders(curve, merit, ceiling)]
    thresholds, merits = map(np.concatenate, zip(*leaders, strict=True))
    return thresholds[merits >= merits.max() - NOISE].max(), float(merits.max())


def _leaders(curve: Sweep, merit: Merit, thresholds: Array) -> tuple[Array, Floats]:
    merits = merit(curve.counts(thresholds))
    leading = merits >= merits.max() - NOISE
    leading[: len(merits) - 1 - merits[::-1].argmax()] = False  # a higher one is at least as good
    return thresholds[leading], merits[leading]


def _contenders(curve: Sweep, merit: Merit, ceiling: Ceiling) -> Iterator[Array]:
    """Ascending batches of thresholds, one of which is the best.

    Any other threshold makes the same catches as the next positive's score up, with more false alarms. The top score
    is there for MCC, which has no value when nothing is flagged.
    """
    scores = curve.positives.scores
    step = min(len(scores) // _BLOCKS + 1, _LARGEST_BLOCK)
    edges = np.concatenate([scores[::step], scores[-1:]])
    yield np.append(edges, np.array([curve.span[1], math.inf], dtype=scores.dtype))
    if step == 1:
        return
    blocks = _promising_blocks(curve, merit, ceiling, edges)
    together = _BATCH // step + 1
    for start in range(0, len(blocks), together):
        yield np.concatenate([scores[block * step : (block + 1) * step] for block in blocks[start : start + together]])


def ends_of_blocks(at_edges: Counts) -> tuple[Counts, Counts]:
    return at_edges.mapped(lambda cells: cells[:-1]), at_edges.mapped(lambda cells: cells[1:])


def _promising_blocks(curve: Sweep, merit: Merit, ceiling: Ceiling, edges: Array) -> Array:
    """Nothing between two edges beats the lower one's catches with the upper one's false alarms."""
    at = curve.counts(edges)
    merits, most = merit(at), ceiling(*ends_of_blocks(at))
    most[at.tn[1:] + at.fn[:-1] == 0] = math.inf  # MCC has no value here, but has one inside the block
    best_above = np.maximum.accumulate(merits[::-1])[::-1][1:]
    return np.flatnonzero((most >= merits.max() - 2 * NOISE) & (most > best_above) & (edges[:-1] < edges[1:]))
