"""Each column that could be the truth, weighed on its name and on how the model's outputs fit it."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import islice

import polars as pl

from .. import conventions as known
from ..convert.classes import is_no_class
from ..convert.unknown_truths import odd_labels
from ..errors import quoted
from ..join.columns import Column
from ..labels import key, match, polarity
from ..names import is_called, is_coded, is_named_after, mentions, own_words, says_truth, subject, words
from . import vetoes
from .class_columns import class_in_name
from .evidence import SOME_ROWS, Skill, add_up, is_recoding, lead, share_labels, skill
from .pool import Pool, has_classes
from .weighing import FIT, HINTED, MARGIN, MATCH, Reading

PLAIN = 7.0  # y_true, actual
LOOSE = 5.5  # reference, gold
LIKELY = 4.0  # label, target
MARKED = 3.5  # true_fraud, gold_member
UNFIT = 2.5  # any of those, over values that could hardly be the truth
ECHO = 2.0  # more, where an output is named after it
_MISMATCH = -3.0
_WEIGHED = 100  # truths, if one of them has a name
_COMPARED = 5  # outputs for each
_REPEATED = r" \(\d+\)$"  # a heading that came before, as when tables stand side by side
_OTHER_ROLES = known.GROUP_NAMES | known.ATTRIBUTE_NAMES | known.MODEL_NAMES | known.DIAGNOSTIC_NAMES
_OTHER_ROLES |= known.WEIGHT_NAMES | known.POSSIBLE_WEIGHT_NAMES | known.AMOUNT_NAMES
_OTHER_ROLES |= known.COUNT_NAMES | known.POSSIBLE_COUNT_NAMES


def name_points(column: Column) -> float:
    name = re.sub(_REPEATED, "", column.own_name)
    if is_called(name, known.LOOSE_TRUTH_NAMES):
        return LOOSE
    if says_truth(name):
        fillers = known.FILLER_WORDS - {"is"}  # is_true may say whether the prediction was right
        is_plain = set(words(name)) <= known.TRUTH_WORDS | known.LIKELY_TRUTH_NAMES | fillers
        return PLAIN if is_plain or is_called(name, known.TRUTH_NAMES) else MARKED
    if is_called(name, known.LIKELY_TRUTH_NAMES):
        return LIKELY
    if mentions(name, known.ALGORITHM_WORDS | known.GROUP_NAMES | known.POSSIBLE_WEIGHT_NAMES):
        return 0
    return HINTED if mentions(name, known.TRUTH_HINTS | known.JUDGE_WORDS) or is_called(name, known.EVENT_NAMES) else 0


class Truths:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.passed_over: list[str] = []  # sentences on what was vetoed, for when nothing is left

    @cached_property
    def candidates(self) -> dict[Column, float]:
        """With the points for their names, most first."""
        found = [column for column in self.pool.columns if not self.pool.is_output(column)]
        points = {column: name_points(column) + ECHO * self.is_echoed(column) for column in found}
        return dict(sorted(points.items(), key=lambda item: -item[1]))

    def readings(self) -> list[Reading]:
        """Values are slow to look at, so a column is passed over once no values could make up for its name."""
        found: list[Reading] = []
        for column, names in self.candidates.items():
            if found and not is_coded(column.name, found[0].column.name):
                best = max(found, key=lambda reading: reading.points)
                is_beaten = names + MATCH + FIT <= best.points - MARGIN and names <= best.names
                if is_beaten or (len(found) >= _WEIGHED and names < best.names):
                    continue
            if reading := self._weighed(column, names):
                found.append(reading)
        return _without_recodings(found)

    def is_echoed(self, column: Column) -> bool:
        """As `dropout` is by `dropout_proba`, and a competition's solution by a submission."""
        if column in self.pool.outcomes:
            return True
        about = subject(column.own_name)
        if column.file in self.pool.plan.files.of_outputs or all(word.isdigit() for word in about):
            return False
        return about in self._named_by_outputs

    @cached_property
    def _named_by_outputs(self) -> set[tuple[str, ...]]:
        submitted = [column for column in self.pool.columns if column.file in self.pool.plan.files.of_outputs]
        named = {own_words(column.own_name) for column in self.pool.named_outputs + submitted}
        return named | {tuple(word for word in said if word not in known.ALGORITHM_WORDS) for said in named}

    def _weighed(self, column: Column, names: float) -> Reading | None:
        if column.is_list:
            kinds = set(column.sets) if column.holds_indicators else set(map(frozenset, column.sets))
            varies = (column.holds_indicators or column.holds_sets) and len(kinds) > 1
            return Reading(column, names, Skill(), MATCH) if varies and names >= HINTED else None
        if not has_classes(column):  # a soft label is to be refused, and not to yield to some flag
            return Reading(column, UNFIT, Skill(), _MISMATCH) if name_points(column) >= MARKED else None
        truth = _without_odd_cells(column)
        outputs = self._outputs_for(truth)
        is_predicted = any(share_labels(truth, each) for each in outputs if each.may_be_labels)
        is_scored = any(each.is_fractional and self._class_of(each, truth) for each in outputs)
        is_matched = is_scored or (is_predicted and None in map(polarity, truth.labels))
        is_for_another_role = is_called(column.name, _OTHER_ROLES) and not is_matched
        if not is_predicted and vetoes.names_cases(column):  # a last resort, as it may have very many classes
            is_possible = names >= MARKED and not vetoes.is_prose(column)
            return Reading(column, 0.5, Skill(), -FIT) if is_possible else None
        if is_for_another_role or self._is_vetoed(truth, outputs):
            return None
        may_be_a_class = self._is_comparable(truth) if self.pool.named_labels else _is_yes_or_no(truth)
        is_blank = len(truth.labels) < 2 and not is_scored and not may_be_a_class
        is_measurement = truth.is_numeric and len(truth.labels) > SOME_ROWS and names < PLAIN
        if is_blank or is_measurement:
            names = UNFIT * (names >= MARKED)
        if not self._tells_the_side(truth, outputs):
            names = 0
        fits = [self._fit(truth, output) for output in outputs]
        if not names and not any(map(self.pool.is_output, outputs)) and not is_scored and not add_up(outputs):
            fits = fits if len(self._flags) == 1 else []  # with nothing named, a fit may be that of two features
        if 0 < names < MARKED and all(found.is_chance for found in fits):  # it may be the output that is misnamed
            fits += [self._fit(truth, output) for output in self._unnamed_scores[:_COMPARED]]
        best = max(fits, key=lambda found: (found.size / found.error, found.fewest), default=Skill())
        return Reading(column, names, best, self._match(truth, outputs, is_matched, is_predicted))

    def _match(self, truth: Column, outputs: list[Column], is_matched: bool, is_predicted: bool) -> float:
        """Whether it has the classes that the outputs are for."""
        if truth.holds_sets or (is_matched and len(truth.labels) > 1):
            return MATCH
        scores = [column for column in outputs if column.is_fractional]
        if add_up(scores):
            return 0 if len(scores) == len(truth.labels) else _MISMATCH
        has_few = len(truth.labels) == 2 or (len(truth.labels) > 2 and (is_predicted or len(outputs) > len(scores)))
        return 0 if has_few and (not self.pool.named_labels or self._is_comparable(truth)) else _MISMATCH

    def _is_comparable(self, truth: Column) -> bool:
        return any(match(label, truth.labels) for each in self.pool.named_labels for label in each.labels)

    def _outputs_for(self, truth: Column) -> list[Column]:
        """The named outputs and those named for its classes; failing those, whatever could be a model's."""
        others = [column for column in self.pool.possible_outputs if column.name != truth.name]
        bare = [column for column in others if key(column.own_name) in truth.labels and column.is_fractional]
        named = self.pool.about(truth, self.pool.named_outputs)
        named = [each for each in named if each.is_numeric or each.is_vector or not vetoes.names_cases(each)]
        named.sort(key=lambda each: not each.may_be_labels)
        named.sort(key=lambda each: not is_named_after(each.own_name, truth.own_name))
        if found := [each for each in named if not vetoes.is_about_an_output(each, truth)][:_COMPARED] + bare[:2]:
            return found
        alike = [each for each in self._unnamed_labels if each.name != truth.name and share_labels(truth, each)]
        return (self._unnamed_scores or alike)[:_COMPARED]

    @cached_property
    def _unnamed_scores(self) -> list[Column]:
        numbers = [column for column in self.pool.possible_outputs if column.is_fractional and not has_classes(column)]
        return [column for column in numbers if column.is_probability] or numbers[:1] * (len(numbers) == 1)

    @cached_property
    def _unnamed_labels(self) -> list[Column]:
        found = [each for each in self.pool.possible_outputs if each.may_be_labels and not says_truth(each.own_name)]
        return [column for column in found[: 2 * _WEIGHED] if not vetoes.names_cases(column)]

    def _tells_the_side(self, truth: Column, outputs: list[Column]) -> bool:
        """Beside unnamed labels of the same kind, `label` or `churn` is as likely to be the prediction."""
        name = truth.own_name
        if any(self.pool.is_output(each) or each.is_fractional for each in outputs) or not outputs:
            return True
        is_telling = says_truth(name) or mentions(name, known.JUDGE_WORDS | {"target", "y"}) or self.is_echoed(truth)
        return is_telling or all(mentions(each.own_name, known.ALGORITHM_WORDS) for each in outputs)

    def _class_of(self, score: Column, truth: Column) -> str | None:
        """The class that a score is named for, if that is more than a 0 or a 1."""
        named = class_in_name(score.own_name, truth.labels)
        return named.label if named and (len(truth.labels) > 2 or polarity(named.label) is None) else None

    def _fit(self, truth: Column, output: Column) -> Skill:
        if output.is_vector:
            return skill(truth, output.likeliest)
        if output.is_fractional or (output.is_numeric and len(output.labels) > len(truth.labels) == 2):
            return lead(output, truth, self._class_of(output, truth))
        return skill(truth, output)

    def _is_vetoed(self, truth: Column, outputs: list[Column]) -> bool:
        """It is the prediction over again, or says whether that was right."""
        if truth.labels and truth.labels <= known.OUTCOME_LABELS:
            return True
        may_be_predicted = name_points(truth) < MARKED or is_called(truth.own_name, known.EITHER_SIDE_NAMES)
        scores = [column for column in outputs if column.is_fractional]
        if may_be_predicted and not self.pool.named_labels:
            if len(scores) == 1 and vetoes.is_of_a_pipeline(truth, scores[0]):
                return self._passed_over(truth, "since the score beside it is high for every class, as confidence is")
            if any(vetoes.is_thresholded(truth, score) for score in scores):
                return self._passed_over(truth, "since a threshold on the score gives it")
        if len(truth.labels) > 2:
            return False
        if truth.labels and truth.labels <= known.GRADE_WORDS and len(self._flags) > 1:
            return not any(share_labels(truth, each) for each in self.pool.named_labels)
        chances = [column for column in outputs if column.is_vector or column.is_probability]
        favoured = self.pool.named_labels or [column.likeliest for column in chances]
        places = self.pool.places
        return any(
            vetoes.is_grade(truth, other, predicted, is_later=places[truth.name] > places[other.name])
            for other in self._flags
            if other.name != truth.name
            for predicted in favoured[:3]
            if predicted.name != other.name
        )

    @cached_property
    def _flags(self) -> list[Column]:
        """The likeliest columns of few classes, of which a grade could be made."""
        found = (column for column in self.candidates if not vetoes.names_cases(column) and column.may_be_labels)
        return list(islice(found, 3 * _COMPARED))

    def _passed_over(self, column: Column, reason: str) -> bool:
        self.passed_over.append(f"{quoted(column.name)} looks like a model's predicted label, {reason}.")
        return True


