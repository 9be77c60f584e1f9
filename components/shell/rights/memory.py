"""The datasets in memory: one copy of each however many people view it, and only the latest few."""

import gc
from collections.abc import Callable
from threading import Condition

from cachetools import LRUCache, cached

from cutline.analysis.dataset import Dataset
from cutline.predictions.model import Predictions

BUDGET_BYTES = 2 * 10**9
MOST_DATASETS = 12
_BYTES_PER_VALUE = 24  # the value itself, its sorted copy, and working room


def _size(dataset: Dataset) -> float:
    predictions = dataset.predictions
    columns = 1 + sum(len(model.class_scores) or 1 for model in predictions.models)
    rows = predictions.rows + (predictions.unlabelled.rows if predictions.unlabelled else 0)
    size = rows * columns * (len(predictions.labels) or 1) * _BYTES_PER_VALUE + predictions.table.held_bytes
    # A giant still fits, and leaves room for the examples.
    return min(max(size, BUDGET_BYTES / MOST_DATASETS), BUDGET_BYTES * 0.75)


class _Datasets(LRUCache[str, Dataset]):
    def __setitem__(self, key: str, dataset: Dataset) -> None:
        expected = len(self) + (key not in self)
        super().__setitem__(key, dataset)
        if len(self) < expected:
            gc.collect()  # an evicted dataset and its cached panels refer to each other


_datasets = _Datasets(BUDGET_BYTES, getsizeof=_size)
_changing = Condition()


def dataset_for(key: str, load: Callable[[], Predictions]) -> Dataset:
    dataset = _loaded(key, load)
    with _changing:
        if key in _datasets:
            _datasets[key] = dataset  # weighed again, as it grows with each column that is read
    return dataset


@cached(_datasets, key=lambda key, _: key, condition=_changing)
def _loaded(_key: str, load: Callable[[], Predictions]) -> Dataset:
    return Dataset(load())


def forget(stored: str) -> None:
    """A stored dataset, and each view of it with fewer columns, whose key starts with its id."""
    with _changing:
        for key in [key for key in _datasets if key.startswith(stored)]:
            del _datasets[key]
    gc.collect()
