"""`cutline report`: the dashboard's numbers, without a browser."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import msgspec

from cutline.analysis.analysis import Analysis
from cutline.analysis.options import Origin, analyse
from cutline.analysis.saved_decision import decision_file
from cutline.analysis.stand_in import NoTruthError
from cutline.components.live.panel import encode
from cutline.components.render.blocks import Chapter, Summary
from cutline.components.render.terminal import printable
from cutline.components.render.text import as_text
from cutline.components.reports.document import html_report, record_page
from cutline.components.reports.slides import slides
from cutline.components.reports.summary import json_report, summary
from cutline.components.reports.text import text_report
from cutline.components.reports.workbook import workbook
from cutline.metrics import InputError
from cutline.metrics.slices.groups import GROUP_METRICS
from cutline.predictions.sql import DIALECTS
from cutline.topics.check.blocks import blocks as check_blocks
from cutline.topics.check.report import without_truths
from cutline.topics.requirements import checked, in_words

from .options import FILE, reading_options, sources_of

_FORMATS: dict[str, Callable[[Analysis], bytes]] = {
    "text": text_report,
    "json": json_report,
    "html": html_report,
    "decision": decision_file,
    "record": record_page,
    "pptx": slides,
    "xlsx": workbook,
}
_NOT_TEXT = ("pptx", "xlsx")
_PRICE = "a sum, a share of the amount (100%), or both (15+100%)"


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@reading_options
@click.option("--where", metavar="COND", multiple=True, help="Only these rows: region=south, age>=40. Repeat it.")
@click.option("--choose-on", metavar="VALUE", help="The part of the split on which a goal is chosen.")
@click.option("--report-on", metavar="VALUE", help="The part of the split that is counted.")
@click.option(
    "--labelled-by",
    type=click.Choice(["score", "class", "chance"]),
    help="Where only some rows have a truth, how those were picked.",
)
@click.option("--margin", type=float, metavar="M", help="Say how many more truths would give intervals of ± M.")
@click.option("--threshold", type=float, metavar="T", help="Flag when score >= T.")
@click.option("--review-from", type=float, metavar="T", help="Send cases from T up to the threshold to a reviewer.")
@click.option("--reverse", is_flag=True, default=None, help="Low scores mean positive, in every model.")
@click.option("--reverse-model", metavar="NAME", multiple=True, help="The same, for this model alone.")
@click.option("--recalibrate", type=click.Choice(["isotonic", "sigmoid"]), help="Map the scores to probabilities.")
@click.option(
    "--goal",
    multiple=True,
    help="Choose the threshold: f1, mcc, youden, cost, recall>=0.9, flagged<=100 and so on. Repeat it to add limits.",
)
@click.option("--reason", help="Why this goal, for the decision record.")
@click.option("--per-group", is_flag=True, default=None, help="The goal sets a threshold within each group.")
@click.option("--cost-fp", metavar="X", help=f"What a false alarm costs: {_PRICE}.  [default: 1]")
@click.option("--cost-fn", metavar="X", help="What a miss costs, likewise.  [default: 1]")
@click.option("--value-tp", metavar="X", help="What a catch earns, likewise.")
@click.option("--value-tn", metavar="X", help="What a correct pass earns, likewise.")
@click.option("--cost-review", type=float, metavar="X", help="What one review costs.")
@click.option("--review-limit", type=float, metavar="N", help="Review at most N cases.")
@click.option("--unit", help="The unit of costs and values.")
@click.option("--beta", type=float, metavar="B", help="For F-beta.  [default: 2]")
@click.option("--prevalence", type=float, metavar="P", help="Restate the results at this share of positives.")
@click.option("--volume", type=float, metavar="N", help="Restate the counts at this many cases a month.")
@click.option(
    "--match", type=click.Choice(["own", "recall", "flagged_share"]), help="Where other models stand.  [default: own]"
)
@click.option("--rank-by", metavar="METRIC", help="What models are ranked by.  [default: the goal's, or roc_auc]")
@click.option("--in-use", metavar="MODEL", help="The model that the best is tested against.  [default: the runner-up]")
@click.option("--least-confidence", type=float, metavar="C", help="With many classes, accept answers from C.")
@click.option("--crossed", metavar="COL", help="A second column to group by, as in race and sex.")
@click.option("--reference", metavar="GROUP", help="The group that others are compared with.")
@click.option(
    "--group-metric", multiple=True, type=click.Choice(GROUP_METRICS), help="What groups are compared on. Repeatable."
)
@click.option("--period", type=click.Choice(["day", "week", "month", "quarter"]), help="For results over time.")
@click.option("--segments", is_flag=True, default=None, help="Search the other columns for weak spots.")
@click.option(
    "--dialect", type=click.Choice(DIALECTS), help="Of the SQL rule.  [default: postgres, which DuckDB runs too]"
)
@click.option("--vocabulary", type=click.Choice(["clinical"]), help="Say sensitivity, PPV and NPV. Keys stay the same.")
@click.option("--decision", type=FILE, help="Apply a decision that --format decision wrote, unchanged.")
@click.option("--require", metavar="LIMIT", multiple=True, help="Exit with status 1 unless, say, recall>=0.9.")
@click.option("--format", "form", type=click.Choice(list(_FORMATS)), default="text", show_default=True)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file; text is in UTF-8.")
def report(files: tuple[Path, ...], form: str, output: Path | None, **options: Any) -> int:
    """Print the confusion matrix and metrics of FILE. Several files are joined on an id, or stacked as a split."""
    if form in _NOT_TEXT and output is None:
        raise InputError(f"--format {form} is not text. Name its file with --output, such as report.{form}.")
    if output and output.exists() and any(output.samefile(file) for file in (*files, options["decision"]) if file):
        raise InputError(f"--output would write over {output.name}, which this report reads.")
    try:
        analysis = analyse(Origin(sources_of(files)), options)
    except NoTruthError as error:
        if form not in ("text", "json"):
            raise
        results = _report_without_truths(error.stand_in, form, output)
    else:
        _write(_FORMATS[form](analysis), output)
        results = summary(analysis)["requirements"] if options["require"] else []
    failed = [each for each in results if not each["met"]]
    for requirement in failed:
        print(f"cutline: {printable(in_words(requirement))}", file=sys.stderr)
    return 1 if failed else 0


def _report_without_truths(stand_in: Analysis, form: str, output: Path | None) -> list[Summary]:
    """Returns how each requirement came out. One that needs a truth is undefined, and so fails."""
    found = without_truths(stand_in)
    results = checked(stand_in.settings.require, found["scores"], has_one_class=True)
    text = encode(found | ({"requirements": results} if results else {}))
    if form == "json":
        _write(msgspec.json.format(text) + b"\n", output)
    else:
        _write(
            as_text([Chapter("check", found["name"], list(check_blocks(msgspec.json.decode(text))))]).encode(), output
        )
    return results


def _write(content: bytes, output: Path | None) -> None:
    if output is None:
        sys.stdout.buffer.write(content)
        return
    try:
        output.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
