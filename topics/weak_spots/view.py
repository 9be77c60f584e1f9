"""Weak spots, as sentences that open their rows."""

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.spare_columns import PAST_LIMIT, is_slow_to_survey, spare_columns
from cutline.components.formatting import percent_text
from cutline.components.live.panel import Section
from cutline.components.markup import render

from .search import Finding, found_in, unpacked_spots, weak_spots

KIND_WORDS = {"misses": "misses", "false_alarms": "false alarms", "errors": "errors"}
_CELLS = {"misses": "fn", "false_alarms": "fp", "errors": "mistakes"}


def opening(finding: Finding, names: tuple[str, str] | None) -> str:
    rate = percent_text(finding.rate)
    if names is None:
        return f"Wrong on {rate} of cases"
    return f"Misses {rate} of “{names[1]}”" if finding.kind == "misses" else f"Flags {rate} of “{names[0]}”"


def closing(finding: Finding) -> str:
    elsewhere, share = percent_text(finding.rate_elsewhere), percent_text(finding.share)
    return f"against {elsewhere} elsewhere. That is {share} of all {KIND_WORDS[finding.kind]}."


def spot_sentence(finding: Finding, names: tuple[str, str] | None) -> str:
    return f"{opening(finding, names)} where {finding.words}, {closing(finding)}"


def _card(**values: object) -> Markup:
    return render("segments", opening=opening, closing=closing, cells=_CELLS, **values)


def searched_card(analysis: Analysis, *, has_buttons: bool) -> Markup:
    columns = spare_columns(analysis)
    if not (columns.usable or columns.left_out):
        return Markup()
    reasons: dict[str, list[str]] = {}
    for name, reason in columns.left_out.items():
        reasons.setdefault(reason, []).append(name)
    return _card(
        sign=analysis.sign,
        shared=found_in(analysis),
        is_from_link=False,
        filters=[spot.where for spot in weak_spots(analysis)] if has_buttons else [],
        searched=[column.name for column in columns.usable],
        left_out=reasons if has_buttons else {},
        unsearched=len(reasons.get(PAST_LIMIT, ())),
    )


def shared_spots(text: str, sign: int = 1) -> Section | None:
    shared = unpacked_spots(text)
    return (
        Section(_card(sign=sign, shared=shared, is_from_link=True, filters=[], searched=[], left_out={}, unsearched=0))
        if shared
        else None
    )


def searched_spots(analysis: Analysis) -> Section:
    """Searched anew wherever the slider rests. In a large file they follow the page, into room kept for them."""

    def slots(resting: Analysis) -> dict[str, Markup]:
        return {"weak-spots": searched_card(resting, has_buttons=True)}

    if is_slow_to_survey(analysis.predictions):
        return Section(render("awaited_spots"), late=slots)
    return Section(Markup('<div data-slot="weak-spots"></div>'), slots=slots)
