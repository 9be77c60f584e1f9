"""Whether the results are steady over time, in words."""

from cutline.analysis.analysis import Analysis
from cutline.components.formatting import counted, exact_text, p_text, percent_text
from cutline.components.live.captions import policy_text
from cutline.metrics.registry import METRICS
from cutline.metrics.trend import TrendChange

from .timeline import Timeline, timeline_of


def trend_sentences(analysis: Analysis) -> list[str]:
    """The verdict, and then any further changes."""
    timeline = timeline_of(analysis)
    found = timeline.trend(analysis.outcomes)
    where = f" at {policy_text(analysis.policy).removeprefix('threshold ')}" if analysis.has_threshold else ""
    periods = counted(len(timeline.names), timeline.period)
    if found.changes:
        first, *others = (_change_words(change, timeline) for change in found.changes)
        return [f"Changed{where}: {first}", *(words[0].upper() + words[1:] for words in others)]
    untested = [name for name in timeline.awaiting if name not in timeline.settled]
    pending = (
        f" Recall, precision and prevalence in {_some(untested, timeline.period)} await truths." if untested else ""
    )
    return [
        {
            "steady": f"Steady{where}: over {periods}, nothing changed by more than chance would explain.{pending}",
            "unsure": f"There is too little data over {periods} to say whether the results are steady.",
            "untested": "Changes are not tested, as the rows have sampling weights or fractional counts.",
        }[found.verdict]
    ]


def _change_words(change: TrendChange, timeline: Timeline) -> str:
    if change.score is None:
        subject = METRICS[change.metric].name.lower()
    else:
        subject = f"the share scoring {exact_text(change.score)} or more"
    first, last = timeline.names[change.first], timeline.names[change.last]
    when = f"in {first}" if first == last else f"from {first} to {last}"
    if change.lasts and first != timeline.names[-1]:
        when = f"from {first} on"
    return (
        f"{subject} {'rose' if change.within > change.elsewhere else 'fell'} to {percent_text(change.within)} {when}, "
        f"against {percent_text(change.elsewhere)} {'before' if change.lasts else 'at other times'} "
        f"({p_text(change.p_value)})."
    )


def _some(names: list[str], period: str) -> str:
    return " and ".join(names) if len(names) <= 2 else counted(len(names), period)


def trend_notes(analysis: Analysis) -> list[str]:
    """What the periods leave out."""
    timeline, notes = timeline_of(analysis), []
    if waiting := sum(part.row_count for part in timeline.unlabelled.values()):
        notes.append(f"Share flagged by period and PSI include {counted(waiting, 'row')} with no truth yet.")
    if (timeline.unlabelled_weights < 1).any():
        notes.append("Those that are in no part of the split count in proportion to the part in view.")
    if timeline.awaiting:
        notes.append(
            "The first truths to arrive are seldom a fair sample, so the verdict uses those of "
            f"{_some(timeline.awaiting, timeline.period)} only up to the first missing one."
        )
    if timeline.undated:
        notes.append(f"The periods leave out {counted(timeline.undated, 'row')} with no date.")
    return notes
