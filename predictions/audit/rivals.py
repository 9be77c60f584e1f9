"""Compare a reading with the others that the file allows. If it is poor and another is clearly good, ask."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.metrics.arrays import Array

from .. import conventions as known
from ..errors import AmbiguousError, HalfError, listed, quoted
from ..infer.clues import Clues, is_plainly_named
from ..infer.evidence import GOOD, POOR, Skill, decides, fit, is_recoding, lead, renumbered
from ..infer.plan import Layout, Plan
from ..join.columns import Column
from ..model import Model, Predictions, Reason
from ..names import is_called, mentions, says_output, says_truth
from ..table import Table

_ROWS = 2_000
_RIVALS = 200  # columns, as each is read in full
_FEW_ROWS = 30
_CASES = 200_000  # of a tally


def refuse_a_poor_reading(predictions: Predictions, plan: Plan, table: Table) -> None:
    if plan.layout != Layout.CLASS or predictions.labels:
        return
    rows = _some_cases(predictions)

    def read(columns: Sequence[Column]) -> list[Column]:
        cells = table.frame(column.name for column in columns)[rows] if columns else pl.DataFrame()
        return [Column(column.name, column.own_name, 0, cells[column.name]) for column in dict.fromkeys(columns)]

    truth = Column(plan.truth.name, plan.truth.own_name, 0, pl.Series(predictions.classes)[predictions.truth[rows]])
    outputs = [_output(model, predictions.classes, rows) for model in predictions.models[:5]]
    skills = [fit(truth, output) for output in outputs]
    own = max(skills, key=lambda found: found.size)
    is_poor, least = own.size < POOR or not own.is_real, own.size + POOR
    if not plan.is_chosen("truth"):
        rivals = _rival_truths(plan, is_degenerate=len(truth.labels) < 2) if is_poor else []
        if own.size < 1 and not outputs[0].is_fractional:
            rivals += _recodings(plan)
        _ask_about_truth(truth, outputs, read(rivals), least)
    is_output_chosen = plan.is_chosen("scores") or plan.is_chosen("predicted")
    if is_poor and not is_output_chosen:
        _ask_about_scores(truth, outputs[0], read(_rival_scores(plan)), least)
    if own.is_ruled_out and own.size < POOR and plan.reasons["truth", truth.name] == Reason.VALUES:
        message = (
            f"No column is named as the truth, and the model is no better than chance for {quoted(truth.name)}. "
            "If another file has the truth, load the two together. If not, which is it?"
        )
        raise HalfError(message, "truth", [truth.name, *(column.name for column in plan.free())])
    if is_output_chosen:
        return
    for model, output, found in zip(predictions.models, outputs, skills, strict=False):
        if found.size < POOR and len(truth.labels) > 2 and not output.is_fractional:
            _ask_about_numbering(truth, output, plan, "scores" if model.class_scores else "predicted")


def refuse_a_better_truth(plan: Plan) -> None:
    """Where a guessed truth could not be read with the outputs at all, another column may be the truth."""
    outputs = [column.likeliest if column.is_vector else column for column in plan["predicted"] + plan["scores"]]
    if not plan.is_chosen("truth") and outputs and not plan.truth.is_fractional and plan.layout == Layout.CLASS:
        outputs = [column for column in outputs[:5] if column.is_fractional or column.name in plan.roles["predicted"]]
        if all(fit(plan.truth, output).size < POOR for output in outputs):
            _ask_about_truth(plan.truth, outputs, _rival_truths(plan, is_degenerate=len(plan.truth.labels) < 2))


def _some_cases(predictions: Predictions) -> Array:
    """Their rows. A row that stands for many cases can come many times."""
    truth, classes = predictions.truth, len(predictions.classes)
    if predictions.counts is None:
        return _some_of_each_class(truth, classes)
    ends = np.cumsum(predictions.counts)
    rows = np.searchsorted(ends, np.arange(0, ends[-1], max(1, ends[-1] / _CASES)), side="right")
    return np.asarray(rows[_some_of_each_class(truth[rows], classes)])


def _some_of_each_class(truth: Array, classes: int) -> Array:
    """Evenly through the file, and with all of a class that is rare."""
    rows = np.arange(0, len(truth), (len(truth) // _ROWS) | 1)
    if len(rows) < len(truth) and classes == 2:
        rarer = np.flatnonzero(truth == int(2 * truth[rows].sum() < len(rows))) if np.std(truth[rows]) < 0.2 else rows
        rows = np.union1d(rows, rarer[:: len(rarer) // _ROWS + 1])
    return rows


def _output(model: Model, classes: Sequence[str], rows: Array) -> Column:
    """A score, as its ranks, or else the class that the model favours."""
    scores = [model.score] if model.score else list(model.class_scores.values())
    if 0 < len(scores) <= 2:
        ranks = pl.Series(scores[-1].values[rows]).fill_nan(None).rank("dense") + 0.5
        return Column(scores[-1].column, scores[-1].column, 0, ranks)
    codes = np.nan_to_num([each.values[rows] for each in scores]).argmax(axis=0) if scores else None
    if codes is None:
        assert model.predicted is not None
        codes = model.predicted[rows]
    return Column(model.name, model.name, 0, pl.Series([*classes, None])[codes.astype(np.int64)])


def _rival_truths(plan: Plan, is_degenerate: bool) -> list[Column]:
    """A feature may well be what a useless model has learnt, so a truth called `actual` yields only to its like."""
    found = Clues(plan).possible
    if plan["count"] and not plan.is_chosen("groups"):  # a tally's spare columns are all taken for groups
        found = [*found, *plan["groups"]]
    named = [each for each in found if says_truth(each.name) or mentions(each.name, known.LIKELY_TRUTH_NAMES)]
    is_sure = is_plainly_named(plan.truth) and not is_called(plan.truth.own_name, known.LOOSE_TRUTH_NAMES)
    if is_sure and not is_degenerate:
        return named
    return list(dict.fromkeys([*named, *found]))[:_RIVALS]


def _recodings(plan: Plan) -> list[Column]:
    """The model may predict the same classes under other numbers, which leaves some of them right."""
    kinds = plan.truth.text.n_unique()
    alike = [
        column
        for column in plan.free("id", "groups")
        if not says_output(column.name) and column.cells.n_unique() == kinds
    ]
    return [each for each in alike if is_recoding(each, plan.truth) and not each.text.equals(plan.truth.text)]


def _rival_scores(plan: Plan) -> list[Column]:
    numeric = [column for column in plan.free() if says_output(column.name) or column.is_probability]
    found = [column for column in numeric if column.is_fractional and not says_truth(column.name)]
    return found[:_RIVALS]


def _is_good(found: Skill, rows: int, least: float) -> bool:
    return found.size >= min(max(least, GOOD), 1) and (
        found.is_real or (rows < _FEW_ROWS and found.size == 1 and rows > 5)
    )


def _ask_about_truth(truth: Column, outputs: Sequence[Column], rivals: Sequence[Column], least: float = GOOD) -> None:
    def fits(rival: Column, output: Column) -> bool:
        is_named = says_truth(rival.name) or mentions(rival.name, known.LIKELY_TRUTH_NAMES)
        is_prediction = output.is_fractional and not is_named and decides(output, rival)
        return not is_prediction and _is_good(fit(rival, output), len(rival.cells), least)

    if better := [rival.name for rival in rivals if any(fits(rival, output) for output in outputs)]:
        fault = "holds only one class" if len(truth.labels) < 2 else "does not fit the model's output"
        names = [*better, truth.name]
        reason = f"{quoted(truth.name)} {fault}, while {listed(better)} would fit."
        raise AmbiguousError(f"{reason} Which of {listed(names)} is the truth?", "truth", names)


def _ask_about_scores(truth: Column, output: Column, rivals: Sequence[Column], least: float) -> None:
    if better := [rival.name for rival in rivals if _is_good(lead(rival, truth), _FEW_ROWS, least)]:
        names = [*better, output.name] if output.is_fractional else better
        raise AmbiguousError(
            f"{quoted(output.name)} is no better than chance for {quoted(truth.name)}, while {listed(better)} "
            "would fit. Which is the score?",
            "scores",
            names,
        )


def _ask_about_numbering(truth: Column, output: Column, plan: Plan, field: str) -> None:
    """As when one counts from 0 and the other from 1, or one puts 10 before 2."""
    meanings, found = renumbered(truth, output)
    if found.is_good:
        moved = [f"{quoted(said)} meant {quoted(meant)}" for said, meant in meanings.items() if said != meant]
        raise AmbiguousError(
            f"{quoted(output.name)} is no better than chance for {quoted(truth.name)}, but would fit well "
            f"if its {', '.join(moved[:3])}{', and so on' * (len(moved) > 3)}. If they number their classes "
            "differently, save both with the same labels. "
            f"To judge it as it is, choose {listed(plan.roles[field], 3)}.",
            field,
            plan.roles[field],
        )
