"""The usual file, where each case has one true class: read its truth and outputs, and keep the rows that have both."""

import numpy as np
import polars as pl

from cutline.metrics.arrays import Mask

from ..errors import quoted
from ..labels import key
from ..plan import Output, Shape
from ..schema import Choices
from .classes import LabelColumn, check_truth, cleaned_truth, in_terms_of, read_labels
from .confidence import is_confidence
from .models import Draft, Judged, assemble
from .rows import Rows
from .scores import read_scores
from .unknown_truths import odd_truths, refuse_a_placeholder, without_unknowns


def judge(rows: Rows, truth_cells: pl.Series, predicted_cells: dict[str, pl.Series]) -> Judged:
    plan, notes = rows.plan, rows.loaded.notes

    def draft(output: Output) -> Draft:
        scores = None if output.shape == Shape.LABELS else read_scores(output, rows).as_probabilities(notes)
        predicted = read_labels(predicted_cells[output.predicted], "predicted") if output.predicted else None
        return Draft(output.name, scores, predicted, plan.files.header_of(output.predicted or ""))

    truth = read_labels(truth_cells, "true")
    drafts = list(map(draft, plan.outputs))
    has_one_score = all(each.scores and len(each.scores.columns) <= 2 for each in drafts)
    scored = {key(label) for each in drafts if each.scores for label in each.scores.classes}
    predicted = {label for each in drafts if each.predicted for label in each.predicted.names}
    widths = {len(each.scores.columns) for each in drafts if each.scores}
    truth = cleaned_truth(truth, has_one_score, scored, predicted, max(widths, default=0), notes)
    truth = without_unknowns(truth, scored | predicted, max(widths, default=0), plan.choices, notes)
    refuse_a_placeholder(truth, predicted, plan.choices, plan.files.columns)
    if max(widths, default=0) < 3 and (odd := odd_truths(truth, scored | predicted, plan.choices)):
        values = " or ".join(sorted(quoted(truth.names[label]) for label in odd))
        rows.require(truth.codes(dict.fromkeys(odd, 0)) < 0, f"the truth is {values}, which is neither class")
        truth = truth.respelled(dict.fromkeys(odd, ""))
    for each in drafts:
        each.predicted = each.predicted and in_terms_of(each.predicted, truth.names)
    usable = [_usable(each, truth, plan.choices) for each in drafts]

    rows.require_truth(truth.present())
    if _has_unmarked_total(truth, has_one_score):
        rows.require(np.arange(len(truth_cells)) < len(truth_cells) - 1, "it is a totals row")
    _require_an_output(rows, drafts, usable)
    rows.settle()
    truth = truth.among(rows.kept)
    check_truth(truth, plan.files.columns)
    for each, has_output in zip(drafts, usable, strict=True):
        each.scores = each.scores and each.scores.among(rows.kept, has_output)
        each.predicted = each.predicted and each.predicted.among(rows.kept, rows.labelled)
    return assemble(truth, drafts, plan.choices, notes)


def _usable(draft: Draft, truth: LabelColumn, choices: Choices) -> Mask:
    """Confidence says nothing in a row that lacks the predicted label."""
    scores, predicted = draft.scores, draft.predicted
    if scores is None:
        assert predicted is not None
        return predicted.present()
    if not predicted or len(scores.columns) > 1 or scores.classes or predicted.present().all() or not predicted.names:
        return scores.usable()
    needs_label = choices.is_confidence
    if needs_label is None:
        places = {label: place for place, label in enumerate(truth.names | predicted.names)}
        needs_label = is_confidence(scores.columns[0], predicted.codes(places), len(places))
    return scores.usable() & predicted.present() if needs_label else scores.usable()


def _has_unmarked_total(truth: LabelColumn, has_one_score: bool) -> bool:
    """Below a column of 0s and 1s, the last row holds their sum."""
    extra = set(truth.names) - {"0", "1"}
    if len(truth.names) != 3 or len(extra) != 1 or not (last := extra.pop()).isdecimal():
        return False
    codes = truth.codes({"1": 1, last: 2})
    is_sum = codes[-1] == 2 and np.count_nonzero(codes == 2) == 1 and np.count_nonzero(codes == 1) == int(last)
    return bool(is_sum) and (has_one_score or int(last) > 2)


def _require_an_output(rows: Rows, drafts: list[Draft], usable: list[Mask]) -> None:
    has_output = usable[0] if len(usable) == 1 else np.logical_or.reduce(usable)
    if has_output.all():
        return
    if scores := [each.scores for each in drafts if each.scores]:
        rows.require(has_output | ~np.logical_or.reduce([each.infinite() for each in scores]), "the score is infinite")
        has_score = np.logical_or.reduce([each.usable() for each in scores])
        rows.require(has_output | has_score, "the score is missing or not a number")
    rows.require(has_output, "the predicted label is missing")
