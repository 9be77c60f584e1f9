"""Results by period."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.components.formatting import counted, percent_text
from cutline.components.render.blocks import Block, Column, Figure, Kind, Summary, Verdict
from cutline.components.render.tables import metric_name, names, results_table
from cutline.metrics.over_time.trend import WATCHED

_FIELDS: dict[str, tuple[str, Kind]] = {
    "cases": ("Cases seen", "cases"),
    "unlabelled": ("No truth yet", "cases"),
    "psi": ("PSI", "score"),
}


def blocks(report: Summary) -> Iterator[Block]:
    if not (trend := report.get("trend")):
        return
    periods = report["periods"]
    yield Verdict([trend["words"]], _headline(trend, len(periods)))
    changed = [change["metric"] for change in trend["changes"] if change["metric"] in WATCHED]
    yield Figure(f"trend_{changed[0] if changed else 'recall'}", "trend")
    index = names("period", trend["period"].capitalize(), periods)
    shown = ["cases", "unlabelled", *WATCHED, "psi"]
    table = results_table("periods", "Periods", index, periods.values(), shown, _FIELDS)
    # Programs read this interval as one column too.
    both_ends = [period["flagged_share_interval"] for period in periods.values()]
    paired = Column("flagged_share_interval", "", "text", both_ends)
    yield replace(table, columns=[*table.columns, paired])


def _headline(trend: Summary, periods: int) -> str:
    span = counted(periods, trend["period"])
    if not trend["changes"]:
        return f"The results are steady over {span}" if trend["verdict"] == "steady" else ""
    change = trend["changes"][0]
    when = (
        f"in {change['first']}" if change["first"] == change["last"] else f"from {change['first']} to {change['last']}"
    )
    if change["score"] is not None:
        return f"The scores shifted {when}"
    way = "rose" if change["within"] > change["elsewhere"] else "fell"
    within, elsewhere = percent_text(change["within"]), percent_text(change["elsewhere"])
    then = "before" if change["lasts"] else "at other times"
    return f"{metric_name(change['metric'])} {way} to {within} {when}, against {elsewhere} {then}"
