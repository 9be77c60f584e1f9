"""Predictions that an engine counted. Their user never saw the counts, so a row still means one of the table's."""

from dataclasses import fields

from .model import LeftOut, Predictions


class EngineCounts(Predictions):
    @classmethod
    def of(cls, counted: Predictions, height: int) -> "EngineCounts":
        """`height` is the cases in the whole table."""
        assert counted.counts is not None
        waiting = counted.unlabelled and cls._from(counted.unlabelled)
        reasons = ", or ".join(entry.reason for entry in counted.left_out)
        left_out = (LeftOut(reasons, height - int(counted.counts.sum()), ()),) if reasons else ()
        return cls._from(counted, unlabelled=waiting, left_out=left_out)

    @classmethod
    def _from(cls, predictions: Predictions, **changes: object) -> "EngineCounts":
        return cls(**{field.name: getattr(predictions, field.name) for field in fields(predictions)} | changes)  # type: ignore[arg-type]