def _is_yes_or_no(column: Column) -> bool:
    return bool(column.labels) and None not in map(polarity, column.labels)


def _without_odd_cells(column: Column) -> Column:
    """As it will be counted: without a draw, a `pending` or a -100."""
    if not 2 < len(column.labels) < SOME_ROWS:
        return column
    odd = column.labels & (known.IGNORE_LABELS | known.MISSING_OR_CLASS)
    odd |= set(filter(is_no_class, column.labels)) | odd_labels(Counter(filter(None, column.keys)))
    if not odd or len(column.labels - odd) != 2:
        return column
    cells = [label if label and label not in odd else None for label in column.keys]
    return replace(column, cells=pl.Series(cells, dtype=pl.String))


def _without_recodings(readings: list[Reading]) -> list[Reading]:
    """Columns with the same classes are one reading, that in the model's terms: `label` and Spark's `indexedLabel`."""
    kept: list[Reading] = []
    for reading in readings:
        same = next((each for each in kept if _are_one(each.column, reading.column)), None)
        if same is None:
            kept.append(reading)
        elif reading.values > same.values:
            kept[kept.index(same)] = replace(reading, names=max(same.names, reading.names))
    return kept


def _are_one(named: Column, other: Column) -> bool:
    if not is_recoding(named, other) or len(named.labels) < 2:
        return False
    is_long = len(named.cells) > SOME_ROWS
    is_renamed = named.labels.isdisjoint(other.labels) or named.text.equals(other.text)
    is_twin = bool(re.search(_REPEATED, other.own_name))
    return named.text.equals(other.text) if is_twin else is_coded(other.name, named.name) or (is_long and is_renamed)
