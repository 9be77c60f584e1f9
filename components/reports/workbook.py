"""Every table in one Excel file. It holds counts, and no row or id."""

from cutline.analysis.analysis import Analysis

from ..render.blocks import Chapter, Note, Table
from ..render.tables import for_people, results_table
from ..render.workbook import as_workbook
from ..wording import in_its_words
from .chapters import chapters_of, report_of
from .provenance import assumed, count_words, data_words
from .tables import thresholds_table


@in_its_words
def workbook(analysis: Analysis) -> bytes:
    report = report_of(analysis)
    chapters = [Chapter("data", "Data", [Note([*data_words(analysis), count_words(report)])]), *chapters_of(report)]
    if analysis.has_threshold:
        chapters.append(Chapter("thresholds", "Thresholds", [_thresholds(analysis)]))
    assumptions = [] if report.get("decision") else assumed(analysis)  # a decision lists its own
    return as_workbook([*chapters, Chapter("notes", "Notes", [Note([*assumptions, *report["notes"]])])])


def _thresholds(analysis: Analysis) -> Table:
    table = results_table("thresholds", "At each threshold", None, thresholds_table(analysis).iter_rows(named=True))
    return for_people(table, negated=analysis.sign < 0)
