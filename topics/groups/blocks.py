"""The result for each group, and the gaps among them."""

from collections.abc import Iterator
from dataclasses import replace

from cutline.components.formatting import exact_text
from cutline.components.render.blocks import Block, Column, Kind, Summary, Table, Verdict
from cutline.components.render.cells import number_text
from cutline.components.render.tables import main_metrics, metric_name, metric_names, names, results_table

from .gaps import against_reference, gap_words
from .own_thresholds import trade_words

_OF_A_GAP: dict[str, tuple[str, Kind]] = {
    "groups_used": ("Groups used", "cases"),
    "groups": ("Groups", "cases"),
    "reference": ("Reference", "text"),
    "ratio_low": ("Ratio, from", "score"),
    "ratio_high": ("Ratio, to", "score"),
}


def blocks(report: Summary) -> Iterator[Block]:
    if not (groups := report["groups"]):
        return
    gaps, own = report.get("reference_gaps") or report["gaps"], report.get("per_group")
    index = names("group", report["group_column"], groups)
    keys = main_metrics(report) if report["positive"] is None else list(gaps)
    yield Verdict([gap_words(key, gap) for key, gap in gaps.items()], _headline(gaps, report["group_column"]))
    table = results_table(
        "groups", "Groups", index, groups.values(), ["rows", *(["threshold", "review_from"] if own else []), *keys]
    )
    yield _with_ends_kept(table, gaps)
    yield replace(results_table("gaps", "Gaps", metric_names(gaps), gaps.values(), fields=_OF_A_GAP), is_detail=True)
    if "reference" in report:
        yield _ratios(report, index)
    if own:
        others = f"Any other group has the threshold {exact_text(report['threshold'])}."
        yield Verdict([trade_words(own), others, *(f"{name}: {why}" for name, why in own["unmet"].items())])


def _with_ends_kept(table: Table, gaps: Summary) -> Table:
    """Where there is room for only some groups, those that the verdict names must be among them."""
    assert table.index is not None
    named = {gap[end] for gap in gaps.values() for end in ("lowest", "highest")}
    return replace(table, key_rows=[row for row, name in enumerate(table.index.values) if name in named])


def _headline(gaps: Summary, column: str) -> str:
    for key, gap in gaps.items():
        if gap["verdict"] == "real":
            low, high = (number_text(end, "share") for end in gap["range"])
            ends = f"from {low} in “{gap['lowest']}” to {high} in “{gap['highest']}”"
            if gap.get("reference") is not None:
                ends = against_reference(gap, lambda end: number_text(end, "share"))
            return f"{metric_name(key)} differs by {column}: {ends}"
    if any(gap["verdict"] == "could be chance" for gap in gaps.values()):
        return f"No difference by {column} is more than chance could explain"
    return f"The results by {column}"


def _ratios(report: Summary, index: Column) -> Table:
    groups, columns = report["groups"].values(), []
    for key in report["gaps"]:
        columns.append(Column(key, metric_name(key), "score", [group["ratios"][key] for group in groups]))
        intervals = [group["ratio_intervals"][key] for group in groups]
        columns.append(Column(f"{key}_interval", "95% interval", "interval", intervals))
    title = f"Ratio to {report['reference']}"
    return Table("ratios", title, columns, replace(index, heading=title))
