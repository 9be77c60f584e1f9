"""What a list of rows is, in a sentence."""

from cutline.components.formatting import amount_text, counted, exact_text

from .listing import MISTAKES, Listing


def headline(listing: Listing) -> str:
    """As in "13 rows: actually “on time”, predicted “late” at threshold 0.5."."""
    size = counted(listing.count, "row")
    if listing.outcomes.predictions.counts is not None:
        size = f"{counted(listing.cases(listing.chosen), 'case')} in {size}"
    if search := listing.settings.search.strip():
        size += f" with “{search}”, out of {int(listing.before_search.sum()):,}"
    if listing.weight is not None:
        size += f", weighing {amount_text(listing.weight)}"
    return f"{size}: {_which(listing)}.{_in_review(listing)}"


def _in_review(listing: Listing) -> str:
    """The matrix counts these apart from the misses and the correct passes."""
    reviewed = listing.outcomes.reviewed
    if reviewed is None or listing.is_review or listing.change:
        return ""
    cases = listing.cases(listing.chosen & reviewed)
    return f" Review takes {counted(cases, 'case')} of these." if cases else ""


def _which(listing: Listing) -> str:
    outcomes, analysis = listing.outcomes, listing.outcomes.analysis
    if listing.change:
        return _change(listing)
    if listing.is_review:
        assert analysis.review_from is not None
        return f"sent to review, with a score from {exact_text(analysis.review_from)} up to the threshold"
    if listing.cell is None:
        return ("every mistake" if listing.settings.cell == MISTAKES else "every outcome") + _rule(listing)
    truth, predicted = (outcomes.names[place] for place in listing.cell)
    return f"actually “{truth}”, predicted “{predicted}”{_rule(listing)}"


def _rule(listing: Listing) -> str:
    analysis = listing.outcomes.analysis
    score = analysis.two_class.score if analysis.has_threshold else None
    if score is None:
        return ""
    rule = f" at threshold {exact_text(analysis.threshold)}"
    if analysis.settings.per_group:
        rule = " at each group's threshold"
    return rule + ("" if score.label == score.source.column else f", where the score is {score.label}")


def _change(listing: Listing) -> str:
    change = listing.change
    assert change
    places = [f" ({exact_text(at)})" for at in change.thresholds] if change.thresholds else ["", ""]
    right = [listing.cases(listing.chosen & (predicted == listing.outcomes.truth)) for predicted in change.predicted]
    first, second = change.sides
    said = f"treated differently by {first}{places[0]} and {second}{places[1]}"
    return (
        f"{said}. The first is right in {amount_text(right[0])}, the second in {amount_text(right[1])}"
        if listing.count
        else said
    )


def sameness(listing: Listing) -> str:
    """The file's own columns that are left out of the table, and their one value."""
    own = {name: value for name, value in listing.constants.items() if name in listing.outcomes.own}
    told = [f"{name} is {value[:500] or 'empty'}{'…' * (len(value) > 500)}" for name, value in own.items()]
    return f"In every one of these rows, {'; '.join(told)}." if told else ""
