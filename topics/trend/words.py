"""Whether the results are steady over time, in words."""

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import counted, p_text, percent_text, threshold_text
from cutline.components.live.captions import policy_text
from cutline.metrics.over_time.days import are_days
from cutline.metrics.over_time.trend import TrendChange
from cutline.metrics.registry import METRICS
from cutline.metrics.vocabulary import in_sentence, worded

from .timeline import Timeline, calendar_of, timeline_of


def trend_sentences(analysis: Analysis) -> list[str]:
    """The verdict, and then any further changes, and what it does not cover."""
    timeline = timeline_of(analysis)
    found = timeline.trend(analysis.outcomes)
    where = (
        f" at {policy_text(analysis.policy, analysis.sign).removeprefix('threshold ')}"
        if analysis.has_threshold
        else ""
    )
    periods = counted(len(timeline.names), timeline.period)
    if found.changes:
        first, *others = (_change_words(change, timeline, analysis.sign) for change in found.changes)
        verdict = [f"Changed{where}: {first}", *(words[0].upper() + words[1:] for words in others)]
    elif found.verdict == "steady":
        chance = "chance and the variation between days" if are_days(timeline.daily.dates) else "chance"
        verdict = [f"Steady{where}: over {periods}, nothing changed by more than {chance} would explain."]
    else:
        verdict = [f"There is too little data over {periods} to say whether the results are steady."]
    if timeline.judged.unseen:
        verdict.append(worded("Recall and prevalence cannot be judged, as a range of scores has no truths."))
    elif found.awaiting:
        first = timeline.names[found.awaiting[0]]
        when = f"in {first}" if first == timeline.names[-1] else f"from {first} on"
        change = "a further change" if found.changes else worded("a change in recall, precision or prevalence")
        verdict.append(f"Truths are still missing {when}, and could yet show {change}.")
    return [*verdict, *_other_parts(analysis, timeline)]


def _other_parts(analysis: Analysis, timeline: Timeline) -> list[str]:
    """A split by time leaves whole periods out of view."""
    if not analysis.report_on:
        return []
    every = calendar_of(analysis.across_parts).names(timeline.period)
    if not (left_out := [name for name in every if name not in timeline.names]):
        return []
    span = f"from {left_out[0]} to {left_out[-1]}" if len(left_out) > 1 else left_out[0]
    return [
        f"This covers only the {analysis.part_words(analysis.report_on)} rows, "
        f"and leaves out {counted(len(left_out), timeline.period)} ({span})."
    ]


def _change_words(change: TrendChange, timeline: Timeline, sign: int) -> str:
    if change.score is None:
        subject = in_sentence(METRICS[change.metric].name)
    else:
        subject = f"the share scoring {threshold_text(change.score, sign)} or {'less' if sign < 0 else 'more'}"
    first, last = timeline.names[change.first], timeline.names[change.last]
    when = f"in {first}" if first == last else f"from {first} to {last}"
    if change.lasts and first != timeline.names[-1]:
        when = f"from {first} on"
    return (
        f"{subject} {'rose' if change.within > change.elsewhere else 'fell'} to {percent_text(change.within)} {when}, "
        f"against {percent_text(change.elsewhere)} {'before' if change.lasts else 'at other times'} "
        f"({p_text(change.p_value)})."
    )


def trend_notes(analysis: Analysis) -> list[str]:
    """What the periods leave out."""
    timeline, notes = timeline_of(analysis), []
    if waiting := sum(part.row_count for part in timeline.unlabelled.values()):
        notes.append(f"Share flagged by period and PSI include {counted(waiting, 'row')} with no truth yet.")
    if (timeline.unlabelled_weights < 1).any():
        notes.append("Those that are in no part of the split count in proportion to the part in view.")
    if timeline.undated:
        notes.append(f"The periods leave out {counted(timeline.undated, 'row')} with no date.")
    return notes
