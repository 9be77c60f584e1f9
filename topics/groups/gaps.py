"""The gaps among groups in words, for the record and the text report."""

import math
from typing import Any

from cutline.analysis.analysis import Analysis
from cutline.analysis.group_columns import is_by_part
from cutline.components.formatting import p_text, score_text
from cutline.metrics.registry import METRICS

from .rates import audit_of, tallies_in_force

GapSummary = dict[str, Any]


def gaps_in_force(analysis: Analysis) -> dict[str, GapSummary]:
    """As the JSON report has them."""
    audit, tallies, found = audit_of(analysis), tallies_in_force(analysis), {}
    for key in audit.keys:
        gap, values = tallies.gap(key), tallies.values(key)[:, 0]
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
    return found


def gap_words(key: str, gap: GapSummary) -> str:
    name = METRICS[key].name
    if gap["verdict"] == "too few":
        return f"{name}: fewer than two groups have enough cases to judge."
    low, high = map(score_text, gap["range"])
    ends = f"runs from {low} in “{gap['lowest']}” to {high} in “{gap['highest']}”"
    words = f"{name} {ends if gap['difference'] else f'is {low} in each group'}"
    if gap["groups_used"] < gap["groups"]:
        words += f", among the {gap['groups_used']:,} of {gap['groups']:,} groups with enough evidence"
    verdict = "the groups differ by more than chance" if gap["verdict"] == "real" else "that could be chance"
    return f"{words}; {verdict} ({p_text(gap['p_value'])})."


def gap_sentence(analysis: Analysis) -> str:
    """On the two kinds of mistake, or on accuracy among many classes; empty without groups."""
    if not analysis.group_columns or (is_by_part(analysis) and not analysis.settings.group):
        return ""
    gaps = list(gaps_in_force(analysis).items())[:2]
    return f"By {analysis.grouping.title}: " + " ".join(gap_words(key, gap) for key, gap in gaps)
