"""Whether the scores can be read as chances."""

from collections.abc import Iterator
from dataclasses import asdict

from cutline.analysis.core import Analysis

from ...live.panel import Section
from ...views.calibration import bands_of, reliability_and_gains
from ...views.steering import heading
from ..blocks import Summary


def numbers(analysis: Analysis) -> Summary:
    if analysis.positive is None:
        return {}
    bands = bands_of(analysis) if analysis.has_threshold else None
    return {"calibration": bands and asdict(bands) | {"mean_gap": bands.mean_gap}}


def lines(report: Summary) -> Iterator[list[str]]:
    yield from ()


def sections(analysis: Analysis) -> list[Section]:
    return [heading("Probabilities and gains"), reliability_and_gains(analysis)] if analysis.has_threshold else []
