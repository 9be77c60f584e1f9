"""What the other columns say about one that may be the truth. Each list is made once, however wide the file."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from .. import conventions as known
from ..join.columns import Column
from ..labels import key, polarity
from ..names import is_called, mentions, says_id, says_output, says_truth, words
from .class_columns import class_in_name
from .evidence import POOR, agreement, fit, marks_agreement, share_labels, skill, surely_decides
from .plan import Plan

_COMPARED = 50  # columns
_ROWS_TO_TELL = 50
_OTHER_ROLES = (
    known.GROUP_NAMES
    | known.ATTRIBUTE_NAMES
    | known.MODEL_NAMES
    | known.DIAGNOSTIC_NAMES
    | known.WEIGHT_NAMES
    | known.POSSIBLE_WEIGHT_NAMES
    | known.COUNT_NAMES
    | known.POSSIBLE_COUNT_NAMES
    | known.AMOUNT_NAMES
)


def is_plainly_named(column: Column) -> bool:
    """Such as `y_true` or `actual`."""
    fillers = known.FILLER_WORDS - {"is"}  # is_true may say whether the prediction was right
    extra = set(words(column.own_name)) - known.TRUTH_WORDS - fillers - known.LIKELY_TRUTH_NAMES
    return says_truth(column.own_name) and (len(words(column.own_name)) == 1 or not extra)


@dataclass(eq=False)
class Clues:
    plan: Plan

    @cached_property
    def candidates(self) -> list[Column]:
        return [column for column in self.plan.free() if not says_output(column.own_name) and not column.is_list]

    @cached_property
    def possible(self) -> list[Column]:
        """The candidates whose values could be the truth."""
        named = [each for each in self.candidates if not says_id(each.name) and not is_called(each.name, _OTHER_ROLES)]
        named = [column for column in named if not column.is_fractional]
        return [each for each in named if not (each.is_unique and len(each.cells) > 2) and each.may_be_labels]

    @cached_property
    def outputs(self) -> list[Column]:
        chosen = self.plan["scores"] + self.plan["predicted"]
        return chosen or [column for column in self.plan.free() if says_output(column.own_name)]

    @cached_property
    def predicted(self) -> list[Column]:
        named = [column for column in self.plan.free() if says_output(column.own_name) and column.may_be_labels]
        sure = [column for column in named if mentions(column.own_name, known.PREDICTED_WORDS)]
        likely = [column for column in named if not column.is_numeric or column.has_two_labels]
        return (self.plan["predicted"] or sure or likely)[:_COMPARED]

    @cached_property
    def favoured(self) -> list[Column]:
        """The predicted labels, or else those that the scores favour."""
        scores = [column for column in self.outputs[:_COMPARED] if column.is_vector or column.is_probability]
        return self.predicted or [column.likeliest for column in scores]

    @cached_property
    def pipeline_label(self) -> Column | None:
        """A `label` beside a `score` that is never under a half is what a pipeline predicted."""
        columns = self.plan.free()
        score = next((column for column in columns if words(column.own_name) in (("score",), ("confidence",))), None)
        if score is None or not score.is_probability or not score.is_fractional:
            return None
        beside = [column for column in columns if column.file == score.file]
        label = next((column for column in beside if words(column.own_name) == ("label",)), None)
        if label is None or any(mentions(column.own_name, known.PREDICTED_WORDS) for column in beside):
            return None
        steps = np.diff(score.values)
        is_top_of_sorted_file = len(steps) > 500 and bool((steps <= 0).all())
        is_long_enough = len(score.values) >= 8 or any(name.startswith("label_") for name in label.labels)
        least = 1 / max(2, len(label.labels))
        return label if is_long_enough and score.values.min() >= least and not is_top_of_sorted_file else None

    @cached_property
    def _by_key(self) -> dict[str, Column]:
        return {key(column.own_name): column for column in self.plan.free("scores")}

    def names_scores(self, column: Column) -> bool:
        """Whether its labels turn up in the names of score columns."""
        bare = [self._by_key[label] for label in column.labels if label in self._by_key]
        scores = [*bare, *self.outputs[:_COMPARED]]
        return any(class_in_name(score.own_name, column.labels) and score.is_fractional for score in scores)

    def is_echoed(self, column: Column) -> bool:
        return any(share_labels(column, other) for other in self.predicted) or self.names_scores(column)

    def is_the_model_s(self, column: Column) -> bool:
        """A `flagged` that is just a threshold on the score, with scores crowding both sides of it."""
        for score in [each for each in self.outputs[:5] if not self.predicted and surely_decides(each, column)]:
            values = np.sort(score.values)
            below = int((column.keys == column.keys[np.nanargmin(score.numbers)]).sum())
            if below < len(values) and values[below] - values[below - 1] < 0.1 * (values[-1] - values[0]):
                return len(values) >= _ROWS_TO_TELL
        return False

    def is_other_text(self, column: Column) -> bool:
        """A `reference` that has none of the predicted labels, or says one thing throughout, beside `human_label`."""
        is_blank = len(column.labels) < 2 and all(polarity(label) is None for label in column.labels)
        if not (is_blank or is_called(column.own_name, known.LOOSE_TRUTH_NAMES)) or self.is_echoed(column):
            return False
        named = [
            each for each in self.candidates if each is not column and mentions(each.name, known.LIKELY_TRUTH_NAMES)
        ]
        if any(each.may_be_labels and self.is_echoed(each) for each in named):
            return True
        return is_blank and any(each.has_two_labels for each in named) and len(self.plan.files.labels_of(column)) < 2

    def is_grade(self, column: Column) -> bool:
        """It equals "another column equals the prediction". Of two yes-or-no columns, each does so for the other."""
        if column.labels and column.labels <= known.GRADE_WORDS and not self.is_echoed(column):
            return any(other is not column for other in self.possible)
        if len(column.labels) > 2 or not self.favoured:
            return False
        pairs = product([other for other in self.possible[:_COMPARED] if other is not column], self.favoured[:5])
        return any(marks_agreement(column, *pair) and self._is_likelier(*pair, column) for pair in pairs)

    def _is_likelier(self, truth: Column, predicted: Column, grade: Column) -> bool:
        """A truth is spelled as the predictions are and fits them, and a grade is added after it."""
        if len(truth.labels) > 2:
            return True
        if any(mentions(each.own_name, known.GRADE_WORDS) for each in (truth, grade)):
            return mentions(grade.own_name, known.GRADE_WORDS)
        spelling = bool(truth.labels & predicted.labels) - bool(grade.labels & predicted.labels)
        place = 1 if self.candidates.index(grade) > self.candidates.index(truth) else -1
        gap = skill(truth, predicted).size - skill(grade, predicted).size
        is_named = is_plainly_named(grade) or is_called(grade.own_name, known.LIKELY_TRUTH_NAMES)
        return spelling + place + (gap > POOR) - (gap < -POOR) > is_named

    def in_the_model_s_terms(self, codings: Sequence[Column]) -> Column:
        """Of columns that have the same classes under other names or numbers, as `label` and `indexedLabel` do."""

        def merit(coding: Column) -> tuple[bool, float]:
            return self.names_scores(coding), max((agreement(coding, each) for each in said), default=0)

        said = self.predicted or [column.likeliest for column in self.outputs if column.is_vector]
        return max(codings, key=merit) if len(codings) > 1 else codings[0]

    def only_one_that_fits(self, candidates: Sequence[Column]) -> list[Column]:
        """A feature can fit the outputs better than the truth does, so every other must be plainly unrelated."""
        outputs = [column for column in self.outputs if column.is_fractional][:1] or self.predicted[:1]
        fits = {column: fit(column, output) for column in candidates for output in outputs if len(candidates) > 1}
        related = [column for column, found in fits.items() if not (found.is_ruled_out and found.size < POOR)]
        return related if len(related) == 1 and fits[related[0]].is_good else []
