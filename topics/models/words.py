"""Which of two models is better, in words."""

import math

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import amount_text, exact_text, interval_text, p_text, score_text
from cutline.components.live.captions import policy_text
from cutline.metrics.head_to_head import LEVEL, Lead
from cutline.metrics.registry import CURVE_METRICS, METRICS

from .comparison import (
    comparison_of,
    differences,
    disagreement_at_rest,
    follows,
    lead_of,
    rival_of,
    standing,
)


def _names(analysis: Analysis) -> tuple[str, str]:
    return analysis.model.name, rival_of(analysis).model.name


def _where(analysis: Analysis) -> str:
    """A lead is that of the flags."""
    return (
        f" at {policy_text(analysis.policy.flags_alone).removeprefix('threshold ')}" if analysis.has_threshold else ""
    )


def lead_sentence(analysis: Analysis) -> str:
    lead, names = lead_of(analysis), _names(analysis)
    if lead is None:
        return f"{names[0]} and {names[1]} cannot be compared case by case, as no row has a score from every model."
    if lead.verdict == "unmatched":
        return _unmatched(analysis)
    where = _where(analysis)
    if lead.ahead is None:
        return f"{names[0]}{where} and {names[1]} are level: {_margin(analysis, lead, 1)}."
    placed = (names[0] + where, names[1])
    ahead, behind, margin = placed[lead.ahead], placed[1 - lead.ahead], _margin(analysis, lead, 1 - 2 * lead.ahead)
    return {
        "better": f"{ahead} is better than {behind}: {margin}.",
        "unsure": f"{ahead} is ahead of {behind}, but that could be chance: {margin}.",
        "untested": f"{ahead} is ahead of {behind}, untested: {margin}.",
        "trade_off": f"Which is better depends on what each mistake costs: against {behind}, {ahead} has {margin}.",
    }[lead.verdict]


def _margin(analysis: Analysis, lead: Lead, sign: int) -> str:
    def change(by: float, one: str, several: str) -> str:
        if not by:
            return f"the same {several}"
        return f"{amount_text(abs(by))} {'more' if by > 0 else 'fewer'} {one if abs(by) == 1 else several}"

    catches = change(sign * lead.caught, "catch", "catches")
    if lead.caught == -lead.false_alarms != 0:
        return f"{catches} from the same number flagged"
    return f"{catches} with {change(sign * lead.false_alarms, 'false alarm', 'false alarms')}"


def _unmatched(analysis: Analysis) -> str:
    metric, (first, second) = METRICS[analysis.settings.match], _names(analysis)
    wanted, reached = (
        score_text(float(metric(standing(analysis, judged).counts)))
        for judged in (comparison_of(analysis).leader, rival_of(analysis))
    )
    cause = "Ties or heavy rows" if analysis.two_class.curve.weighted else "Tied scores"
    where = _where(analysis)
    return (
        f"{cause} keep {second} from matching the {metric.name.lower()} of {first}{where} "
        f"({reached} against {wanted}), so neither is called better there."
    )


def threshold_test(analysis: Analysis) -> str:
    """The test behind the leading sentence; empty where that makes no claim to test."""
    lead, split, (first, second) = lead_of(analysis), disagreement_at_rest(analysis), _names(analysis)
    if lead is None or split is None:
        return comparison_of(analysis).withheld
    rival = rival_of(analysis)
    if follows(analysis, rival):
        if math.isnan(lead.p_value):
            return ""
        where = f"with {second} at {exact_text(standing(analysis, rival).threshold)}"
        ahead = f"{(first, second)[lead.ahead or 0]} is ahead"
        return f"Equal {METRICS[analysis.settings.match].name.lower()}, {where}: {ahead} {_tested(lead.p_value)}"
    return (
        f"Only {first} is right on {amount_text(split.only_first_right)} cases, and only {second} on "
        f"{amount_text(split.only_second_right)} {_tested(split.p_value, 'McNemar, ')}"
    )


def area_verdicts(analysis: Analysis) -> list[str]:
    (first, second), verdicts = _names(analysis), []
    for key, gap in differences(analysis).items():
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
