"""How often a model is called behind: `python -m tests.simulations.ranking`."""

import math

import numpy as np

from cutline.metrics import Stakes, sweep
from cutline.metrics.curves.matching import matching_thresholds
from cutline.metrics.curves.sweeps import with_buckets
from cutline.metrics.goals import best_threshold, parse_goal
from cutline.metrics.inference.sample import buckets_of
from cutline.metrics.models.head_to_head import SampledNoise, Standing, lead_when_matched
from cutline.metrics.models.ranking import at_cut, at_goal, of_area, ranking
from cutline.metrics.registry import METRICS
from tests.simulations.designs import Design
from tests.simulations.tables import print_shares

PLAIN, RARE = Design("2,000 rows, 20%", 2000, 0.2), Design("1,500 rows, 2%", 1500, 0.02)
UNEVEN = Design("30 uneven clusters", 900, 0.3, clusters=30, unevenness=0.8)
WEIGHTED = Design("log-normal weights", 2000, 0.2, weighting="log-normal")
_STAKES = Stakes()
MEASURES = {
    "ROC AUC": ("roc_auc", lambda curve: of_area(curve, "roc_auc")),
    "average precision": ("average_precision", lambda curve: of_area(curve, "average_precision")),
    "kappa at 1.5": ("kappa", lambda curve: at_cut(curve, 1.5, None, "kappa", _STAKES)),
    "best F1": ("f1", lambda curve: at_cut(curve, best_threshold(curve, parse_goal("f1")), None, "f1", _STAKES)),
    "at 90% recall": ("fpr", lambda curve: at_goal(curve, parse_goal("recall>=0.9"), "fpr", _STAKES)),
}


def swept_models(design, noises, random, *, is_paired=True):
    """Each sees the same signal through its own noise, which a cluster's rows share."""
    curves = []
    for noise in noises:
        if not (curves and is_paired):
            codes = design.codes(random)
            truth = design.noise(random, codes) < np.quantile(random.normal(size=10_000), design.prevalence)
            signal = design.noise(random, codes) + 2 * truth
            weights = np.exp(random.normal(size=design.rows)) if design.weighting else None
        scores = signal + noise * design.noise(random, codes)
        curve = sweep(truth, scores, weights=weights, clusters=codes)
        if curve.is_independent:
            curve = with_buckets(curve, truth, scores, None, buckets_of(None, design.rows))
        curves.append(curve)
    return curves


def called_behind(design, noises, runs, measures=MEASURES, **options):
    """The share of files in which some model is."""
    random, found = np.random.default_rng(1), dict.fromkeys(measures, 0)
    for _ in range(runs):
        curves = swept_models(design, noises, random, **options)
        for name in measures:
            key, measure = MEASURES[name]
            found[name] += any(place.verdict == "behind" for place in ranking(list(map(measure, curves)), key))
    return {name: count / runs for name, count in found.items()}


def called_better(design, noises, runs):
    """At equal recall, by the test for weighted or clustered rows."""
    random, found = np.random.default_rng(1), 0
    for _ in range(runs):
        first, second = swept_models(design, noises, random)
        (at,) = matching_thresholds(second, "recall", METRICS["recall"](first.counts([1.5])))
        both = Standing(first, 1.5), Standing(second, at)
        found += lead_when_matched(*both, "recall", SampledNoise.of(*both)).verdict == "better"
    return found / runs


if __name__ == "__main__":
    equal = {
        f"{models} models, {design.name}": called_behind(design, [0.6] * models, math.ceil(1000 / models) + 100)
        for design in (PLAIN, RARE, UNEVEN, WEIGHTED)
        for models in (2, 6, 20)
    }
    equal["2 models, different rows"] = called_behind(PLAIN, [0.6] * 2, 600, is_paired=False)
    print_shares("Equal models", equal)
    designs = (PLAIN, UNEVEN, WEIGHTED)
    print_shares(
        "One of six at 0.84, not 0.89", {each.name: called_behind(each, [0.6] * 5 + [1], 150) for each in designs}
    )
    pairs = {"equal": [0.6, 0.6], "0.84 against 0.89": [1, 0.6]}
    leads = {each.name: {name: called_better(each, pair, 500) for name, pair in pairs.items()} for each in designs[1:]}
    print_shares("Called better at equal recall", leads)
