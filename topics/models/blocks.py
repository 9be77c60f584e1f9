"""Several models side by side."""

from collections.abc import Iterator

from cutline.components.formatting import counted
from cutline.components.render.blocks import Block, Note, Summary, Verdict
from cutline.components.render.tables import main_metrics, names, results_table

_HEADLINES = {
    "better": "{ahead} is better than {behind}",
    "unsure": "{ahead} is ahead of {behind}, but that could be chance",
    "untested": "{ahead} is ahead of {behind}, though that is not tested",
    "trade_off": "Whether {ahead} or {behind} is better depends on what each mistake costs",
    "same": "{ahead} and {behind} are level",
    "unmatched": "{ahead} and {behind} cannot be matched at this threshold",
}


def blocks(report: Summary) -> Iterator[Block]:
    if not (models := report.get("models")):
        return
    compared = report["comparison"]
    shown = ["threshold", "review_from", *main_metrics(report)]
    shown += [] if report["positive"] is None else ["roc_auc", "average_precision"]
    shown += ["cost"] if compared and (report.get("decision") or {}).get("goal") == "cost" else []
    yield Verdict(compared["verdicts"] if compared else [], _headline(report))
    yield results_table("models", "Models", names("model", "Model", models), models.values(), shown)
    if compared and 0 < compared["rows"] < report["rows"]:
        yield Note([f"The table and the tests use the {counted(compared['rows'], 'row')} that all of them scored."])


def _headline(report: Summary) -> str:
    compared = report["comparison"]
    if not (compared and (lead := compared["lead"])):
        return f"{counted(len(report['models']), 'model')}, side by side"
    first, second = compared["models"]
    ahead, behind = (second, first) if lead["ahead"] == second else (first, second)
    return _HEADLINES[lead["verdict"]].format(ahead=ahead, behind=behind)
