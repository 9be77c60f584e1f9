"""The threshold that meets the goal."""

from dataclasses import dataclass

from cutline.metrics import InputError, Sweep
from cutline.metrics.goals import OutOfReachError, best_threshold, parse_goal

from .settings import Settings
from .two_class import TwoClass


@dataclass(frozen=True)
class Best:
    threshold: float | None  # where the goal is out of reach, the nearest that can be had, if any
    shortfall: str = ""  # why the goal is not met
    review_from: float | None = None


def best_for(judged: TwoClass, curve: Sweep, settings: Settings) -> Best:
    """`curve` is that of `judged`, restated as the settings say."""
    goal, stakes = parse_goal(settings.goal), settings.stakes

    def search() -> Best:
        try:
            return Best(best_threshold(curve, goal, stakes))
        except OutOfReachError as error:
            return Best(error.nearest, str(error))
        except InputError as error:
            return Best(None, str(error))

    return judged.memo(("best", curve, goal, stakes), search)
