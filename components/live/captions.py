"""What a picture was drawn from, so that it can be understood away from the page."""

import textwrap
from html import escape
from typing import TypedDict

from cutline.analysis.analysis import Analysis
from cutline.analysis.grouping import CROSS
from cutline.analysis.policy import Policy

from ..formatting import threshold_text

_LINE = 80  # characters that fit across a picture


class Caption(TypedDict):
    """Lines of Plotly's text."""

    source: list[str]  # the data's name, which a picture for a paper may leave out
    facts: list[str]


def caption(analysis: Analysis) -> Caption:
    """A long title is cut short; the model and the rows never are."""
    facts = [f"model {analysis.name_of(analysis.model.name)}"] if analysis.model.name else []
    if analysis.positive is not None:
        facts.append(f"positive class “{analysis.names[1]}”")
    facts.append(analysis.rows_label)
    if analysis.settings.is_restated and analysis.positive is not None:
        facts.append("restated")
    title = textwrap.wrap(analysis.title or analysis.predictions.name, _LINE, max_lines=2, placeholder="…")
    return {"source": _escaped(title), "facts": _escaped(textwrap.wrap(" · ".join(facts), _LINE))}


def _escaped(lines: list[str]) -> list[str]:
    return [escape(line, quote=False) for line in lines]


def handles(analysis: Analysis) -> list[str]:
    return [escape(policy_text(analysis.policy, analysis.sign), quote=False)] if analysis.has_threshold else []


def policy_text(policy: Policy, sign: int) -> str:
    """As in "threshold 0.7, review from 0.2"."""
    if policy.group_cuts:
        return f"a threshold for each {CROSS.join(policy.group_columns)}{', with reviews' if policy.has_band else ''}"
    threshold, review_from = policy.cut
    band = "" if review_from is None else f", review from {threshold_text(review_from, sign)}"
    return f"threshold {threshold_text(threshold, sign)}{band}"
