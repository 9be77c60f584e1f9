"""A decision that was made on other data: then beside now."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.components.render.blocks import Block, Note, Summary, Verdict
from cutline.components.render.tables import metric_kind, metric_names, results_table

_HEADLINES = {
    "changed": "The results have changed since the decision of {}",
    "steady": "No change beyond chance shows since the decision of {}",
    "untested": "The decision of {}, then and now",
}


def blocks(report: Summary) -> Iterator[Block]:
    if not (check := report.get("check")):
        return
    then, shifts = check["then"], check["metrics"]
    opening = f"The decision of {then['date']} (made on “{then['name']}”) is applied unchanged."
    goal = check["goal"]["verdicts"]
    headline = goal[0].removesuffix(".") if goal else _HEADLINES[check["verdict"]].format(then["date"])
    yield Verdict([*goal, opening, *check["verdicts"], *filter(None, [check["advice"]])], headline)
    yield Note([check["basis"]])
    table = results_table("check", "Then and now", metric_names(shifts), shifts.values(), ["then", "now"])
    kinds = [metric_kind(key) for key in shifts]
    columns = [replace(each, kinds=kinds) if each.key in ("then", "now") else each for each in table.columns]
    yield replace(table, columns=columns)
