"""`cutline report`: the dashboard's numbers, without a browser."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from cutline.analysis.core import Analysis
from cutline.analysis.dataset import Dataset
from cutline.analysis.settings import DEFAULTS
from cutline.analysis.switching import switched
from cutline.components.formatting import exact_text
from cutline.components.reports.document import html_report
from cutline.components.reports.summary import json_report
from cutline.components.reports.text import text_report
from cutline.metrics import InputError
from cutline.predictions.errors import listed, quoted
from cutline.predictions.read import read_predictions

from .options import FILE, reading_options, sources_of, take_choices

_FORMATS: dict[str, Callable[[Analysis], bytes]] = {"text": text_report, "json": json_report, "html": html_report}


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=FILE)
@reading_options
@click.option("--where", metavar="COND", multiple=True, help="Only these rows: region=south, age>=40. Repeat it.")
@click.option("--choose-on", metavar="VALUE", help="The part of the split on which a goal is chosen.")
@click.option("--report-on", metavar="VALUE", help="The part of the split that is counted.")
@click.option("--review-from", type=float, metavar="T", help="Send cases from T up to the threshold to a reviewer.")
@click.option("--cost-review", type=float, metavar="X", help="What one review costs.")
@click.option("--review-limit", type=float, metavar="N", help="Review at most N cases.")
@click.option("--per-group", is_flag=True, default=None, help="The goal sets a threshold within each group.")
@click.option("--reference", metavar="GROUP", help="The group that others are compared with.")
@click.option("--recalibrate", type=click.Choice(["isotonic", "sigmoid"]), help="Map the scores to probabilities.")
@click.option("--period", type=click.Choice(["day", "week", "month", "quarter"]), help="For results over time.")
@click.option("--segments", is_flag=True, default=None, help="Search the other columns for weak spots.")
@click.option("--threshold", type=float, metavar="T", help="Flag when score >= T.")
@click.option("--reverse", is_flag=True, default=None, help="Low scores mean positive, in every model.")
@click.option("--reverse-model", metavar="NAME", multiple=True, help="The same, for this model alone.")
@click.option(
    "--goal", multiple=True, help="Choose the threshold: f1, mcc, youden, cost, recall>=0.9, flagged<=100 and so on."
)
@click.option("--reason", help="Why this goal, for the decision record.")
@click.option("--cost-fp", type=float, metavar="X", help="What a false alarm costs.  [default: 1]")
@click.option("--cost-fn", type=float, metavar="X", help="What a miss costs.  [default: 1]")
@click.option("--value-tp", type=float, metavar="X", help="What a catch earns.")
@click.option("--value-tn", type=float, metavar="X", help="What a correct pass earns.")
@click.option("--unit", help="The unit of costs and values.")
@click.option("--beta", type=float, metavar="B", help="For F-beta.  [default: 2]")
@click.option("--prevalence", type=float, metavar="P", help="Restate the results at this share of positives.")
@click.option("--volume", type=float, metavar="N", help="Restate the counts at this many cases a month.")
@click.option(
    "--match", type=click.Choice(["own", "recall", "flagged_share"]), help="Where other models stand.  [default: own]"
)
@click.option(
    "--least-confidence", "confidence", type=float, metavar="C", help="With many classes, accept answers from C."
)
@click.option("--format", "output", type=click.Choice(list(_FORMATS)), default="text", show_default=True)
def report(files: tuple[Path, ...], output: str, reverse_model: tuple[str, ...], **options: Any) -> None:
    """Print the confusion matrix and scores of FILE. Several files are joined on an id."""
    choices = take_choices(options)
    if goals := options.pop("goal"):
        options |= {"goal": goals[0], "limits": goals[1:]}
    given = {name: value for name, value in options.items() if value not in (None, ())}
    settings = DEFAULTS.updated({"match": "own", **given})
    predictions = read_predictions(sources_of(files), choices)
    analysis = Analysis(Dataset(predictions), settings.with_positive_of(predictions))
    if reverse_model or settings.reverse:
        given["reverse"] = True
        analysis = _with_reversals(analysis, reverse_model, is_every=settings.reverse)
    _refuse_what_cannot_apply(analysis, given)
    sys.stdout.buffer.write(_FORMATS[output](_with_thresholds(analysis)))


def _refuse_what_cannot_apply(analysis: Analysis, given: dict[str, Any]) -> None:
    needs_scores = [name for name in ("threshold", "goal", "reverse") if name in given]
    needs_class = [name for name in ("prevalence", "volume", "cost_fp", "cost_fn") if name in given]
    if analysis.positive is None and (names := needs_scores + needs_class):
        flag = names[0].replace("_", "-")
        raise InputError(f"There are more than two classes, so --{flag} needs --positive to name one.")
    if needs_scores and not analysis.has_threshold:
        raise InputError(f"--{needs_scores[0]} needs scores, and this file has labels only.")
    score = analysis.two_class.score if needs_scores else None
    if analysis.settings.reverse and score and score.form == "confidence":
        raise InputError("--reverse cannot apply to confidence in the predicted label. See --no-confidence.")
    if "threshold" in given and score and score.form == "negated":
        (lowest, highest), threshold = analysis.curve.span, analysis.threshold
        if lowest <= -threshold <= highest and not lowest <= threshold <= highest:
            raise InputError(
                f"The score is turned round to {score.label}, so to flag {score.source.label} <= "
                f"{exact_text(threshold)}, give --threshold {exact_text(-threshold)}."
            )
    if analysis.best.shortfall:
        raise InputError(analysis.best.shortfall)


def _with_reversals(analysis: Analysis, wanted: Sequence[str], *, is_every: bool) -> Analysis:
    names = [model.name for model in analysis.predictions.models]
    if unknown := set(wanted) - set(names):
        raise InputError(f"There is no model {quoted(min(unknown))} to reverse. The models are {listed(names)}.")
    return _for_each_model(analysis, lambda own: {"reverse": is_every or own.model.name in wanted})


def _with_thresholds(analysis: Analysis) -> Analysis:
    """Every model gets the threshold given, or else its own best for the goal."""
    given = analysis.settings.threshold
    return _for_each_model(analysis, lambda own: {"threshold": own.best.threshold if given is None else given})


def _for_each_model(analysis: Analysis, changes_for: Callable[[Analysis], dict[str, Any]]) -> Analysis:
    for model in reversed(analysis.predictions.models):  # so that the first ends up in front
        analysis = replace(analysis, settings=switched(analysis, {"model": model.name}))
        analysis = replace(analysis, settings=analysis.settings.updated(changes_for(analysis)))
    return analysis
