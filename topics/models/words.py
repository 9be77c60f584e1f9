"""Which model is best, and which of two is better, in words."""

import math

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import Outcomes
from cutline.components.formatting import cases_text, counted, interval_text, p_text, score_text, text_by_key
from cutline.components.live.captions import policy_text
from cutline.components.render.tables import metric_name
from cutline.metrics.models.head_to_head import LEVEL, Lead
from cutline.metrics.registry import CURVE_METRICS, METRICS
from cutline.metrics.vocabulary import in_sentence

from .comparison import comparison_of
from .directions import backwards_rivals
from .pair import Pair
from .ranking import Ranking

_MOST_NAMED = 4
STANDINGS = {"best": "best", "close": "not shown to be worse", "behind": "behind", None: "no value"}


def ranking_sentence(analysis: Analysis, ranking: Ranking) -> str:
    (best, *others), metric = ranking.places, metric_name(ranking.key)
    if best.verdict is None:
        return f"No model has a value for {metric}."
    in_use = analysis.settings.rival

    def called(model: str) -> str:
        return analysis.name_of(model) + " (in use)" * (model == in_use)

    close = [called(each.model) for each in others if each.verdict == "close"]
    opening = f"{called(best.model)} is best by {metric} ({text_by_key(best.value, ranking.key)})"
    if not any(each.verdict for each in others):
        return f"{opening}, and the only model to have a value."
    if backwards := backwards_rivals_warning(analysis):
        return f"{backwards} As the scores stand, {opening}."
    beats_in_use = any(each.model == in_use and each.verdict == "behind" for each in others)
    if not close:
        rest = "every other model" if len(others) > 1 else "the other"
        beaten = f"{called(in_use)} and {rest}" if beats_in_use and len(others) > 1 else rest
        return f"{opening}, and beats {beaten} by more than chance."
    if beats_in_use:
        opening += f", and beats {called(in_use)} by more than chance"
    if len(close) == len(others) > 1:
        return f"{opening}, but no other model is shown to be worse."
    return f"{opening}. {_listed(close)} {'is' if len(close) == 1 else 'are'} not shown to be worse."


def _listed(names: list[str]) -> str:
    named = names if len(names) <= _MOST_NAMED else [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))


def backwards_rivals_warning(analysis: Analysis) -> str:
    if not (names := list(map(analysis.name_of, backwards_rivals(analysis)))):
        return ""
    whose = "their scores" if names[1:] else "its score"
    return f"The ROC AUC of {_listed(names)} is under 0.5, so {whose} may point the other way."


def ranking_notes(analysis: Analysis, ranking: Ranking) -> list[str]:
    """Where the models stand, and on which rows."""
    if analysis.positive is None:
        return ["Each model is judged on the rows that it scored."]
    compared, notes = comparison_of(analysis), []
    if ranking.goal and ranking.is_on_these_rows:
        notes.append(
            f"Each model is at the one threshold that best meets the goal on these rows: {ranking.goal.words}."
        )
    elif ranking.key not in CURVE_METRICS:
        notes.append(f"Each model is at its own {'best for the goal' if ranking.goal else 'threshold'}.")
    if not compared.is_paired:
        notes.append("The models share no rows, so each is judged on its own, by an unpaired test.")
    elif compared.narrowest or compared.leader.row_count < analysis.rows:
        notes.append(f"They are compared on the {counted(compared.leader.row_count, 'row')} that all of them scored.")
    if compared.narrowest:
        name, rows = compared.narrowest
        notes.append(f"Without {analysis.name_of(name)} there would be {rows:,} more.")
    return notes


def _at(outcomes: Outcomes) -> str:
    """A lead is that of the flags."""
    words = policy_text(outcomes.policy.flags_alone, outcomes.cases.sign).removeprefix("threshold ")
    return f" at {words}" if outcomes.cases.score else ""


