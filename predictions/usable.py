"""Keep the rows that have a truth, a prediction and a weight, and account for each of the others."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.metrics import InputError
from cutline.metrics.arrays import Array, Floats, Mask

from .classes import Labels, in_terms_of, read_labels, with_synonyms_merged, without_stand_ins
from .confidence import is_confidence
from .errors import counted, quoted
from .formats.extraction import Loaded, left_out
from .formats.first_pass import LINE
from .formats.requests import Form, Request
from .labels import key
from .model import LeftOut
from .plan import Output, Plan, Shape
from .schema import Choices
from .scores import Scores, read_scores

NO_TRUTH = "the truth is missing"


@dataclass(frozen=True, eq=False)
class Usable:
    truth: Labels
    scores: list[Scores | None]  # for each output
    predicted: list[Labels | None]
    weights: Floats | None
    counts: Floats | None
    lines: Array
    others: pl.DataFrame  # the groups, the model column and the details
    left_out: list[LeftOut]
    notes: list[str]


def usable_rows(plan: Plan, loaded: Loaded, truth: Labels, choices: Choices) -> Usable:
    frame, notes = loaded.frame, list(loaded.notes)
    lines = frame[LINE].to_numpy()
    scores = [None if output.shape == Shape.LABELS else read_scores(output, loaded, notes) for output in plan.outputs]
    predicted = [_predicted(output, frame) for output in plan.outputs]
    has_one_score = all(each and len(each.columns) <= 2 for each in scores)
    named = {key(label) for each in scores if each for label in each.classes}
    truth = with_synonyms_merged(without_stand_ins(truth, has_one_score, named))
    predicted = [labels and in_terms_of(labels, truth.names) for labels in predicted]
    usable = [each.usable() if each else labels.present() for each, labels in zip(scores, predicted, strict=True)]  # type: ignore[union-attr]
    for each, labels, scored in zip(scores, predicted, usable, strict=True):
        if each and labels and _needs_its_label(each, labels, truth, choices):
            scored &= labels.present()
    weights = _amounts(frame, Request(plan.weight, Form.NUMBER), lines)
    counts = _amounts(frame, Request(plan.count, Form.COUNT), lines)

    sieve = _Sieve(lines, list(loaded.left_out))
    sieve.require(truth.present(), NO_TRUTH)
    if _has_unmarked_total(truth, has_one_score):
        sieve.require(np.arange(len(lines)) < len(lines) - 1, "it is a totals row")
    _require_a_prediction(sieve, scores, usable)
    for amounts, noun in ((weights, "weight"), (counts, "count")):
        if amounts is not None:
            sieve.require(~np.isnan(amounts), f"the {noun} is missing or not a number")
    rows = sieve.finish()
    if counts is not None and rows is not None:
        notes.append(f"The rows left out stand for {counted(int(np.nansum(counts[~rows])), 'case')}.")

    names = [wanted.alias for wanted in [*plan.groups, *plan.details, Request(plan.model, Form.LABEL)] if wanted.column]
    others = frame.select(list(dict.fromkeys(names)))
    return Usable(
        truth.among(rows),
        [each and each.among(rows, scored) for each, scored in zip(scores, usable, strict=True)],
        [labels and labels.among(rows) for labels in predicted],
        _not_all_zero(weights, rows, plan.weight),
        _not_all_zero(counts, rows, plan.count),
        lines if rows is None else lines[rows],
        others if rows is None or not names else others.filter(pl.Series(rows)),
        sieve.left_out,
        notes,
    )


def _predicted(output: Output, frame: pl.DataFrame) -> Labels | None:
    if not output.predicted:
        return None
    return read_labels(output.predicted, frame[Request(output.predicted, Form.LABEL).alias], "predicted")


def _needs_its_label(scores: Scores, predicted: Labels, truth: Labels, choices: Choices) -> bool:
    """Confidence says nothing in a row that lacks the predicted label."""
    if len(scores.columns) > 1 or scores.classes or predicted.present().all() or not predicted.names:
        return False
    if choices.is_confidence is not None:
        return choices.is_confidence
    places = {label: place for place, label in enumerate(truth.names | predicted.names)}
    return is_confidence(scores.columns[0], predicted.codes(places), len(places))


def _has_unmarked_total(truth: Labels, has_one_score: bool) -> bool:
    """Below a column of 0s and 1s, the last row holds their sum."""
    extra = set(truth.names) - {"0", "1"}
    if len(truth.names) != 3 or len(extra) != 1 or not (last := extra.pop()).isdecimal():
        return False
    codes = truth.codes({"1": 1, last: 2})
    is_sum = codes[-1] == 2 and np.count_nonzero(codes == 2) == 1 and np.count_nonzero(codes == 1) == int(last)
    return bool(is_sum) and (has_one_score or int(last) > 2)


@dataclass
class _Sieve:
    lines: Array
    left_out: list[LeftOut]
    kept: Mask | None = None  # None while every row is

    def require(self, passes: Mask, reason: str) -> None:
        if passes.all():
            return
        fails = ~passes if self.kept is None else self.kept & ~passes
        if fails.any():
            self.left_out.append(left_out(reason, self.lines[fails]))
        self.kept = passes if self.kept is None else self.kept & passes

    def finish(self) -> Mask | None:
        if not len(self.lines) or (self.kept is not None and not self.kept.any()):
            causes = "; ".join(f"in {counted(entry.count)} {entry.reason}" for entry in self.left_out)
            raise InputError(f"No row can be used: {causes}." if causes else "There are no rows below the header.")
        return self.kept


def _require_a_prediction(sieve: _Sieve, scores: list[Scores | None], usable: list[Mask]) -> None:
    scored = usable[0] if len(usable) == 1 else np.logical_or.reduce(usable)
    if scored.all():
        return
    infinite = [each.infinite() for each in scores if each]
    if infinite:
        sieve.require(scored | ~np.logical_or.reduce(infinite), "the score is infinite")
        sieve.require(
            np.logical_or.reduce([scored, *(each.usable() for each in scores if each)]),
            "the score is missing or not a number",
        )
    sieve.require(scored, "the predicted label is missing")


def _amounts(frame: pl.DataFrame, wanted: Request, lines: Array) -> Floats | None:
    if not wanted.column:
        return None
    values: Floats = frame[wanted.alias].cast(pl.Float64).to_numpy()
    faults = {"negative": values < 0, "infinite": np.isinf(values)}
    if wanted.form == Form.COUNT:
        faults["not a whole number, as a count must be. It could serve as a weight"] = values > np.floor(values)
    for fault, rows in faults.items():
        if rows.any():
            first = rows.argmax()
            raise InputError(f"On line {lines[first]:,}, {values[first]:g} in {quoted(wanted.column)} is {fault}.")
    return values


def _not_all_zero(amounts: Floats | None, rows: Mask | None, column: str) -> Floats | None:
    if amounts is None:
        return None
    kept = amounts if rows is None else amounts[rows]
    if not kept.any():
        raise InputError(f"{quoted(column)} is zero in every row, so there are no cases.")
    return kept
