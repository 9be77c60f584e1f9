"""What a picture was drawn from, so that it can be understood away from the page."""

import textwrap
from html import escape

from cutline.analysis.analysis import Analysis

from ..formatting import exact_text

_LINE = 80  # characters that fit across a picture


def caption(analysis: Analysis) -> list[str]:
    """Lines of Plotly's text. A long title is cut short; the model and the rows never are."""
    facts = [f"model {analysis.model.name}"] if analysis.model.name else []
    if analysis.positive is not None:
        facts.append(f"positive class “{analysis.names[1]}”")
    facts.append(analysis.rows_label)
    if analysis.settings.is_restated and analysis.positive is not None:
        facts.append("restated")
    title = textwrap.wrap(analysis.title or analysis.predictions.name, _LINE, max_lines=2, placeholder="…")
    return [escape(line, quote=False) for line in (*title, *textwrap.wrap(" · ".join(facts), _LINE))]


def handles(analysis: Analysis) -> list[str]:
    if not analysis.has_threshold:
        return []
    start = analysis.review_from
    band = "" if start is None else f", review from {exact_text(start)}"
    return [f"threshold {exact_text(analysis.threshold)}{band}"]
