"""The result for each group, and the gaps among them."""

import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.group_columns import is_by_part, reference_among
from cutline.analysis.results import defined, results_by_name
from cutline.components.live.panel import Section
from cutline.components.render.blocks import Summary
from cutline.metrics.classes import confusion
from cutline.metrics.point import whole_if_possible
from cutline.metrics.slices.groups import filled_cells
from cutline.topics.threshold.slider import heading

from .gaps import gaps_in_force
from .own_thresholds import CAUTION, own_thresholds, trade
from .rates import IN_A_REPORT, ManyClassAudit, audit_of, tallies_in_force
from .view import by_group, other_groups

MOST_MATRIX_CELLS = 250_000  # in all the groups' matrices together


def numbers(analysis: Analysis) -> Summary:
    if not analysis.group_columns:
        return {"groups": {}, "group_column": None, "gaps": {}}
    audit = audit_of(analysis, IN_A_REPORT)
    if isinstance(audit, ManyClassAudit):
        groups = _many_classes(audit)
    else:
        groups = results_by_name(audit.each(analysis.policy), audit.keys, with_review=analysis.has_reviews)
    found: Summary = {"groups": groups, "group_column": analysis.grouping.title, "gaps": gaps_in_force(analysis)}
    notes = ["The groups cover every part of the split, not only the one reported on."] if is_by_part(analysis) else []

    if (reference := reference_among(analysis, audit.names)) is not None:
        tallies = tallies_in_force(analysis)
        ratios = {key: np.hstack(tallies.ratios(key, reference)).tolist() for key in audit.keys}
        for place, group in enumerate(groups.values()):
            group["ratios"] = {key: each[place][0] for key, each in ratios.items()}
            group["ratio_intervals"] = defined({key: each[place][1:] for key, each in ratios.items()})
        found |= {"reference": audit.names[reference], "reference_gaps": gaps_in_force(analysis, reference)}
    return found | _per_group(analysis, notes)


def _per_group(analysis: Analysis, notes: list[str]) -> Summary:
    if analysis.positive is None or not analysis.set_by_group:
        return {"notes": notes}
    found = trade(analysis)
    if unmet := len(found["unmet"]):
        notes = [*notes, f"The goal is not met in {unmet:,} of the groups."]
    return {"per_group": found, "notes": [*notes, CAUTION]}


def _many_classes(audit: ManyClassAudit) -> Summary:
    """Past a limit, each matrix is given by its filled cells, so that the report grows with the rows alone."""
    classes, groups = len(audit.judged.predictions.classes), {}
    for name, (truth, predicted, weights), scores in zip(audit.names, audit.calls(), audit.scores, strict=True):
        group: Summary = {"rows": len(truth), "matrix": None, "scores": scores}
        groups[name] = group
        if len(audit.names) * classes**2 <= MOST_MATRIX_CELLS:
            group["matrix"] = confusion(truth, predicted, classes, weights)
        else:
            group["cells"] = [(*cell, whole_if_possible(n)) for *cell, n in filled_cells(truth, predicted, weights)]
    return groups


def sections(analysis: Analysis) -> list[Section]:
    if not analysis.group_columns:
        return []
    return [heading("Groups"), own_thresholds(analysis), by_group(analysis, turns_pages=False), other_groups(analysis)]
