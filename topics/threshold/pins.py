"""The policies that were pinned, side by side."""

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import Breakdown
from cutline.analysis.results import results_by_name
from cutline.components.formatting import shown_outcomes
from cutline.components.live.captions import policy_text
from cutline.components.live.panel import Section
from cutline.components.markup import render
from cutline.components.render.blocks import Summary


def pins() -> Section:
    return Section(Markup('<div data-slot="pins"></div>'), slots=_table)


def _table(analysis: Analysis) -> dict[str, Markup]:
    settings = analysis.settings
    pinned = [(pin, analysis.outcomes_at(policy)) for pin, policy in analysis.pins]
    html = render(
        "pins",
        pins=[(pin, outcomes, shown_outcomes(outcomes.point)) for pin, outcomes in pinned],
        keys=dict.fromkeys([*settings.presented, *(["cost"] if settings.has_costs else [])]),
        has_band=any(outcomes.policy.has_band for _, outcomes in pinned),
        policy_text=policy_text,
    )
    return {"pins": html}


def pin_results(analysis: Analysis) -> list[Summary]:
    """As the JSON report has them."""
    each = Breakdown({str(place): analysis.outcomes_at(policy) for place, (_, policy) in enumerate(analysis.pins)})
    return [
        {"name": pin.name, "words": policy_text(policy, analysis.sign), "review_from": pin.review_from} | result
        for (pin, policy), result in zip(analysis.pins, results_by_name(each).values(), strict=True)
    ]
