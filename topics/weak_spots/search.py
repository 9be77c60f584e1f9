"""Weak spots: where misses, false alarms or errors gather, at the threshold in force."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import msgspec
import numpy as np

from cutline.analysis.analysis import Analysis
from cutline.analysis.conditions import in_words, matching
from cutline.analysis.group_columns import narrowed
from cutline.analysis.policy import FLAG, final_calls
from cutline.analysis.sample import is_independent, swept_share
from cutline.analysis.spare_columns import SpareColumn, spare_columns
from cutline.analysis.two_class import Rows, among
from cutline.metrics.arrays import Array, Floats, Mask, ratio
from cutline.metrics.classes import confusion
from cutline.metrics.counts import EVEN_STAKES
from cutline.metrics.curves.restating import AS_OBSERVED
from cutline.metrics.curves.sweeps import are_counts, case_weights
from cutline.metrics.inference.effective import Effective, effective
from cutline.metrics.slices.segments import CONFIRMED, RISK, find_segments, stands_out, thinned
from cutline.predictions.model import Predictions

Kind = Literal["misses", "false_alarms", "errors"]
Cases = Annotated[float, msgspec.Meta(ge=0, le=1e300)]
MOST_SPOTS = 6
_MOST_CLASSES = 100  # for a spot to carry its matrix


class Finding(msgspec.Struct, frozen=True):
    """What is said of a weak spot. Its cases are the positives for misses, and the negatives for false alarms."""

    kind: Kind
    words: str  # "channel is phone and amount is under 20"
    mistakes: Cases
    cases: Cases
    other_mistakes: Cases
    other_cases: Cases

    @property
    def rate(self) -> float:
        return float(ratio(self.mistakes, self.cases))

    @property
    def rate_elsewhere(self) -> float:
        return float(ratio(self.other_mistakes, self.other_cases))

    @property
    def share(self) -> float:
        """Of all mistakes of its kind."""
        return float(ratio(self.mistakes, self.mistakes + self.other_mistakes))

    @property
    def harm(self) -> float:
        """The share of those that would go, if the spot were like the rest."""
        return self.share * (1 - self.rate_elsewhere / self.rate)


@dataclass(frozen=True, eq=False)
class Spot:
    finding: Finding
    where: list[str]  # with the filter in force, so that it selects these rows by itself
    rows: int
    matrix: Floats | None


@dataclass(frozen=True, eq=False)
class _Calls:
    """Of the rows in view."""

    rows: Rows
    truth: Array
    predicted: Array
    is_mistake: Mask
    classes: int
    at_risk: dict[Kind, Mask]


def weak_spots(analysis: Analysis) -> list[Spot]:
    """The worst first."""
    if analysis.positive is None:
        return analysis.many_class.memo(_search, lambda: _search(analysis))
    return analysis.two_class.memo((_search, replace(analysis.outcomes, stakes=EVEN_STAKES)), lambda: _search(analysis))


def _calls(analysis: Analysis) -> _Calls:
    if analysis.positive is None:
        many, classes = analysis.many_class, len(analysis.predictions.classes)
        is_wrong, everyone = many.truth != many.predicted, np.ones(len(many.truth), dtype=bool)
        return _Calls(many.rows, many.truth, many.predicted, is_wrong, classes, {"errors": everyone})
    judged, actions = analysis.two_class, analysis.outcomes.actions
    truth, flags = judged.truth, actions == FLAG
    is_mistake = final_calls(truth, actions) != truth
    return _Calls(judged.rows, truth, flags, is_mistake, 2, {"misses": truth, "false_alarms": ~truth})


def _search(analysis: Analysis) -> list[Spot]:
    columns = spare_columns(analysis).usable
    if not columns:
        return []
    calls = _calls(analysis)
    spots = [spot for kind in calls.at_risk for spot in _of_kind(kind, analysis, calls, columns)]
    return sorted(spots, key=lambda spot: -spot.finding.harm)[:MOST_SPOTS]


def _of_kind(kind: Kind, analysis: Analysis, calls: _Calls, columns: list[SpareColumn]) -> list[Spot]:
    predictions, at_risk = analysis.predictions, calls.at_risk[kind]
    weights, counts = among(predictions.weights, calls.rows), among(predictions.counts, calls.rows)
    cases = case_weights(weights, counts)
    if counts is not None and not are_counts(counts):
        counts = None
    is_mistake, stated = calls.is_mistake, cases
    if analysis.positive is not None and (by := analysis.outcomes.multipliers) != AS_OBSERVED:
        stated = np.where(calls.truth, by.positives, by.negatives) * (1 if cases is None else cases)
    places, searched = thinned(is_mistake, at_risk if cases is None else at_risk & (cases > 0), counts)
    rows = places if isinstance(calls.rows, slice) else calls.rows[places]
    features = [column.feature.take(rows) for column in columns]

    spots = []
    for segment, needed in find_segments(features, is_mistake[places], searched, RISK / len(calls.at_risk)).items():
        conditions = [columns[term.feature].condition(term) for term in segment]
        inside = matching(conditions, predictions)[calls.rows]  # as the filter reads them, so that it agrees
        own = inside[at_risk], is_mistake[at_risk]
        elsewhere, here = confusion(*own, 2, among(stated, at_risk)).tolist()
        finding = Finding(kind, in_words(conditions), here[1], sum(here), elsewhere[1], sum(elsewhere))
        if finding.rate > finding.rate_elsewhere and _holds(predictions, calls, at_risk, inside, needed):
            matrix = None
            if calls.classes <= _MOST_CLASSES:
                matrix = confusion(calls.truth[inside], calls.predicted[inside], calls.classes, among(stated, inside))
            spots.append(Spot(finding, narrowed(analysis, conditions), int(inside.sum()), matrix))
    return spots


def _holds(predictions: Predictions, calls: _Calls, at_risk: Mask, inside: Mask, needed: float) -> bool:
    """Weights only call for a second look. With clusters the search is too sure, so the whole bar applies again."""
    if is_independent(predictions):
        return True

    def evidence(chosen: Mask) -> Effective:
        places = np.flatnonzero(chosen & at_risk)
        rows = places if isinstance(calls.rows, slice) else calls.rows[places]
        return effective(swept_share(predictions, rows, calls.is_mistake[places]), 1, None, "recall")

    return stands_out(evidence(inside), evidence(~inside), needed if predictions.clusters else CONFIRMED)


class SharedSpots(msgspec.Struct, frozen=True):
    """The findings that a link carries, with the view that they were found in. They hold no row."""

    findings: Annotated[list[Finding], msgspec.Meta(max_length=MOST_SPOTS)]
    names: tuple[str, str] | None  # of the two classes, negative first
    model: str
    rule: float | Literal["each group", "labels"]
    scope: str


def found_in(analysis: Analysis) -> SharedSpots:
    rule: float | Literal["each group", "labels"] = "labels"
    if analysis.has_threshold:
        rule = "each group" if analysis.policy.group_cuts else analysis.policy.cut.flag_from
    findings = [spot.finding for spot in weak_spots(analysis)]
    names = None if analysis.positive is None else analysis.names
    return SharedSpots(findings, names, analysis.model.name, rule, analysis.scope)


def packed_spots(analysis: Analysis) -> str:
    """For `Settings.spots`; empty where there is nothing to search."""
    if (analysis.predictions.labels and analysis.positive is None) or not spare_columns(analysis).usable:
        return ""
    return msgspec.json.encode(found_in(analysis)).decode()


def unpacked_spots(text: str) -> SharedSpots | None:
    try:
        shared = msgspec.json.decode(text, type=SharedSpots)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None
    fit = [(finding.kind == "errors") == (shared.names is None) for finding in shared.findings]
    return shared if all(fit) else None
