"""What a threshold for each group gains and costs against one for all."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import cases_text
from cutline.components.live.panel import Section
from cutline.components.markup import render
from cutline.metrics.point import whole_if_possible

from .gaps import gaps_in_force
from .order import page_of
from .rates import audit_of

CAUTION = "Treating groups differently may be unlawful, as in credit, hiring and housing. Take legal advice first."
_MOST_NAMED = 20


def with_one_threshold(analysis: Analysis) -> Analysis:
    """The same goal, met on all groups together. A decision from other data has that threshold already."""
    one = replace(analysis, settings=replace(analysis.settings, per_group=False))
    cut = one.cut if analysis.decided or one.best_policy is None else one.best_policy.cut
    return replace(one, settings=replace(one.settings, threshold=cut.flag_from, review_from=cut.review_from))


def trade(analysis: Analysis) -> dict[str, Any]:
    """As the JSON report has it."""
    one, bests = with_one_threshold(analysis), analysis.set_by_group
    own, common = analysis.outcomes, one.outcomes
    is_given = analysis.decided or analysis.settings.held
    lack = "No threshold was set for it." if is_given else f"It has no {analysis.chosen_on.scope}."
    return {
        "thresholds": {name: cut.flag_from for name, cut in analysis.policy.group_cuts},
        "unmet": {name: lack for name in audit_of(analysis).names if name not in bests}
        | {name: best.shortfall for name, best in bests.items() if best.shortfall},
        "more_misses": whole_if_possible(own.number("missed") - common.number("missed")),
        "more_false_alarms": own.point.fp - common.point.fp,
        "is_held_out": bool(analysis.decided) or analysis.chosen_on is not analysis,
        "one_threshold": {
            "threshold": one.cut.flag_from,
            "matrix": common.point.matrix,
            "scores": common.point.scores,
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
    return f"{cases_text(abs(more))} {'more' if more > 0 else 'fewer'} {one if round(abs(more)) == 1 else many}"


def own_thresholds(analysis: Analysis) -> Section:
    if analysis.positive is None or not analysis.set_by_group:
        return Section(Markup())
    return Section(Markup('<div data-slot="per-group"></div>'), slots=lambda resting: {"per-group": _card(resting)})


def _card(analysis: Analysis) -> Markup:
    found, one, groups = trade(analysis), with_one_threshold(analysis), audit_of(analysis)
    return render(
        "per_group",
        trade=found,
        sign=analysis.sign,
        words=trade_words(found),
        sides=[(one.outcomes, found["one_threshold"]["gaps"]), (analysis.outcomes, gaps_in_force(analysis))],
        keys=[*groups.keys, *(["cost"] if analysis.settings.has_costs else [])],
        cuts={groups.names[index]: analysis.policy.cut_for(groups.names[index]) for index in page_of(analysis).shown},
        has_band=analysis.policy.has_band,
        unmet=list(found["unmet"].items())[:_MOST_NAMED],
        chosen_on="data of the decision" if analysis.decided else analysis.chosen_on.scope,
        caution=CAUTION,
    )
