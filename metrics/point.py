"""One confusion matrix, with every score as an attribute."""

from dataclasses import dataclass
from typing import Self

from .counts import CELLS, EVEN_STAKES, Counts, Stakes
from .registry import METRICS


@dataclass(frozen=True)
class Point:
    """Whole counts are ints. `point.precision` and the other keys of METRICS are floats, NaN where undefined."""

    tn: float
    fp: float
    fn: float
    tp: float
    stakes: Stakes = EVEN_STAKES

    @classmethod
    def of(cls, counts: Counts, stakes: Stakes = EVEN_STAKES) -> Self:
        tn, fp, fn, tp = (whole_if_possible(getattr(counts, cell).item()) for cell in CELLS)
        return cls(tn, fp, fn, tp, stakes)

    @property
    def counts(self) -> Counts:
        return Counts.of(tn=self.tn, fp=self.fp, fn=self.fn, tp=self.tp)

    @property
    def matrix(self) -> list[list[float]]:
        return [[self.tn, self.fp], [self.fn, self.tp]]

    @property
    def scores(self) -> dict[str, float]:
        return {key: getattr(self, key) for key in METRICS}

    def __getattr__(self, key: str) -> float:
        if key not in METRICS:
            raise AttributeError(f"There is no score named {key!r}. The scores are: {', '.join(METRICS)}.")
        return float(METRICS[key](self.counts, self.stakes))


def whole_if_possible(count: float) -> float:
    return int(count) if float(count).is_integer() else count
