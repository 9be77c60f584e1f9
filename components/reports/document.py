"""One HTML file in which the sliders are still live. It holds counts, and no row, id or other column."""

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.labels import with_all_labels
from cutline.topics.classes.view import all_classes
from cutline.topics.groups import report as groups
from cutline.topics.labels.view import all_labels
from cutline.topics.reporting import TOPICS
from cutline.topics.threshold.slider import heading, threshold_track
from cutline.topics.threshold.view import threshold_sections
from cutline.topics.weak_spots import report as segments

from ..live.panel import Panel, Section, encode
from ..live.script import bundle, plotly_path
from ..markup import render, stylesheet
from ..wording import in_its_words
from .provenance import data_words, title_of
from .record import record, record_opening
from .summary import left_out, rows_in_view, size

_MOST_PANEL_BYTES = 2_000_000
_AS_SAVED = Markup('<div class="cl-card"><p class="cl-muted">This stays as it was saved.</p>{}</div>')


@in_its_words
def html_report(analysis: Analysis, note: str = "") -> bytes:
    predictions = analysis.predictions
    panels = [] if analysis.positive is None else [_at_the_threshold(analysis)]
    if predictions.labels:
        panels.append(all_labels(with_all_labels(analysis)))
    elif len(predictions.classes) > 2:
        panels.append(all_classes(analysis))
        by_group = [*segments.sections(analysis), *groups.sections(analysis)] if analysis.positive is None else []
        panels += [Panel(by_group, None)] if by_group else []
    about = [
        *data_words(analysis),
        rows_in_view(analysis) or f"The results count {size(analysis)}.",
        *left_out(analysis),
    ]
    return _page(
        analysis,
        note=note,
        about=" ".join(filter(None, about)),
        panels=[_embedded(panel, analysis) for panel in panels],
        plotly=_script(plotly_path().read_text(encoding="utf-8")),
        script=_script(bundle("offline.js")),
    )


@in_its_words
def record_page(analysis: Analysis) -> bytes:
    return _page(analysis, panels=[], body=record(analysis))


def _page(analysis: Analysis, **values: object) -> bytes:
    return render("document", title=title_of(analysis), css=Markup(stylesheet()), **values).encode()


def _at_the_threshold(analysis: Analysis) -> Panel:
    sections: list[Section] = threshold_sections(analysis)
    sections += [section for topic in TOPICS for section in topic.sections(analysis)]
    if analysis.has_threshold and analysis.goal:
        sections += [heading("Decision record"), Section(_AS_SAVED.format(record_opening(analysis)))]
    return Panel(sections, threshold_track(analysis))


def _embedded(panel: Panel, analysis: Analysis) -> Markup:
    payload, cursor = panel.within(_MOST_PANEL_BYTES, at_rest=True), encode(panel.cursor(analysis))
    text = (b'{"payload":%b,"cursor":%b}' % (payload, cursor)).decode()
    return Markup(text.replace("<", "\\u003c"))  # so that no name can close the script element


def _script(source: str) -> Markup:
    return Markup(source.replace("</script", "<\\/script").replace("<!--", "\\x3C!--"))
