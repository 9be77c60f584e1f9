"""The decision record: one page that a manager can sign."""

import math

from markupsafe import Markup

from analysis.core import Analysis
from analysis.decision import COST_TOLERANCE, is_at_best, safe_cost_ratios, stability_of
from analysis.rows import OUTCOMES
from metrics.intervals import withheld
from metrics.registry import METRICS

from ..formatting import amount_text, counted, exact_text, percent_text
from ..markup import render
from .rule import rule
from .steering import period, restatement


def key_results(analysis: Analysis) -> list[str]:
    """The scores that bear on this goal."""
    goal, keys = analysis.goal, ["recall", "precision", "fpr", "flagged_share"]
    keys += ["cost"] if analysis.settings.has_costs else []
    return list(dict.fromkeys([goal.key, *keys] if goal and goal.key in METRICS else keys))


def record(analysis: Analysis) -> Markup:
    stability, at_best = stability_of(analysis), is_at_best(analysis)
    return render(
        "record",
        analysis=analysis,
        names=analysis.two_class.names,
        outcomes=OUTCOMES,
        period=period(analysis),
        keys=key_results(analysis),
        intervals=analysis.intervals,
        is_at_best=at_best,
        stability=stability if at_best and not isinstance(stability, str) else None,
        assumptions=assumptions(analysis),
        rule=rule(analysis),
    )


def assumptions(analysis: Analysis) -> list[str]:
    settings, seen = analysis.settings, analysis.two_class.curve
    found = ["Future cases resemble these, and the model was not trained on them.", restatement(analysis)]
    if settings.prevalence is None:
        found.append(f"{percent_text(seen.prevalence)} of cases are “{analysis.two_class.names[1]}”, as in the data.")
    if settings.has_costs:
        amounts = [
            f"a false alarm costs {_money(settings.cost_fp, settings.unit)}",
            f"a miss costs {_money(settings.cost_fn, settings.unit)}",
            *([f"a catch earns {_money(settings.value_tp, settings.unit)}"] if settings.value_tp else []),
            *([f"a correct pass earns {_money(settings.value_tn, settings.unit)}"] if settings.value_tn else []),
        ]
        found.append(f"Each time, {'; '.join(amounts)}.")
    if settings.goal == "fbeta":
        found.append(f"Recall counts {exact_text(settings.beta)} times as much as precision.")
    found += [cost_sensitivity(analysis), withheld(seen) or ""]
    return [sentence for sentence in found if sentence]


def cost_sensitivity(analysis: Analysis) -> str:
    ratios = safe_cost_ratios(analysis, analysis.threshold)
    subject = f"Threshold {exact_text(analysis.threshold)}"
    margin = f"within {percent_text(COST_TOLERANCE)} of the least cost"
    if ratios is None:
        return f"{subject} is not {margin} at any price for the two mistakes: another threshold always does better."
    low, high = ratios
    if math.isinf(high):
        span = f"at least {counted(low, 'false alarm')}" if low else "any number of false alarms"
    else:
        span = f"{amount_text(low)} to {counted(high, 'false alarm')}"
    return f"{subject} stays {margin} while one miss costs as much as {span}."


def _money(amount: float, unit: str) -> str:
    return f"{exact_text(amount)} {unit}".strip()
