"""One confusion matrix, with every metric as an attribute."""

from dataclasses import dataclass, replace
from typing import Self

from .arrays import floats
from .counts import CELLS, EVEN_STAKES, Counts, Stakes
from .registry import ALL_METRICS, metrics_for


@dataclass(frozen=True)
class Point:
    """Whole counts are ints. `point.precision` and the other metrics are floats, NaN where undefined."""

    tn: float
    fp: float
    fn: float
    tp: float
    stakes: Stakes = EVEN_STAKES
    amounts: "Point | None" = None  # these three are as in Counts
    at_review: "Point | None" = None
    probability: float | None = None

    @classmethod
    def of(cls, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Self:
        tn, fp, fn, tp = (whole_if_possible(getattr(counts, cell).item()) for cell in CELLS)
        amounts, at_review = (cls.of(part, stakes) if part else None for part in (counts.amounts, counts.at_review))
        probability = None if counts.probability is None else counts.probability.item()
        return cls(tn, fp, fn, tp, stakes, amounts, at_review, probability)

    @property
    def counts(self) -> Counts:
        tn, fp, fn, tp = (floats(getattr(self, cell)) for cell in CELLS)
        amounts, at_review = (part.counts if part else None for part in (self.amounts, self.at_review))
        probability = None if self.probability is None else floats(self.probability)
        return Counts(tn, fp, fn, tp, amounts, at_review, probability)

    @property
    def outcomes(self) -> list[list[float]]:
        """Negatives, then positives: those passed, those reviewed and those flagged."""
        lower = self.at_review or self
        return [[lower.tn, lower.fp - self.fp, self.fp], [lower.fn, lower.tp - self.tp, self.tp]]

    @property
    def in_amounts(self) -> "Point | None":
        """The same actions, in summed amounts."""
        return self.amounts and replace(self.amounts, at_review=self.at_review and self.at_review.amounts)

    @property
    def matrix(self) -> list[list[float]]:
        return [[self.tn, self.fp], [self.fn, self.tp]]

    @property
    def scores(self) -> dict[str, float]:
        counts = self.counts
        return {key: float(metric(counts, self.stakes)) for key, metric in metrics_for(counts).items()}

    def __getattr__(self, key: str) -> float:
        if key not in ALL_METRICS:
            raise AttributeError(f"There is no metric named {key!r}. The metrics are: {', '.join(ALL_METRICS)}.")
        return float(ALL_METRICS[key](self.counts, self.stakes))


def whole_if_possible(count: float) -> float:
    return int(count) if float(count).is_integer() else count
