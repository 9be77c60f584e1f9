"""The built-in examples, which examples/make.py writes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source

_FOLDER = Path(__file__).parents[3] / "examples"
FIRST_EXAMPLE = "deliveries"


@dataclass(frozen=True)
class Example:
    title: str
    origin: str
    choices: Choices


def _scored_by(*scores: str, **choices: Any) -> Choices:
    return Choices(truth="actual", scores=scores, **choices)


EXAMPLES = {
    "deliveries": Example("Late deliveries", "synthetic", _scored_by("p_late")),
    "spam": Example("Spam filter", "synthetic", _scored_by("p_spam")),
    "fraud": Example("Rare fraud", "synthetic", _scored_by("p_fraud")),
    "loans": Example(
        "Loans: two models, five regions", "synthetic", _scored_by("score_new", "score_current", positive="default")
    ),
    "payments": Example(
        "Payments: amounts, dates and a test set", "synthetic", _scored_by("p_fraud", amount="amount", time="date")
    ),
    "patients": Example("Scans: several for each patient", "synthetic", _scored_by("p_ill", positive="ill")),
    "tumours": Example(
        "Tumours: three models",
        "real models",
        _scored_by("score_logistic", "score_forest", "score_naive_bayes", positive="malignant"),
    ),
    "digits": Example(
        "Handwritten digits: ten classes", "real model", _scored_by(*(f"prob_{digit}" for digit in range(10)))
    ),
    "comments": Example("Comments: several labels each", "synthetic", Choices()),
}


def example_source(name: str) -> Source:
    return Source(f"{name}.csv", _FOLDER / f"{name}.csv")
