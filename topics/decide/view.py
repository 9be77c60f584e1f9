"""From a goal to a threshold, with the evidence for it."""

from dataclasses import replace

from markupsafe import Markup

from cutline.analysis.analysis import Analysis
from cutline.analysis.outcomes import At, thresholds_of
from cutline.analysis.policy import ALL_FLAGGED, NO_FLAGS
from cutline.components.formatting import coordinates
from cutline.components.live.panel import Columns, Panel, Section
from cutline.components.markup import render
from cutline.metrics.registry import ALL_METRICS
from cutline.metrics.vocabulary import worded
from cutline.topics.threshold.curves import curve_figures, curve_lines
from cutline.topics.threshold.sentence import sentence
from cutline.topics.threshold.slider import steering, threshold_track
from cutline.topics.threshold.view import COST_OF_BOTH, cost_with_review, interval_columns, overview, score_columns

from .answer import answer
from .chart import goal_figure, goal_lines, goal_title
from .rule import rule_to_copy
from .standing import at_best, expected_of, is_at_best, is_held_out
from .words import FLAGS_ALONE, breach_words, part, sensitivity_words


def decision(analysis: Analysis) -> Panel:
    if analysis.goal is None:
        sections = [
            *steering(analysis, has_sentence=False),
            Section(render("no_goal")),
            sentence(analysis),
            overview(analysis),
            rule_to_copy(),
        ]
    else:
        sections = [
            *steering(analysis, has_sentence=False),
            answer(analysis),
            _off_the_best(analysis),
            pictures(analysis),
        ]
        sections += [evidence(analysis), rule_to_copy()]
    return Panel(sections, threshold_track(analysis))


def for_a_room(analysis: Analysis) -> Panel:
    """The slider, one sentence and one picture."""
    sections = [*steering(analysis, has_sentence=False), _with_cost(analysis), pictures(analysis, is_alone=True)]
    return Panel(sections, threshold_track(analysis))


def _with_cost(analysis: Analysis) -> Section:
    said = sentence(analysis, with_cost=analysis.settings.has_costs)

    def columns(at: At) -> Columns:
        return said.columns(at) | score_columns(analysis.outcomes_at(at), ["cost"])

    return Section(said.html, columns, band={**said.band, **COST_OF_BOTH})


def _off_the_best(analysis: Analysis) -> Section:
    """What the slider's own threshold does. At the best, the answer has said that already."""

    def slots(resting: Analysis) -> dict[str, Markup]:
        if is_at_best(resting):
            return {"breaches": Markup("<i data-at-best></i>")}
        return {"breaches": Markup.escape(" ".join(breach_words(resting, resting.outcomes)))}

    said = _with_cost(analysis)
    return replace(said, html=render("off_the_best", sentence=said.html), slots=slots)


def pictures(analysis: Analysis, *, is_alone: bool = False) -> Section:
    """The goal's quantity is drawn on the rows that it is chosen on, where the star is at its best."""
    goal = analysis.goal
    assert goal is not None
    view = analysis.chosen_on if analysis.chosen_on.rows else analysis
    html = render(
        "decide_pictures",
        is_alone=is_alone,
        title=f"{goal_title(goal)} against the threshold",
        rows=part(view) if is_held_out(analysis) else "",
    )

    def columns(at: At) -> Columns:
        lines = {name: coordinates(values) for name, values in goal_lines(analysis, view, thresholds_of(at)).items()}
        return curve_lines(analysis.outcomes_at(at).counts) | lines

    figures = {"precision_recall": curve_figures(analysis)["precision_recall"], "goal": goal_figure(analysis, view)}
    return Section(html, columns, figures)


def _key_results(analysis: Analysis) -> list[str]:
    """The metrics that bear on this goal."""
    goal = analysis.goal
    keys = [each.key for each in (goal, *goal.limits) if each.key in ALL_METRICS] if goal else []
    keys += ["recall", "precision", "fpr", "flagged_share"]
    keys += ["amount_recall", "amount_precision"] if analysis.curve.has_amounts else []
    keys += ["cost"] if analysis.settings.has_costs else []
    return [key for key in dict.fromkeys(keys) if analysis.curve.has_amounts or ALL_METRICS[key].needs != "amounts"]


def evidence(analysis: Analysis) -> Section:
    keys, extremes = _key_results(analysis), [analysis.outcomes_at(policy) for policy in (NO_FLAGS, ALL_FLAGGED)]
    html = render(
        "evidence",
        keys=keys,
        flags_alone=worded(FLAGS_ALONE),
        sign=analysis.sign,
        rows=part(analysis) if analysis.report_on else "",
        best=analysis.best,
        at_best=at_best(analysis),
        expected=expected_of(analysis),
        extremes=extremes,
        dearest=max(abs(outcomes.number("cost")) for outcomes in extremes),
    )
    # Wilson's intervals are quick enough for every stop; the bootstrap's follow when the slider rests.
    quick = [key for key in keys if ALL_METRICS[key].is_proportion and analysis.settings.prevalence is None]
    return Section(
        html,
        lambda at: score_columns(analysis.outcomes_at(at), keys) | interval_columns(analysis, quick)(at),
        resting=interval_columns(analysis, keys),
        band=COST_OF_BOTH,
        paired=cost_with_review,
        slots=lambda resting: {"sensitivity": Markup.escape(sensitivity_words(resting))},
    )
