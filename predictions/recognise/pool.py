"""The columns that are still without a role, sorted once by what their names say."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from .. import conventions as known
from ..join.columns import Column
from ..names import ends_with, is_called, mentions, own_words, says_id, says_output, says_truth, subject, words
from ..plan import Plan
from . import vetoes
from .evidence import SOME_ROWS, decides, marks_agreement, share_labels

_COMPARED = 12  # columns, in pairs
_NEVER_OUTPUTS = known.WEIGHT_NAMES | known.POSSIBLE_WEIGHT_NAMES | known.ATTRIBUTE_NAMES | known.MODEL_NAMES


@dataclass(eq=False)
class Pool:
    plan: Plan

    @cached_property
    def columns(self) -> list[Column]:
        return self.plan.free()

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.plan.sample)}

    @cached_property
    def outcomes(self) -> dict[Column, Column]:
        """`prob1_outcome` beside `prob1` is what happened, though it is named like an output."""
        by_words = {words(column.own_name): column for column in self.plan.free("scores", "truth")}
        marked = [(said, column) for said, column in by_words.items() if ends_with(column.own_name, known.RESULT_WORDS)]
        pairs = {column: by_words[said[:-1]] for said, column in marked if said[:-1] in by_words}
        return {column: score for column, score in pairs.items() if score.is_fractional and has_classes(column)}

    def is_output(self, column: Column) -> bool:
        """By its name."""
        name = column.own_name
        if not says_output(name) or column in self.outcomes:
            return False
        is_marked = words(name)[:2] in (("y", "test"), ("y", "true")) or words(name)[0] in ("actual", "observed")
        return not (is_marked and ends_with(name, known.SCORE_WORDS) and has_classes(column))

    @cached_property
    def possible_outputs(self) -> list[Column]:
        free = [column for column in self.columns if not says_id(column.name) and column not in self.outcomes]
        free = [column for column in free if not is_called(column.name, _NEVER_OUTPUTS | known.AMOUNT_NAMES)]
        return [column for column in free if not self._is_a_mark(column)]

    def _is_a_mark(self, column: Column) -> bool:
        """The `score` of `answer, response, score` may only say whether the first two agree."""
        if not mentions(column.own_name, known.SCORE_WORDS) or column.is_fractional or not column.has_two_labels:
            return False
        free = self.plan.free("truth", "predicted")[:_COMPARED]
        pairs = combinations([each for each in free if each is not column and each.may_be_labels], 2)
        is_long = len(column.cells) > SOME_ROWS
        return is_long and any(share_labels(*pair) and marks_agreement(column, *pair) for pair in pairs)

    @cached_property
    def named_outputs(self) -> list[Column]:
        chosen = self.plan["scores"] + self.plan["predicted"]
        return chosen + [column for column in self.possible_outputs if self.is_output(column)]

    @cached_property
    def named_labels(self) -> list[Column]:
        """The predicted labels, so far as names can tell before the truth is known."""
        if self.plan["predicted"]:
            return self.plan["predicted"]
        named = [each for each in self.named_outputs if each.may_be_labels and each not in self.plan["scores"]]
        sure = [column for column in named if mentions(column.own_name, known.PREDICTED_WORDS)]
        loose = [each for each in named if not each.is_numeric or each.has_two_labels]
        others = [column for column in self.columns if loose and column not in named and column.may_be_labels]
        return sure or [each for each in loose if any(share_labels(each, other) for other in others)]

    @cached_property
    def _subjects(self) -> dict[Column, frozenset[str]]:
        """Of the columns that could be a truth, and that an output is named after."""
        said = {column: set(own_words(column.own_name)) for column in self.named_outputs}
        mentioned = set().union(*said.values())
        subjects = {each: frozenset(subject(each.own_name)) for each in self.columns if not self.is_output(each)}
        return {
            column: about
            for column, about in subjects.items()
            if about and about <= mentioned and has_classes(column)
            if says_truth(column.name) or not any(about <= said[each] and decides(each, column) for each in said)
        }

    def about(self, truth: Column, outputs: list[Column]) -> list[Column]:
        """Those that are not named for another truth, or for another part of a split."""
        outputs = vetoes.of_one_part(outputs, truth)
        own = frozenset(subject(truth.own_name))
        is_paired = bool(own) and any(own <= set(own_words(each.own_name)) for each in self.named_outputs)
        others = [
            about
            for column, about in self._subjects.items()
            if column.name != truth.name and (is_paired or len(column.labels) <= 3 or says_truth(column.name))
        ]
        kept = [each for each in outputs if not (self.is_output(each) and vetoes.is_for_another(each, own, others))]
        return kept if is_paired or self.plan.is_chosen("truth") or any(map(self.is_output, kept)) else outputs


def has_classes(column: Column) -> bool:
    """A few odd cells, such as the 0.5 of a draw, do not make it a score."""
    if not column.is_fractional:
        return column.may_be_labels
    odd = column.values[column.values % 1 > 0]
    return len(odd) <= known.ODD_SHARE * len(column.values) and len(set(odd)) == 1
