"""The rows with no truth, and the truths still needed."""

from collections.abc import Iterator

from cutline.components.formatting import counted, percent_text
from cutline.components.render.blocks import Block, Note, Summary, Verdict

from .words import is_worth_showing, needed_words, share_words

_LINES_NAMED = 10


def blocks(report: Summary) -> Iterator[Block]:
    found = report.get("unlabelled")
    if found and is_worth_showing(found, report["cases"]):
        share, positive = found["prevalence"], report["positive"]
        headline = "" if share is None else f"About {percent_text(share)} of the rows with no truth are “{positive}”"
        yield Verdict([share_words(found, positive)], headline)
        if found["labelled_by"] == "chance":  # the report's notes tell of the other two
            yield Note(["The rows with a truth are taken as a fair sample."])
    if needed := report.get("labels_needed"):
        yield Verdict([needed_words(needed, report["margin"], found["rows"] if found else 0)])
    if lines := report.get("label_next"):
        first = ", ".join(map(str, lines[:_LINES_NAMED]))
        rest = ", and the rest of label_next in the JSON report" * (len(lines) > _LINES_NAMED)
        yield Note([f"A random sample of {counted(len(lines), 'row')} to label next: lines {first}{rest}."])
