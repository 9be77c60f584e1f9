"""A view in two lines, by which My work tells one entry from another."""

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import counted, percent_text
from cutline.components.live.captions import policy_text
from cutline.store.working_copies import Headline


def headline_of(analysis: Analysis) -> Headline:
    return Headline(" · ".join(_decision(analysis)), " · ".join([*_numbers(analysis), analysis.rows_label]))


def _decision(analysis: Analysis) -> list[str]:
    settings = analysis.settings
    if not analysis.has_threshold:
        return []
    rule = policy_text(analysis.policy, analysis.sign)
    rule = rule[0].upper() + rule[1:]
    if len(analysis.predictions.models) > 1:
        rule += f" on {analysis.model.name}"
    goal = [f"Goal: {analysis.goal.words}"] if analysis.goal else []
    return [rule, *goal, *([counted(len(settings.pins), "pin")] if settings.pins else [])]


def _numbers(analysis: Analysis) -> list[str]:
    if analysis.positive is None:
        if labels := analysis.predictions.labels:
            return [counted(len(labels), "label")]
        return [f"Accuracy {percent_text(analysis.many_class.scores['accuracy'])}"]
    recall, precision = map(analysis.outcomes.number, ("recall", "precision"))
    return [
        f"Catches {percent_text(recall)} of “{analysis.names[1]}”",
        f"{percent_text(precision)} of flags are right" + " (restated)" * analysis.settings.is_restated,
    ]
