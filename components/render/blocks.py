"""Pieces of the text report that several topics use."""

import math
from typing import Any

from cutline.metrics.registry import ALL_METRICS, CURVE_METRICS

from ..formatting import amount_text, text_by_key
from .terminal import table

Summary = dict[str, Any]
_DESCRIBED = ALL_METRICS | CURVE_METRICS


def main_metrics(report: Summary) -> list[str]:
    if report["positive"] is None:
        return ["accuracy", "macro_f1", "mcc"]
    return ["recall", "precision", "fpr", "flagged_share"]


def metric_name(key: str) -> str:
    return _DESCRIBED[key].name if key in _DESCRIBED else key.replace("_", " ").capitalize().replace("f1", "F1")


def metric_text(value: float | None, key: str) -> str:
    return amount_text(value or 0) if key == "support" else text_by_key(math.nan if value is None else value, key)


def by_name(heading: str, entries: Summary, keys: list[str]) -> list[str]:
    rows = [[name, *(metric_text(scores[key], key) for key in keys)] for name, scores in entries.items()]
    return table([[heading, *map(metric_name, keys)], *rows]) if rows else []
