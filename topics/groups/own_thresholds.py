"""What a threshold for each group gains and costs against one for all."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.grouping import best_by_group, per_group_obstacle, policy_of, policy_point
from cutline.components.formatting import amount_text
from cutline.components.live.panel import Section
from cutline.components.markup import render

from .gaps import gaps_in_force
from .order import page_of
from .rates import audit_of, tallies_in_force

CAUTION = "Treating groups differently may be unlawful, as in credit, hiring and housing. Take legal advice first."
_MOST_NAMED = 20


def with_one_threshold(analysis: Analysis) -> Analysis:
    """The same goal, met on all groups together. A decision from other data has that threshold already."""
    best = analysis.decided.policy.threshold if analysis.decided else analysis.best.threshold
    threshold = analysis.threshold if best is None else best
    return replace(analysis, settings=replace(analysis.settings, per_group=False, threshold=threshold))


def trade(analysis: Analysis) -> dict[str, Any]:
    """As the JSON report has it."""
    one, bests = with_one_threshold(analysis), best_by_group(analysis)
    own, common = policy_point(analysis), one.point
    lack = "The decision does not name it." if analysis.decided else f"It has no {analysis.chosen_on.scope}."
    return {
        "thresholds": policy_of(analysis).by_group,
        "unmet": {name: lack for name in audit_of(analysis).names if name not in bests}
        | {name: best.shortfall for name, best in bests.items() if best.shortfall},
        "more_misses": own.fn - common.fn,
        "more_false_alarms": own.fp - common.fp,
        "is_held_out": bool(analysis.decided) or analysis.chosen_on is not analysis,
        "one_threshold": {
            "threshold": one.threshold,
            "matrix": common.matrix,
            "scores": common.scores,
            "gaps": gaps_in_force(one),
        },
    }


def trade_words(found: dict[str, Any]) -> str:
    misses = _change(found["more_misses"], "miss", "misses")
    false_alarms = _change(found["more_false_alarms"], "false alarm", "false alarms")
    return f"Against one threshold for all, a threshold for each group gives {misses} and {false_alarms}."


def _change(more: float, one: str, many: str) -> str:
    if not more:
        return f"as many {many}"
    return f"{amount_text(abs(more))} {'more' if more > 0 else 'fewer'} {one if abs(more) == 1 else many}"


def own_thresholds(analysis: Analysis) -> Section:
    if not best_by_group(analysis):
        return Section(Markup())

    def slots(resting: Analysis) -> dict[str, Markup]:
        if obstacle := per_group_obstacle(resting):  # a review band, which the panel is not rebuilt for
            return {"per-group": Markup('<p class="cl-notice">{}</p>').format(obstacle)}
        found, groups, tallies = trade(resting), audit_of(resting), tallies_in_force(resting)
        html = render(
            "per_group",
            trade=found,
            words=trade_words(found),
            own=policy_point(resting),
            gaps=gaps_in_force(resting),
            keys=[*groups.keys, *(["cost"] if resting.settings.has_costs else [])],
            names=groups.names,
            shown=page_of(resting).shown,
            thresholds=policy_of(resting).thresholds(groups.names),
            values={key: tallies.values(key)[:, 0] for key in groups.keys},
            unmet=list(found["unmet"].items())[:_MOST_NAMED],
            chosen_on="data of the decision" if resting.decided else resting.chosen_on.scope,
            is_restated=resting.settings.is_restated,
            caution=CAUTION,
        )
        return {"per-group": html}

    return Section(Markup('<div data-slot="per-group"></div>'), slots=slots)
