"""Data that is read in a way of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cutline.analysis.conditions import parse_condition
from cutline.analysis.options import Origin
from cutline.analysis.settings import Settings
from cutline.predictions.engine_counts import EngineCounts
from cutline.predictions.engines import count_in_engine
from cutline.predictions.model import Predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source


@dataclass(kw_only=True)
class Estimated(Origin):
    """An estimator's scores."""

    is_logit: bool  # a decision function is no probability, whatever its values
    notes: tuple[str, ...]

    def read(self, choices: Choices, settings: Settings) -> Predictions:
        predictions = super().read(choices, settings)
        (model,) = predictions.models
        if self.is_logit and model.score:
            model = replace(model, score=replace(model.score, is_logit=True))
        return replace(predictions, models=(model,), notes=(*self.notes, *predictions.notes))


@dataclass(kw_only=True)
class Engine(Origin):
    """A DuckDB relation or a Spark DataFrame. Its counts become the source."""

    data: Any
    name: str
    decimals: int | None

    def columns(self, choices: Choices) -> Sequence[str]:
        return list(self.data.columns)

    def read(self, choices: Choices, settings: Settings) -> Predictions:
        carried = [parse_condition(text, self.columns(choices)).column for text in settings.where]
        carried += filter(None, (settings.group, settings.crossed))
        period, reverse = settings.period or None, settings.reverse
        counts, choices, notes = count_in_engine(
            self.data, choices, period=period, decimals=self.decimals, where_columns=carried, reverse=reverse
        )
        if settings.segments:
            notes += ("Weak spots are searched for only in the columns that were counted. Add others with keep=.",)
        self.sources = [Source(self.name, counts)]
        predictions = super().read(choices, settings)
        predictions = replace(predictions, notes=(*notes, *predictions.notes))
        return EngineCounts.of(predictions, int(counts[str(choices.count)].sum()))
