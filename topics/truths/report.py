"""The rows with no truth, and the truths still needed."""

import math

from cutline.analysis.analysis import Analysis
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.metrics.point import whole_if_possible

from .estimates import basis, blank_rows, needed, next_to_label, share_among
from .words import WEIGHTED, basis_words


def numbers(analysis: Analysis) -> Summary:
    if analysis.positive is None:
        is_weighted = analysis.settings.labelled_by == "score" and analysis.dataset.labelling
        return {"notes": [WEIGHTED]} if is_weighted else {}
    found: Summary = {}
    if analysis.settings.margin is not None:
        found |= {"margin": analysis.settings.margin, "labels_needed": needed(analysis)}
    if blank := blank_rows(analysis):
        known, share = basis(analysis, blank), share_among(analysis, blank, analysis.outcomes)
        flagged = analysis.outcomes.as_observed.on(blank).number("flagged_share") * known["rows"]
        found["unlabelled"] = known | {
            "flagged": whole_if_possible(round(flagged, 6)),
            "prevalence": share.value.item(),
            "interval": None if math.isnan(share.value.item()) else (share.low.item(), share.high.item()),
        }
        found["notes"] = list(filter(None, [basis_words(known, analysis.names[1])]))
        if "margin" in found or "unseen" in known:
            found["label_next"] = blank.predictions.lines[next_to_label(analysis)]
    return found


def sections(analysis: Analysis) -> list[Section]:
    """Its card is among the threshold's own sections."""
    return []
