"""What a list of rows is, in a sentence."""

from cutline.components.formatting import amount_text, counted
from cutline.components.live.captions import policy_text

from .listing import MISTAKES, Listing


def headline(listing: Listing) -> str:
    """As in "13 rows: actually “on time”, predicted “late” at threshold 0.5."."""
    size = counted(listing.count, "row")
    if listing.calls.predictions.counts is not None:
        size = f"{counted(listing.cases(listing.chosen), 'case')} in {size}"
    if search := listing.settings.search.strip():
        size += f" with “{search}”, out of {int(listing.before_search.sum()):,}"
    if listing.weight is not None:
        size += f", weighing {amount_text(listing.weight)}"
    return f"{size}: {_which(listing)}.{_in_review(listing)}"


def _in_review(listing: Listing) -> str:
    reviewed = listing.calls.reviewed
    if reviewed is None or listing.is_review or listing.change:
        return ""
    cases = listing.cases(listing.chosen & reviewed)
    return f" Review settles {counted(cases, 'case')} of these." if cases else ""


def _which(listing: Listing) -> str:
    calls = listing.calls
    if listing.change:
        return _change(listing)
    if listing.is_review:
        return f"sent to review{_rule(listing)}"
    if listing.cell is None:
        return ("every mistake" if listing.settings.cell == MISTAKES else "every outcome") + _rule(listing)
    truth, predicted = (calls.names[place] for place in listing.cell)
    return f"actually “{truth}”, predicted “{predicted}”{_rule(listing)}"


def _rule(listing: Listing) -> str:
    analysis = listing.calls.analysis
    score = analysis.two_class.score if analysis.has_threshold else None
    if score is None:
        return ""
    rule = f" at {policy_text(analysis.policy, analysis.sign)}"
    return rule + ("" if score.test[0] == score.source.column else f", where the score is {score.test[0]}")


def _change(listing: Listing) -> str:
    change = listing.change
    assert change
    places = [
        f" ({policy_text(each, listing.calls.analysis.sign).removeprefix('threshold ')})"
        for each in change.policies or ()
    ] or ["", ""]
    right = [listing.cases(listing.chosen & listing.calls.is_right(actions)) for actions in change.actions]
    first, second = change.sides
    said = f"treated differently by {first}{places[0]} and {second}{places[1]}"
    return (
        f"{said}. The first is right in {amount_text(right[0])}, the second in {amount_text(right[1])}"
        if listing.count
        else said
    )


def sameness(listing: Listing) -> str:
    """The file's own columns that are left out of the table, and their one value."""
    own = {name: value for name, value in listing.constants.items() if name in listing.calls.own}
    told = [f"{name} is {value[:500] or 'empty'}{'…' * (len(value) > 500)}" for name, value in own.items()]
    return f"In every one of these rows, {'; '.join(told)}." if told else ""
