"""Rows that belong together: those that share a patient's, a customer's or a document's id."""

from dataclasses import replace

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array

from ..errors import quoted
from ..formats.numbers import says_no_value
from ..join.ids import id_text
from ..labels import spellings
from ..model import Clusters, Predictions
from ..plan import Plan
from .rows import Rows

_FEWEST = 15  # with fewer values, a column names groups
_LEAST_REPEATED = 0.02  # of the rows; fewer are slips
_SAMPLED = 200_000


def clusters_of(rows: Rows) -> Clusters | None:
    """A recognised id that turns out not to repeat leaves the plan."""
    plan = rows.plan
    if not plan.name_of("cluster"):
        return None
    ids = rows.cells(plan.request("cluster"))
    if ids.dtype.is_nested():
        raise InputError(f"{quoted(ids.name)} holds lists, so it cannot say which rows belong together.")
    if plan.is_chosen("cluster"):
        clusters = Clusters(ids.name, _codes(ids), is_bucketed=_are_buckets(ids))
        if clusters.count < 2:
            raise InputError(f"{quoted(ids.name)} is the same in every row. It takes several clusters to judge chance.")
        return clusters
    if _are_buckets(ids):
        return Clusters(ids.name, _codes(ids), is_bucketed=True)
    if _may_repeat(ids) and _repeats(clusters := Clusters(ids.name, _codes(ids))):
        return clusters
    plan.roles["cluster"] = ()
    return None


def without_lone_clusters(predictions: Predictions, plan: Plan) -> Predictions:
    """A long file's id repeats only until the rows of its models are put together."""
    clusters = predictions.clusters
    if clusters is None or plan.is_chosen("cluster") or clusters.is_bucketed or _repeats(clusters):
        return predictions
    plan.roles["cluster"] = ()
    return replace(predictions, clusters=None)


def _are_buckets(ids: pl.Series) -> bool:
    """As the warehouse's query writes them."""
    first = ids.drop_nulls().head(100)
    is_text = isinstance(ids.dtype, pl.String | pl.Categorical) and not first.is_empty()
    return is_text and first.cast(pl.String).str.contains(r"^bucket \d+$").all()


def _may_repeat(ids: pl.Series) -> bool:
    """A quick look at a long column. If 2% of 100 million rows repeat, the sample has eight pairs on average."""
    sample = ids.sample(_SAMPLED, seed=0) if len(ids) > _SAMPLED else ids
    return sample.n_unique() < len(sample)


def _repeats(clusters: Clusters) -> bool:
    return _FEWEST <= clusters.count <= (1 - _LEAST_REPEATED) * len(clusters.codes)


def _codes(ids: pl.Series) -> Array:
    numbers = ids.cast(pl.Int64, strict=False) if ids.dtype == pl.String or ids.dtype.is_numeric() else None
    is_whole = numbers is not None and numbers.count() and numbers.cast(ids.dtype).equals(ids)  # 007 is not 7
    codes = _ranks_of_numbers(numbers) if numbers is not None and is_whole else _ranks_of_texts(ids)
    blank = np.flatnonzero(codes < 0)
    codes[blank] = codes.max() + 1 + np.arange(len(blank))
    return codes


def _ranks_of_numbers(ids: pl.Series) -> Array:
    """From 0, and -1 for a blank. Ids that lie close together need no sorting."""
    lowest, highest = (int(str(end)) for end in (ids.min(), ids.max()))
    if highest - lowest > 4 * len(ids):
        return ids.rank("dense").fill_null(0).to_numpy().astype(np.int32) - 1
    places = (ids - lowest + 1).fill_null(0).to_numpy()
    occurs = np.zeros(highest - lowest + 2, bool)
    occurs[places] = True
    occurs[0] = False
    return np.asarray((np.cumsum(occurs, dtype=np.int32) - 1)[places])


def _ranks_of_texts(ids: pl.Series) -> Array:
    """Likewise. Only the distinct ids are tidied and sorted."""
    spelled = spellings(ids)
    texts = id_text(pl.Series(spelled.texts, dtype=pl.String))
    occurs = np.bincount(spelled.codes, minlength=len(texts)) > 0
    ranks = texts.set(says_no_value(texts) | pl.Series(~occurs), None).rank("dense").fill_null(0)
    return (ranks.to_numpy().astype(np.int32) - 1)[spelled.codes]
