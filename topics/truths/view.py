"""The card on the rows with no truth."""

import polars as pl
from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At
from cutline.analysis.unfair import ANSWERS
from cutline.components.formatting import percents
from cutline.components.live.panel import Columns, Section
from cutline.components.markup import render
from cutline.topics.rows.calls import own_cells, own_columns

from .estimates import basis, blank_rows, cases_in, needed, next_to_label, share_among
from .words import ESTIMATES, WEIGHTED, basis_words, is_worth_showing, needed_words

_MARGINS = (0.1, 0.05, 0.03, 0.02, 0.01)


def basis_notice(analysis: Analysis) -> str:
    """For every page with a slider; empty where the numbers are simply those of the rows with a truth."""
    blank = blank_rows(analysis) if analysis.settings.labelled_by in ("score", "class") else None
    if blank:
        return basis_words(basis(analysis, blank), analysis.names[1])
    # A link made under a filter holds the weights, but not the rows that they stand for.
    return f"{WEIGHTED} {ESTIMATES}" if WEIGHTED in analysis.predictions.notes else ""


def has_card(analysis: Analysis) -> bool:
    blank = None if analysis.positive is None else blank_rows(analysis)
    return blank is not None and is_worth_showing(basis(analysis, blank), analysis.cases)


def missing_truths(analysis: Analysis) -> list[Section]:
    blank = blank_rows(analysis)

    def slots(resting: Analysis) -> dict[str, Markup]:
        margin = resting.settings.margin
        words = needed_words(needed(resting), margin, cases_in(blank) if blank else 0) if margin else ""
        margins = sorted({*_MARGINS, margin or _MARGINS[0]}, reverse=True)
        return {"needed": render("truths_needed", margin=margin, margins=margins, words=words)}

    if not (blank and has_card(analysis)):
        place = Markup('<div data-slot="needed" style="display: contents"></div>')
        return [
            Section(place, slots=lambda resting: slots(resting) if resting.settings.margin else {"needed": Markup()})
        ]

    def columns(at: At) -> Columns:
        outcomes = analysis.outcomes_at(at)
        share = share_among(analysis, blank, outcomes)
        shares = {"flagged": outcomes.as_observed.on(blank).value("flagged_share"), **share._asdict()}
        return {f"blank.{name}": percents(values) for name, values in shares.items()}

    html = render("truths", found=basis(analysis, blank), positive=analysis.names[1], answers=ANSWERS)
    return [Section(html, columns, slots=slots)]


def sample_table(analysis: Analysis, as_written: bool = False) -> pl.DataFrame:
    """The rows to label next. Only the columns in hand go, which for a link are those on its list."""
    blank, rows = analysis.predictions.unlabelled, next_to_label(analysis)
    if blank is None or not len(rows):
        return pl.DataFrame()
    names = list(own_columns(blank))
    return pl.DataFrame(
        {"line": blank.lines[rows]} | dict(zip(names, own_cells(blank, names, rows, as_written), strict=True))
    )
