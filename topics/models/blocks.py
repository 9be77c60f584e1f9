"""Several models side by side."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from cutline.components.render.blocks import Block, Column, Kind, Note, Summary, Table, Verdict
from cutline.components.render.tables import main_metrics, metric_name, names, results_table

from .words import STANDINGS


def blocks(report: Summary) -> Iterator[Block]:
    if not (models := report.get("models")):
        return
    compared = report["comparison"]
    shown = ["threshold", "review_from", *main_metrics(report)]
    shown += [] if report["positive"] is None else ["roc_auc", "average_precision"]
    shown += ["cost"] if compared and (report.get("decision") or {}).get("goal") == "cost" else []
    ranking, by = report["ranking"], report["ranked_by"]
    called = {place["model"]: place["name"] for place in ranking}
    yield Verdict([by["words"]], by["words"].removesuffix("."))
    yield _ranking(ranking, by["metric"])
    yield Note([*by["notes"], *(compared["verdicts"] if compared else [])])
    index = replace(names("model", "Model", models), texts=[called.get(model, model) for model in models])
    yield results_table("models", "Models", index, models.values(), shown)


def _ranking(places: list[Summary], key: str) -> Table:
    def each(field: str) -> list[Any]:
        return [place[field] for place in places]

    kind: Kind = "money" if key == "cost" else "score"
    standings = [STANDINGS[verdict] for verdict in each("verdict")]
    columns = [
        Column("value", metric_name(key), kind, each("value")),
        Column("interval", "95% interval", "interval", each("interval"), kinds=[kind] * len(places)),
        Column("verdict", "Against the best", "text", each("verdict"), texts=standings),
    ]
    return Table("ranking", "Ranking", columns, Column("model", "Model", "text", each("model"), texts=each("name")))
