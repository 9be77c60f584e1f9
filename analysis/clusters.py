"""The patients or customers behind the rows: how many, how many are flagged, and whether the model has met them."""

import numpy as np

from cutline.metrics.arrays import Floats, Mask, floats
from cutline.metrics.curves.ranked import Ranked
from cutline.predictions.conventions import CLUSTER_WORDS
from cutline.predictions.model import Clusters, Predictions
from cutline.predictions.names import words

from .memo import kept
from .outcomes import Outcomes, thresholds_of
from .policy import FLAG, Policy
from .population import Parts
from .two_class import TwoClass

_SPELLED_OUT = {"cust": "customer", "doc": "document", "mrn": "patient", "subj": "subject"}
_PLURALS = {"person": "people", "family": "families"}


def count_among(clusters: Clusters, chosen: Mask) -> int | None:
    """None where a warehouse has put them in buckets."""
    if clusters.is_bucketed:
        return None
    return clusters.count if chosen.all() else int(np.count_nonzero(np.bincount(clusters.codes[chosen])))


def cluster_words(column: str, count: int | None) -> str:
    """As in "400 patients", where the column's name says what they are."""
    said = (word.removesuffix("id") for word in words(column))
    noun = next((_SPELLED_OUT.get(word, word) for word in said if word in CLUSTER_WORDS), "cluster")
    plural = _PLURALS.get(noun, f"{noun}s")
    return f"many {plural}" if count is None else f"{count:,} {noun if count == 1 else plural}"


def flagged_clusters(outcomes: Outcomes) -> Floats:
    """Those with any row flagged, as in the data."""
    if not (isinstance(outcomes.at, Policy) and outcomes.at.group_cuts):
        return _highest_scores(outcomes.cases).at_least(thresholds_of(outcomes.at))
    clusters = outcomes.cases.predictions.clusters
    assert clusters is not None
    flagged = clusters.codes[outcomes.cases.rows][outcomes.actions == FLAG]
    return floats([np.count_nonzero(np.bincount(flagged))])


@kept
def _highest_scores(cases: TwoClass) -> Ranked:
    clusters, scores = cases.predictions.clusters, cases.values
    assert clusters is not None
    codes = clusters.codes[cases.rows]
    highest = np.full(codes.max() + 1, -np.inf, scores.dtype)
    np.maximum.at(highest, codes, scores)
    return Ranked(np.sort(highest[highest > -np.inf]))


def met_in_training(predictions: Predictions, reported: Parts) -> int:
    """How many clusters have rows both among the training rows and in the other parts reported on."""
    clusters, split = predictions.clusters, predictions.split
    if not (clusters and split and split.training) or clusters.is_bucketed:
        return 0

    def occur_in(parts: set[str]) -> Mask:
        is_wanted = np.array([name in parts for name in split.parts.names])
        return np.bincount(clusters.codes, is_wanted[split.parts.codes]) > 0

    training = set(split.training)
    return int(np.count_nonzero(occur_in(training) & occur_in(set(reported) - training)))
