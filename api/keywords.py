"""The keywords of `evaluate`, typed for an editor. A test keeps them the same as the command's options."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from cutline.analysis.options import READING
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError

Column: TypeAlias = str | ArrayLike | None  # a column's name, or its values; "" says that there is none
Columns: TypeAlias = Column | Sequence[str] | Mapping[str, ArrayLike]


class Keywords(TypedDict, total=False):
    truth: Column
    score: Columns
    predicted: Columns
    weight: Column
    count: Column
    amount: Column
    cluster: Column
    time: Column
    split: Column
    group: Columns
    id: Column
    model: Column
    keep: Columns
    positive: Any
    no_truth: str | int | Sequence[str | int] | None
    confidence: bool | None
    sheet: str | None
    header_row: int | None
    encoding: str | None
    day_first: bool | None
    blank_amounts: Literal["zero", "unknown"] | None
    where: str | Sequence[str] | None
    choose_on: Any
    report_on: Any
    labelled_by: Literal["score", "class", "chance"] | None
    margin: float | None
    threshold: float | None
    review_from: float | None
    reverse: bool | None
    reverse_model: str | Sequence[str] | None
    recalibrate: Literal["isotonic", "sigmoid"] | None
    goal: str | Sequence[str] | None
    reason: str | None
    per_group: bool | None
    cost_fp: float | str | None
    cost_fn: float | str | None
    value_tp: float | str | None
    value_tn: float | str | None
    cost_review: float | None
    review_limit: float | None
    unit: str | None
    beta: float | None
    prevalence: float | None
    volume: float | None
    match: Literal["own", "recall", "flagged_share"] | None
    rank_by: str | None
    in_use: str | None
    least_confidence: float | None
    crossed: str | None
    reference: Any
    group_metric: str | Sequence[str] | None
    period: Literal["day", "week", "month", "quarter"] | None
    segments: bool | None
    dialect: Literal["postgres", "duckdb", "spark", "bigquery", "snowflake"] | None
    vocabulary: Literal["clinical"] | None
    decision: str | PathLike[str] | None
    require: str | Sequence[str] | None


KEYWORDS = tuple(Keywords.__annotations__)
_KEYWORD_FOR = {field: keyword for keyword, field in READING.items()}
_SWITCHES = {"no_confidence": "confidence=False", "month_first": "day_first=False", "day_first": "day_first=True"}


@contextmanager
def in_keywords() -> Iterator[None]:
    """A refusal names the keyword to pass, where the command would name its option."""
    try:
        yield
    except AmbiguousError as error:
        message = f"{_respelled(str(error))} Say which with {_KEYWORD_FOR.get(error.field, error.field)}=."
        raise AmbiguousError(message, error.field, error.candidates) from None
    except InputError as error:
        error.args = (_respelled(str(error)),)
        raise


def _respelled(message: str) -> str:
    def keyword(option: re.Match[str]) -> str:
        name = option[1].replace("-", "_")
        return _SWITCHES.get(name) or (f"{name}=" if name in KEYWORDS else option[0])

    return re.sub(r"(?<![\w\"-])--([a-z]+(?:-[a-z]+)*)(?: (?=\"\"))?", keyword, message)
