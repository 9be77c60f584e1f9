"""Compare a reading with the others that the file allows. If it is poor and another is clearly good, ask."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.metrics.arrays import Array

from .. import conventions as known
from ..errors import AmbiguousError, listed, quoted
from ..infer.evidence import Skill, decides, is_recoding, lead, skill
from ..infer.plan import Layout, Plan
from ..infer.truth import is_plainly_named, possible_truths
from ..join.columns import Column
from ..model import Model, Predictions
from ..names import is_called, mentions, own_words, says_output, says_truth, subject
from ..table import Table

_ROWS = 2_000
_RIVALS = 200  # columns, as each is read in full
_POOR, _GOOD = 0.2, 0.4  # in skill, where 0 is chance and 1 is perfect
_FEW_ROWS = 30


def refuse_a_poor_reading(predictions: Predictions, plan: Plan, table: Table) -> None:
    if plan.layout != Layout.CLASS or predictions.counts is not None:
        return
    rows = _some_of_each_class(predictions.truth, len(predictions.classes))

    def read(columns: Sequence[Column]) -> list[Column]:
        cells = table.frame(column.name for column in columns)[rows] if columns else pl.DataFrame()
        return [Column(column.name, column.own_name, 0, cells[column.name]) for column in columns]

    truth = Column(plan.truth.name, plan.truth.own_name, 0, pl.Series(predictions.classes)[predictions.truth[rows]])
    outputs = [_output(model, predictions.classes, rows) for model in predictions.models[:5]]
    own = max((_skill(truth, output) for output in outputs), key=lambda found: found.size)
    is_poor = own.size < _POOR and not (own.is_real and own.size > _POOR / 2)
    if not plan.is_chosen("truth"):
        if is_poor:
            _ask_about_truth(truth, outputs, read(_rival_truths(plan, is_degenerate=len(truth.labels) < 2)))
        elif own.size == 1 and not is_plainly_named(truth) and outputs[0].is_fractional:
            _ask_if_a_prediction(truth, outputs[0], own, read(_rival_truths(plan, is_degenerate=False)))
        elif not outputs[0].is_fractional and own.size < 1:
            twins = [column for column in _rival_truths(plan, is_degenerate=False) if is_recoding(column, plan.truth)]
            _ask_about_truth(truth, outputs, read(twins), least=own.size + _POOR / 2)
    if is_poor and not plan.is_chosen("scores") and not plan.is_chosen("predicted"):
        _ask_about_scores(truth, outputs[0], read(_rival_scores(plan)))


def refuse_a_better_truth(plan: Plan) -> None:
    """Where a guessed truth could not be read with the outputs at all, another column may be the truth."""
    outputs = [column.likeliest if column.is_vector else column for column in plan["predicted"] + plan["scores"]]
    if not plan.is_chosen("truth") and outputs and not plan.truth.is_fractional and plan.layout == Layout.CLASS:
        outputs = [column for column in outputs[:5] if column.is_fractional or column.name in plan.roles["predicted"]]
        if all(_skill(plan.truth, output).size < _POOR for output in outputs):
            _ask_about_truth(plan.truth, outputs, _rival_truths(plan, is_degenerate=False))


def _some_of_each_class(truth: Array, classes: int) -> Array:
    """Evenly through the file, and with all of a class that is rare."""
    rows = np.arange(0, len(truth), (len(truth) // _ROWS) | 1)
    if len(rows) < len(truth) and classes == 2:
        rarer = np.flatnonzero(truth == int(2 * truth[rows].sum() < len(rows))) if np.std(truth[rows]) < 0.2 else rows
        rows = np.union1d(rows, rarer[:: len(rarer) // _ROWS + 1])
    return rows


def _output(model: Model, classes: Sequence[str], rows: Array) -> Column:
    """A lone score, or else the class that the model favours."""
    scores = [model.score] if model.score else list(model.class_scores.values())
    if len(scores) == 1:
        return Column(scores[0].column, scores[0].column, 0, pl.Series(scores[0].values[rows]))
    if len(scores) == 2:
        second = scores[1].values[rows] - scores[0].values[rows]
        return Column(scores[1].column, scores[1].column, 0, pl.Series(second + 0.5 * (second % 1 == 0).all()))
    codes = np.nan_to_num([each.values[rows] for each in scores]).argmax(axis=0) if scores else None
    if codes is None:
        assert model.predicted is not None
        codes = model.predicted[rows]
    return Column(model.name, model.name, 0, pl.Series([*classes, None])[codes.astype(np.int64)])


def _skill(truth: Column, output: Column) -> Skill:
    is_score = output.is_fractional or output.cells.dtype.is_float()
    return lead(output, truth) if is_score else skill(truth, output)


def _rival_truths(plan: Plan, is_degenerate: bool) -> list[Column]:
    """A feature may well be what a useless model has learnt, so a truth called `actual` yields only to its like."""
    found = possible_truths(plan)
    named = [each for each in found if says_truth(each.name) or mentions(each.name, known.LIKELY_TRUTH_NAMES)]
    is_sure = is_plainly_named(plan.truth) and not is_called(plan.truth.own_name, known.LOOSE_TRUTH_NAMES)
    if is_sure and not is_degenerate:
        return named
    return list(dict.fromkeys([*named, *found]))[:_RIVALS]


def _rival_scores(plan: Plan) -> list[Column]:
    numeric = [column for column in plan.free() if says_output(column.name) or column.is_probability]
    found = [column for column in numeric if column.is_fractional and not says_truth(column.name)]
    is_sure = all(not own_words(column.own_name) for column in plan["scores"] + plan["predicted"])
    return [column for column in found if says_output(column.name) or not is_sure][:_RIVALS]


def _is_good(found: Skill, rows: int, least: float = _GOOD) -> bool:
    return found.size >= max(least, _GOOD) and (found.is_real or (rows < _FEW_ROWS and found.size == 1 and rows > 5))


def _ask_about_truth(truth: Column, outputs: Sequence[Column], rivals: Sequence[Column], least: float = _GOOD) -> None:
    def fits(rival: Column, output: Column) -> bool:
        is_named = says_truth(rival.name) or mentions(rival.name, known.LIKELY_TRUTH_NAMES)
        is_prediction = output.is_fractional and not is_named and decides(output, rival)
        return not is_prediction and _is_good(_skill(rival, output), len(rival.cells), least)

    if better := [rival.name for rival in rivals if any(fits(rival, output) for output in outputs)]:
        fault = "holds only one class" if len(truth.labels) < 2 else "does not fit the model's output"
        raise _which_truth(f"{quoted(truth.name)} {fault}, while {listed(better)} would fit.", [*better, truth.name])


def _ask_if_a_prediction(truth: Column, score: Column, own: Skill, others: Sequence[Column]) -> None:
    def fits(other: Column) -> bool:
        is_named = subject(other.own_name) == own_words(score.own_name) != ()
        is_related = own.is_real and lead(score, other).is_real
        return other.has_two_labels and not decides(score, other) and (is_named or is_related)

    if rivals := [other.name for other in others if fits(other)]:
        reason = f"{quoted(truth.name)} looks like a prediction: a threshold on {quoted(score.name)} gives it."
        raise _which_truth(reason, [*rivals, truth.name])


def _which_truth(reason: str, names: Sequence[str]) -> AmbiguousError:
    return AmbiguousError(f"{reason} Which of {listed(names)} is the truth?", "truth", names)


def _ask_about_scores(truth: Column, output: Column, rivals: Sequence[Column]) -> None:
    if better := [rival.name for rival in rivals if _is_good(lead(rival, truth), _FEW_ROWS)]:
        names = [*better, output.name] if output.is_fractional else better
        raise AmbiguousError(
            f"{quoted(output.name)} is no better than chance for {quoted(truth.name)}, while {listed(better)} "
            "would fit. Which is the score?",
            "scores",
            names,
        )
