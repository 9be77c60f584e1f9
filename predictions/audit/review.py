"""The audit of a reading: every check in turn, then the notes."""

from dataclasses import replace

from ..infer.plan import Plan
from ..model import Predictions
from ..table import Table
from .checks import CHECKS, refuse_label_of_a_pipeline, refuse_labels_chosen_as_scores, refuse_ranks_for_classes
from .remarks import remarks
from .rivals import refuse_a_better_truth, refuse_a_poor_reading


def review(predictions: Predictions, plan: Plan, table: Table) -> Predictions:
    for check in CHECKS:
        check(predictions, plan)
    refuse_a_poor_reading(predictions, plan, table)
    return replace(predictions, notes=tuple(dict.fromkeys([*predictions.notes, *remarks(predictions, plan)])))


def review_refusal(plan: Plan) -> None:
    """Where the columns could not be read as planned, the cause may be the plan. If so, this asks about that."""
    refuse_label_of_a_pipeline(plan)
    refuse_labels_chosen_as_scores(plan)
    refuse_ranks_for_classes(plan)
    refuse_a_better_truth(plan)
