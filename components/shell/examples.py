"""The built-in examples, which examples/make.py writes."""

from dataclasses import dataclass
from pathlib import Path

from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

_FOLDER = Path(__file__).parents[2] / "examples"
FIRST_EXAMPLE = "deliveries"


@dataclass(frozen=True)
class Example:
    title: str
    origin: str
    scores: tuple[str, ...]
    positive: str | None = None

    @property
    def choices(self) -> Choices:
        return Choices(truth="actual", scores=self.scores, positive=self.positive)


EXAMPLES = {
    "deliveries": Example("Late deliveries", "synthetic", ("p_late",)),
    "spam": Example("Spam filter", "synthetic", ("p_spam",)),
    "fraud": Example("Rare fraud", "synthetic", ("p_fraud",)),
    "loans": Example("Loans: two models, five regions", "synthetic", ("score_new", "score_current"), "default"),
    "tumours": Example(
        "Tumours: three models", "real models", ("score_logistic", "score_forest", "score_naive_bayes"), "malignant"
    ),
    "digits": Example("Handwritten digits: ten classes", "real model", tuple(f"prob_{digit}" for digit in range(10))),
}


def example_source(name: str) -> Source:
    return Source(f"{name}.csv", _FOLDER / f"{name}.csv")
