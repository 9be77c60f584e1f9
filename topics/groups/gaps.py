"""The gaps among groups in words, for the record and the text report."""

import math
from collections.abc import Callable
from typing import Any

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import p_text, score_text
from cutline.metrics.registry import METRICS

from .rates import IN_A_REPORT, audit_of, tallies_in_force

GapSummary = dict[str, Any]


def gaps_in_force(analysis: Analysis, reference: int | None = None) -> dict[str, GapSummary]:
    """As the JSON report has them: among all groups, or between the reference and the one that differs most surely."""
    audit, tallies, found = audit_of(analysis, IN_A_REPORT), tallies_in_force(analysis), {}
    for key in audit.keys:
        gap, values = tallies.gap(key, reference), tallies.values(key)[:, 0]
        has_ends = not math.isnan(gap.difference[0])
        ends = [int(gap.lowest[0]), int(gap.highest[0])]
        verdict = "real" if gap.is_real[0] else "could be chance"
        found[key] = {
            "lowest": audit.names[ends[0]] if has_ends else None,
            "highest": audit.names[ends[1]] if has_ends else None,
            "range": values[ends].tolist() if has_ends else None,
            "difference": float(gap.difference[0]),
            "ratio": float(gap.ratio[0]),
            "p_value": float(gap.p_value[0]),
            "verdict": verdict if has_ends else "too few",
            "groups_used": int(gap.groups_used[0]),
            "groups": len(audit.names),
        }
        if reference is not None and has_ends:
            other = ends[ends[0] == reference]
            value, low, high = (float(each[other, 0]) for each in tallies.ratios(key, reference))
            found[key] |= {"reference": audit.names[reference], "ratio": value, "ratio_low": low, "ratio_high": high}
    return found


def gap_words(key: str, gap: GapSummary) -> str:
    name = METRICS[key].name
    if gap["verdict"] == "too few":
        return f"{name}: fewer than two groups have enough cases to judge."
    low, high = map(score_text, gap["range"])
    ends = f"runs from {low} in “{gap['lowest']}” to {high} in “{gap['highest']}”"
    words = f"{name} {ends if gap['difference'] else f'is {low} in each group'}"
    if gap.get("reference") is not None and gap["difference"]:
        words = f"{name} is {against_reference(gap, score_text)}{_ratio_words(gap)}"
    if gap["groups_used"] < gap["groups"]:
        words += f", among the {gap['groups_used']:,} of {gap['groups']:,} groups with enough evidence"
    verdict = "the groups differ by more than chance" if gap["verdict"] == "real" else "that could be chance"
    return f"{words}; {verdict} ({p_text(gap['p_value'])})."


def against_reference(gap: GapSummary, written: Callable[[float], str]) -> str:
    ends = [f"{written(value)} in “{gap[end]}”" for value, end in zip(gap["range"], ("lowest", "highest"), strict=True)]
    return " against ".join(reversed(ends) if gap["lowest"] == gap["reference"] else ends)


def _ratio_words(gap: GapSummary) -> str:
    value, low, high = (gap[key] for key in ("ratio", "ratio_low", "ratio_high"))
    if value is None or math.isnan(value):
        return ""
    return f", a ratio of {score_text(value)} ({score_text(low)} to {score_text(high)})"