def lead_sentence(analysis: Analysis, pair: Pair) -> str:
    lead, names, where = pair.lead, [analysis.name_of(name) for name in pair.names], _at(pair.first)
    if lead is None:
        return f"{names[0]} and {names[1]} cannot be compared case by case, as no row has a score from every model."
    if lead.verdict == "unmatched":
        return _unmatched(pair, *names)
    if lead.ahead is None:
        return f"{names[0]}{where} and {names[1]} are level: {_margin(lead, 1)}."
    placed = (names[0] + where, names[1])
    ahead, behind, margin = placed[lead.ahead], placed[1 - lead.ahead], _margin(lead, 1 - 2 * lead.ahead)
    return {
        "better": f"{ahead} is better than {behind}: {margin}.",
        "unsure": f"{ahead} is ahead of {behind}, but that could be chance: {margin}.",
        "untested": f"{ahead} is ahead of {behind}, untested: {margin}.",
        "trade_off": f"Which is better depends on what each mistake costs: against {behind}, {ahead} has {margin}.",
    }[lead.verdict]


def _margin(lead: Lead, sign: int) -> str:
    def change(by: float, one: str, several: str) -> str:
        if not by:
            return f"the same {several}"
        return f"{cases_text(abs(by))} {'more' if by > 0 else 'fewer'} {one if cases_text(abs(by)) == '1' else several}"

    catches = change(sign * lead.caught, "catch", "catches")
    if lead.caught == -lead.false_alarms != 0:
        return f"{catches} from the same number flagged"
    return f"{catches} with {change(sign * lead.false_alarms, 'false alarm', 'false alarms')}"


def _unmatched(pair: Pair, first: str, second: str) -> str:
    metric = METRICS[pair.match]
    wanted, reached = (score_text(float(metric(standing.counts))) for standing in pair.standings)
    cause = "Ties or heavy rows" if pair.first.curve.weighted else "Tied scores"
    return (
        f"{cause} keep {second} from matching the {in_sentence(metric.name)} of {first}{_at(pair.first)} "
        f"({reached} against {wanted}), so neither is called better there."
    )


def threshold_test(analysis: Analysis, pair: Pair) -> str:
    """The test behind the leading sentence; empty where that makes no claim to test."""
    lead, split, (first, second) = pair.lead, pair.disagreement, map(analysis.name_of, pair.names)
    if split and not pair.match:
        return (
            f"Only {first} is right on {cases_text(split.only_first_right)} cases, and only {second} on "
            f"{cases_text(split.only_second_right)} {_tested(split.p_value, 'McNemar, ')}"
        )
    if lead is None or math.isnan(lead.p_value):
        return ""
    where = (
        f"Equal {in_sentence(METRICS[pair.match].name)}, with {second}{_at(pair.second)}" if pair.match else "Mistakes"
    )
    return f"{where}: {(first, second)[lead.ahead or 0]} is ahead {_tested(lead.p_value)}"


def area_verdicts(analysis: Analysis, pair: Pair) -> list[str]:
    (first, second), verdicts = map(analysis.name_of, pair.names), []
    for key, gap in pair.differences.items():
        measure = CURVE_METRICS[key].name
        if math.isnan(gap.value):
            verdicts.append(f"{measure} is undefined, because {CURVE_METRICS[key].undefined}.")
            continue
        sign, ahead = (1, first) if gap.value >= 0 else (-1, second)
        lead = f"{measure}: {ahead} is ahead by {score_text(abs(gap.value))}" if gap.value else f"{measure}: a tie"
        if math.isnan(gap.p_value):
            verdicts.append(f"{lead}, untested.")
            continue
        low, high = sorted(sign * end for end in gap.interval)
        verdicts.append(f"{lead} {_tested(gap.p_value, f'95% interval {interval_text((low, high))}, ')}")
    return verdicts


def _tested(p_value: float, detail: str = "") -> str:
    meaning = "is more than chance would explain" if p_value < LEVEL else "could be chance"
    return f"({detail}{p_text(p_value)}). The difference {meaning}."
