"""What shows only once every row is in: the last doubts, and the notes on what was guessed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from cutline.metrics import InputError

from .. import conventions as known
from ..convert.confidence import cannot_be_chance, implied_threshold
from ..convert.rows import NO_TRUTH
from ..errors import AmbiguousError, counted, listed, quoted
from ..labels import tally
from ..model import POSITIVE_GUESSES, Model, Predictions, Reason, ScoreColumn
from ..names import is_called, own_words, says_output, subject
from ..plan import Plan
from .context import called
from .evidence import SOME_ROWS, informedness, is_recoding, lead, share_labels
from .truths import PLAIN, name_points

_ROWS = 2_000


def reviewed(predictions: Predictions, plan: Plan) -> Predictions:
    if not predictions.labels:
        _ask_about_confidence(predictions, plan)
        _ask_about_own_calls(predictions, plan)
        _refuse_blanks_for_a_class(predictions, plan)
        if len(predictions.classes) > 2 and not plan.is_chosen("scores") and not plan.is_chosen("predicted"):
            for model in predictions.models[:5]:
                _ask_about_numbering(predictions, model, plan)
    return replace(predictions, notes=tuple(dict.fromkeys([*predictions.notes, *_remarks(predictions, plan)])))


def _lone_score(predictions: Predictions) -> ScoreColumn | None:
    """Where it is all the output there is, and names no class."""
    model, *others = predictions.models
    return None if others or predictions.labels or model.predicted is not None else model.score


def _ask_about_confidence(predictions: Predictions, plan: Plan) -> None:
    score = _lone_score(predictions)
    if not score or plan.is_chosen("is_confidence") or not is_called(score.column, known.CONFIDENCE_NAMES):
        return
    if predictions.rows >= SOME_ROWS and score.values.min() >= 0.5 and score.values.max() <= 1:
        message = (
            f"{quoted(score.column)} is never under 0.5, so it may be confidence in a predicted label, "
            "but no such label was found. Is it that, or the score for the positive class?"
        )
        raise AmbiguousError(message, "is_confidence", ("confidence", "score"))


def _ask_about_own_calls(predictions: Predictions, plan: Plan) -> None:
    """A perfect model is rarer than a model's labels under a truth's name, so any other truth is worth a question."""
    if not _may_be_own_calls(predictions, plan):
        return
    truth, score, rivals = plan.truth, plan["scores"][0], []
    is_echoed = subject(truth.own_name) == own_words(score.own_name) != ()
    for column in plan.free():
        fit, is_plausible = lead(score, column), share_labels(truth, column) and not is_echoed
        if fit.size > (0.3 if is_plausible else 2 * fit.error) and not is_recoding(truth, column):
            rivals.append((-fit.size, column.name))
    if names := [name for _, name in sorted(rivals)]:
        readings = [replace(plan.choices, truth=name, scores=(score.name,)) for name in (*names[:2], truth.name)]
        raise AmbiguousError(
            f"A threshold on {quoted(score.name)} gives {quoted(truth.name)} exactly, as it would the model's own "
            f"labels. The truth could also be {listed(names)}. Which is it?",
            "truth",
            plan.on_offer([*names, truth.name]),
            readings,
        )


def _may_be_own_calls(predictions: Predictions, plan: Plan) -> bool:
    score = _lone_score(predictions)
    is_sure = plan.is_chosen("truth") or name_points(plan.truth) >= PLAIN
    return bool(score and len(predictions.classes) == 2 and not is_sure and _is_perfect(score, predictions))


def _refuse_blanks_for_a_class(predictions: Predictions, plan: Plan) -> None:
    blanks = sum(entry.count for entry in predictions.left_out if entry.reason == NO_TRUTH)
    if blanks < max(SOME_ROWS, predictions.rows / 4):
        return
    if len(present := np.flatnonzero(tally(predictions.truth, len(predictions.classes)))) == 1:
        raise InputError(
            f"{quoted(plan.truth.name)} holds only {quoted(predictions.classes[present[0]])}, and is empty in "
            f"{counted(blanks)}. If an empty cell means the other class, write that class in it; "
            "if not, remove those rows."
        )


def _ask_about_numbering(predictions: Predictions, model: Model, plan: Plan) -> None:
    """As when one counts from 0 and the other from 1. The renumbering is found on some rows, and tried on others."""
    random, counts = np.random.default_rng(0), predictions.counts
    if counts is None:
        rows = random.choice(predictions.rows, min(_ROWS, predictions.rows), replace=False)
    else:
        rows = random.choice(predictions.rows, min(_ROWS, int(counts.sum())), p=counts / counts.sum())
    if model.class_scores:
        said = np.nan_to_num([column.values[rows] for column in model.class_scores.values()]).argmax(axis=0)
    elif model.predicted is not None:
        said = model.predicted[rows]
    else:
        return
    truth, said = predictions.truth[rows][said >= 0], said[said >= 0]
    if informedness(truth, said).size >= 0.2:
        return
    half = len(truth) // 2
    meanings = dict(pair for pair, _ in reversed(Counter(zip(said[:half], truth[:half], strict=True)).most_common()))
    if informedness(truth[half:], np.array([meanings.get(each, -1) for each in said[half:]])).is_good:
        names, field = list(map(quoted, predictions.classes)), "scores" if model.class_scores else "predicted"
        moved = [f"{names[one]} meant {names[other]}" for one, other in sorted(meanings.items()) if one != other]
        raise AmbiguousError(
            f"{quoted(model.name)} is no better than chance for {quoted(plan.truth.name)}, but would fit well "
            f"if its {', '.join(moved[:3])}{', and so on' * (len(moved) > 3)}. If they number their classes "
            "differently, save both with the same labels. "
            f"To judge it as it is, choose {listed(plan.roles[field], 3)}.",
            field,
            plan.roles[field],
            [predictions.choices],
        )


def _remarks(predictions: Predictions, plan: Plan) -> Iterator[str]:
    yield from _passed_over(plan)
    if not plan.is_chosen("weight") and (weight := plan.name_of("weight")):
        yield f"Rows are weighted by {quoted(weight)}, going by its name."
    if not plan.is_chosen("count") and (count := plan.name_of("count")):
        yield f"Each row stands for as many cases as {quoted(count)} says, going by its name."
    for role in predictions.roles:
        if role.why == Reason.VALUES:
            yield f"{quoted(role.column)} was guessed to be the {role.role}, from its values alone."
    if _may_be_own_calls(predictions, plan) and cannot_be_chance(*tally(predictions.truth, 2).tolist()):
        score = plan.name_of("scores")
        yield f"A threshold on {quoted(score)} gives {quoted(plan.truth.name)} exactly. Is that the truth?"
    positive = predictions.positive
    if positive is not None and (basis := POSITIVE_GUESSES.get(predictions.positive_reason)):
        yield f"{quoted(predictions.classes[positive])} was guessed to be the positive class: {basis}."
    if len(plan.outputs) > 1 and not plan.is_chosen("scores") and plan["scores"]:
        yield f"Taken to be different models: {listed(model.name for model in predictions.models)}."
    if positive is not None and len(predictions.classes) == 2 and not predictions.labels:
        yield from filter(None, (implied_threshold(model, positive) for model in predictions.models))


def _is_perfect(score: ScoreColumn, predictions: Predictions) -> bool:
    """In every row. The first ones nearly always show that it is not."""
    for rows in (slice(_ROWS), slice(None)):
        first, second = (score.values[rows][predictions.truth[rows] == code] for code in (0, 1))
        if len(first) and len(second) and first.max() >= second.min() and second.max() >= first.min():
            return False
    return min(len(first), len(second)) > 1


def _passed_over(plan: Plan) -> Iterator[str]:
    if not plan.is_chosen("scores"):
        named = [column for column in plan.free() if says_output(column.own_name)]
        if unused := [column.name for column in named if (column.values % 1).any()]:
            yield f"Not used as scores, though the names suggest it: {listed(unused)}."
    possible = {"weight": known.POSSIBLE_WEIGHT_NAMES, "count": known.POSSIBLE_COUNT_NAMES, "split": known.SPLIT_NAMES}
    for role, names in possible.items():
        for column in called(plan, names) if role not in plan.roles else ():
            if role == "split" or column.is_numeric:
                yield f"{quoted(column.name)} was not used as a {role}. If it is one, choose it as the {role}."
