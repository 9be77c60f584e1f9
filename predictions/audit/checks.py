"""Readings that would give a plausible wrong matrix, and that show only once every row is in."""

import re

import numpy as np

from cutline.metrics import InputError

from .. import conventions as known
from ..convert.rows import NO_TRUTH
from ..errors import AmbiguousError, counted, listed, quoted
from ..infer.evidence import agreement, decides, lead, share_labels
from ..infer.plan import Layout, Plan, Shape
from ..labels import tally
from ..model import Predictions, Reason, ScoreColumn
from ..names import NUMBER_WORDS, is_called, mentions, own_words, says_output
from ..schema import ROLES

_ROWS_TO_TELL = 20


def label_of_a_pipeline(predictions: Predictions, plan: Plan) -> None:
    score = _lone_score(predictions)
    if score and np.nanmin(score.values) >= 0.99 / max(2, len(plan.labels)):
        refuse_label_of_a_pipeline(plan)


def refuse_label_of_a_pipeline(plan: Plan) -> None:
    """A pipeline's output is `label, score`, and so is a file of truths and scores."""
    truth, scores = plan.truth, plan["scores"]
    if plan.is_chosen("truth") or plan["predicted"] or [output.shape for output in plan.outputs] != [Shape.ONE]:
        return
    if not is_called(truth.name, known.EITHER_SIDE_NAMES) or len(truth.labels) < 2 or not scores[0].is_probability:
        return
    if scores[0].values.min() >= 0.99 / len(truth.labels) and not decides(scores[0], truth):
        message = (
            f"{quoted(truth.name)} looks like a model's predicted label, since the score beside it is high for "
            "every class, as confidence is. Which column holds the truth?"
        )
        raise AmbiguousError(message, "truth", plan.files.columns)


def refuse_labels_chosen_as_scores(plan: Plan) -> None:
    for column in plan["scores"] if plan.is_chosen("scores") else ():
        is_no_score = column.may_be_labels and (not column.is_numeric or len(column.labels) > 2)
        if is_no_score and column.labels <= plan.truth.labels and not plan.choices.positive:
            raise InputError(
                f"{quoted(column.name)} holds the truth's classes, not scores. "
                "Choose it as the predicted label (--predicted)."
            )


def confidence_without_its_label(predictions: Predictions, plan: Plan) -> None:
    score = _lone_score(predictions)
    if not score or plan.is_chosen("is_confidence") or not is_called(score.column, known.CONFIDENCE_NAMES):
        return
    if predictions.rows >= _ROWS_TO_TELL and score.values.min() >= 0.5 and score.values.max() <= 1:
        message = (
            f"{quoted(score.column)} is never under 0.5, so it may be confidence in a predicted label, "
            "but no such label was found. Is it that, or the score for the positive class?"
        )
        raise AmbiguousError(message, "is_confidence", ("confidence", "score"))


def _lone_score(predictions: Predictions) -> ScoreColumn | None:
    """Where it is all the output there is, and names no class."""
    model, *others = predictions.models
    return None if others or predictions.labels or model.predicted is not None else model.score


def blanks_for_a_class(predictions: Predictions, plan: Plan) -> None:
    blanks = sum(entry.count for entry in predictions.left_out if entry.reason == NO_TRUTH)
    if blanks < max(_ROWS_TO_TELL, predictions.rows / 4) or predictions.labels:
        return
    if len(present := np.flatnonzero(tally(predictions.truth, len(predictions.classes)))) == 1:
        raise InputError(
            f"{quoted(plan.truth.name)} holds only {quoted(predictions.classes[present[0]])}, and is empty in "
            f"{counted(blanks)}. If an empty cell means the other class, write that class in it; "
            "if not, remove those rows."
        )


def score_given_another_role(predictions: Predictions, plan: Plan) -> None:
    """Choosing the score as the weight must not hand its role to some other column."""
    is_plain = any(says_output(each.name) and not own_words(each.name) for each in plan["scores"])
    if is_plain or plan.is_chosen("scores") or plan.is_chosen("predicted"):
        return
    is_by_values = any(plan.reasons.get(("scores", column.name)) == Reason.VALUES for column in plan["scores"])
    for role in filter(plan.is_chosen, ("weight", "count", "id", "groups")):
        for column in plan[role]:
            is_named = mentions(column.name, NUMBER_WORDS) and not mentions(column.name, known.POSSIBLE_WEIGHT_NAMES)
            is_named &= column.is_probability or not own_words(column.name)
            if column.is_fractional and (is_named or (is_by_values and lead(column, plan.truth).is_good)):
                message = f"{quoted(column.name)} looks like the score, but was chosen as the {ROLES[role].option}."
                names = [column.name] * (role == "groups") + list(plan.roles.get("scores", [""]))
                raise AmbiguousError(f"{message} Which column is the score?", "scores", names)


def tables_side_by_side(_: Predictions, plan: Plan) -> None:
    """Such as training rows on the left and test rows on the right, under the same headings."""
    if plan.is_chosen("truth") or plan.layout != Layout.CLASS:
        return
    truth = plan.truth
    twins = [each for each in plan.free() if re.fullmatch(rf"{re.escape(truth.name)} \(\d+\)", each.name)]
    if names := [each.name for each in twins if not each.text.equals(truth.text)]:
        message = f"{quoted(truth.name)} heads {len(twins) + 1} columns that differ, as when tables stand side by side."
        raise AmbiguousError(f"{message} Which is the truth to use?", "truth", [truth.name, *names])


def ranks_for_classes(_: Predictions, plan: Plan) -> None:
    refuse_ranks_for_classes(plan)


def refuse_ranks_for_classes(plan: Plan) -> None:
    """`prob_1` and `prob_2` may be for the first and the second choice, which are never the same class."""
    scores = [each for each in plan["scores"] if each.is_fractional]
    if plan.is_chosen("scores") or len(scores) < 2 or len(plan.labels) < 3 or len(plan.truth.cells) < _ROWS_TO_TELL:
        return
    if (np.diff([each.numbers for each in scores], axis=0) > 0).any():
        return
    labels = [each for each in plan.free("predicted", "scores") if each.may_be_labels and not each.is_fractional]
    labels = [each for each in labels if share_labels(plan.truth, each)]
    if len(labels) > 1 and not agreement(labels[0], labels[1]):
        raise InputError(
            f"{listed((each.name for each in scores), 3)} fall in every row, so they are for the model's choices in "
            f"order, and not for classes. Choose {quoted(labels[0].name)} as the predicted label (--predicted), and "
            f"{quoted(scores[0].name)} as the score (--score), which is confidence in it (--confidence)."
        )


CHECKS = (
    ranks_for_classes,
    score_given_another_role,
    tables_side_by_side,
    label_of_a_pipeline,
    confidence_without_its_label,
    blanks_for_a_class,
)
