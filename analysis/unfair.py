"""The question of how the rows with a truth were picked, where the answer changes the numbers."""

from cutline.predictions.errors import AmbiguousError, quoted

from .labelling import Coverage
from .view import View

# Each answer in a few words, and then in full.
ANSWERS = {
    "score": ("By their score", "Such as every alert reviewed, and some of the rest audited."),
    "class": ("By their class", "Such as a balanced set, with as many positives as negatives."),
    "chance": ("At random", "Count the rows that have a truth as they stand."),
}
QUESTION = "How were the rows with a truth picked?"


class UnfairSampleError(AmbiguousError):
    def __init__(self, finding: str, candidates: tuple[str, ...] = tuple(ANSWERS)) -> None:
        answers = " ".join(f"{name}: {ANSWERS[name][1][0].lower()}{ANSWERS[name][1][1:]}" for name in candidates)
        super().__init__(f"{finding} {QUESTION} {answers}", "labelled_by", candidates)
        self.finding = finding


def require_fair_sample(view: View) -> None:
    labelling, said = view.dataset.labelling, view.settings.labelled_by
    if labelling and not said and labelling.unfair:
        by_share = sorted(labelling.unfair, key=lambda each: each.labelled / each.cases)
        most, least = (_in_words(each, labelling.unfair) for each in (by_share[-1], by_share[0]))
        raise UnfairSampleError(f"The rows with a truth are not a fair sample: {most}, against {least}.")
    if labelling and said == "score" and view.positive is None and labelling.by_score.is_unseen.any():
        raise UnfairSampleError(
            "A whole range of scores has no truth, so nothing stands for its rows in a matrix of all classes. "
            "Audit some of them, or choose a positive class.",
            ("chance",),
        )


def _in_words(own: Coverage, every: list[Coverage]) -> str:
    following = every[every.index(own) + 1 :]
    if isinstance(own.start, str):
        where = f"is {quoted(own.start)}"
    elif own is every[0]:
        where = f"is under {following[0].start:.3g}"
    else:
        where = f"is from {own.start:.3g} to {following[0].start:.3g}" if following else f"is {own.start:.3g} or more"
    return f"{own.labelled:,.0f} of {own.cases:,.0f} where {own.score} {where}"
