"""The cut that meets the goal."""

from dataclasses import dataclass

from cutline.metrics import InputError, Stakes
from cutline.metrics.curves.restating import Multipliers, multiplied
from cutline.metrics.goals import Goal, OutOfReachError, best_threshold
from cutline.metrics.review import best_thresholds
from cutline.metrics.vocabulary import Vocabulary, using
from cutline.predictions.model import Categories

from .memo import kept
from .two_class import TwoClass, parts_of


@dataclass(frozen=True)
class Aim:
    """All that the best cut depends on, beside the rows."""

    goal: Goal
    stakes: Stakes
    most_reviews: float | None  # given, even as inf, where the goal chooses both thresholds
    multipliers: Multipliers
    vocabulary: Vocabulary  # in which a shortfall is told


@dataclass(frozen=True)
class Best:
    threshold: float | None  # where the goal is out of reach, the nearest that can be had, if any
    shortfall: str = ""  # why the goal is not met
    review_from: float | None = None  # where both are chosen; the threshold itself if no review is worth its cost
    conflict: tuple[str, ...] = ()  # the limits that cannot hold together


@kept
def best_for(cases: TwoClass, aim: Aim) -> Best:
    curve = multiplied(cases.curve, aim.multipliers)
    try:
        with using(aim.vocabulary):
            if aim.most_reviews is None:
                return Best(best_threshold(curve, aim.goal, aim.stakes))
            review_from, threshold = best_thresholds(curve, aim.goal, aim.stakes, aim.most_reviews)
            return Best(threshold, review_from=review_from)
    except OutOfReachError as error:
        return Best(error.nearest, str(error), conflict=error.conflict)
    except InputError as error:
        return Best(None, str(error))


@kept
def best_for_each(cases: TwoClass, groups: Categories, aim: Aim) -> dict[str, Best]:
    return {name: best_for(part, aim) for name, part in parts_of(cases, groups).items()}
