"""The threshold that meets the goal."""

from dataclasses import dataclass

from cutline.metrics import InputError, Sweep
from cutline.metrics.goals import OutOfReachError, best_threshold, parse_goal
from cutline.metrics.review import best_thresholds

from .settings import Settings
from .two_class import TwoClass


@dataclass(frozen=True)
class Best:
    threshold: float | None  # where the goal is out of reach, the nearest that can be had, if any
    shortfall: str = ""  # why the goal is not met
    review_from: float | None = None  # where both are chosen; the threshold itself if no review is worth its cost
    conflict: tuple[str, ...] = ()  # the limits that cannot hold together


def chooses_review(settings: Settings) -> bool:
    """Whether the goal sets both thresholds. Reviews that have a limit and no price are free."""
    has_reviews = settings.cost_review is not None or settings.review_limit is not None
    return has_reviews and bool(settings.goal) and parse_goal(settings.goal).key == "cost"


def best_for(judged: TwoClass, curve: Sweep, settings: Settings) -> Best:
    """`curve` is that of `judged`, restated as the settings say."""
    goal, stakes = parse_goal(settings.goal, settings.limits), settings.stakes

    def search() -> Best:
        try:
            if chooses_review(settings):
                review_from, threshold = best_thresholds(curve, goal, stakes, settings.review_limit)
                return Best(threshold, review_from=review_from)
            return Best(best_threshold(curve, goal, stakes))
        except OutOfReachError as error:
            return Best(error.nearest, str(error), conflict=error.conflict)
        except InputError as error:
            return Best(None, str(error))

    return judged.memo(("best", curve, goal, stakes, settings.review_limit), search)
