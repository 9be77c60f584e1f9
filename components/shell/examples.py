"""The built-in examples, which examples/make.py writes."""

from dataclasses import dataclass
from pathlib import Path

from predictions.model import Choices
from predictions.sources import Source

_FOLDER = Path(__file__).parents[2] / "examples"
FIRST_EXAMPLE = "deliveries"


@dataclass(frozen=True)
class Example:
    title: str
    origin: str = "synthetic"
    choices: Choices = Choices()  # noqa: RUF009 (frozen)


EXAMPLES = {
    "deliveries": Example("Late deliveries"),
    "spam": Example("Spam filter"),
    "fraud": Example("Rare fraud"),
    "loans": Example("Loans: two models, five regions", choices=Choices(positive="default")),
    "tumours": Example("Tumours: three models", "real models", Choices(positive="malignant")),
    "digits": Example("Handwritten digits: ten classes", "real model"),
}


def example_source(name: str) -> Source:
    return Source(f"{name}.csv", _FOLDER / f"{name}.csv")
