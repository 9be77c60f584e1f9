"""What is said of missing truths. All of it comes from the JSON report's numbers."""

from cutline.components.formatting import amount_text, counted, exact_text, percent_text
from cutline.components.render.blocks import Summary
from cutline.metrics.vocabulary import worded

_MANY, _MANY_AS_SHARE = 30, 0.1
WEIGHTED = "The rows with a truth were picked by their score, so each is weighted to stand for those like it."
ESTIMATES = "Counts and metrics are estimates."


def is_worth_showing(found: Summary, labelled: float) -> bool:
    """A few stray blanks are only rows left out."""
    return bool(found["labelled_by"] != "chance" or found["rows"] >= max(_MANY, _MANY_AS_SHARE * labelled))


def basis_words(found: Summary, positive: str) -> str:
    """What the matrix and the metrics are of, where that is not just the rows with a truth."""
    if unseen := found.get("unseen"):
        low, high = exact_text(unseen["from"]), exact_text(unseen["to"])
        scoring = f"that score {low}" if low == high else f"that score from {low} to {high}"
        return (
            f"None of the {counted(unseen['rows'], 'row')} {scoring} has a truth, "
            f"so {worded('recall')} and most other metrics cannot be known. Audit a random sample of those rows."
        )
    if (restated := found.get("restated_at")) is not None:
        return (
            f"The rows with a truth were picked by their class, so results are restated at {percent_text(restated)} "
            f"“{positive}”, the estimate for the {counted(found['rows'], 'row')} with none."
        )
    if found["labelled_by"] == "score" and found["stood_for"]:
        return (
            "The rows with a truth were picked by their score, and are weighted to stand for the "
            f"{counted(found['stood_for'], 'row')} with none as well. {ESTIMATES}"
        )
    return ""


def share_words(found: Summary, positive: str) -> str:
    share = percent_text(found["flagged"] / found["rows"])
    flagged = f"Of the {counted(found['rows'], 'row')} with no truth, {share} are flagged"
    if found["prevalence"] is None:
        return f"{flagged}. The share that is “{positive}” cannot be estimated."
    low, high = map(percent_text, found["interval"])
    return f"{flagged}, and an estimated {percent_text(found['prevalence'])} are “{positive}” ({low} to {high})."


def needed_words(needed: dict[str, int | None], margin: float, blanks: int) -> str:
    def each(key: str, count: int | None) -> str:
        name = "the share of positives" if key == "prevalence" else worded(key)
        if count is None:
            return f"{name} is undefined"
        return (
            f"{name} needs about {amount_text(count)} more truth{'s' * (count != 1)}" if count else f"{name} has enough"
        )

    is_short = 0 < blanks < max(count or 0 for count in needed.values())
    beyond = f" Only {counted(blanks, 'row')} here lack one, so the rest must be new rows." * is_short
    *others, last = (each(*pair) for pair in needed.items())
    return f"To be known within ±{percent_text(margin)}, {', '.join(others)}, and {last}.{beyond}"
