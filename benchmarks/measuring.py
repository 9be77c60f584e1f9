"""Clocks, peak memory (which needs Linux), and the printed table."""

import re
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

_REPEAT_FOR_SECONDS = 2.0
_MOST_REPEATS = 5


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str = "s"
    peak_mb: float | None = None

    def __str__(self) -> str:
        value, unit = (self.value * 1000, "ms") if self.unit == "s" and self.value < 1 else (self.value, self.unit)
        digits = f"{value:,.0f}" if value >= 100 or unit == "a second" else f"{value:.3g}"
        return f"{digits} {unit}" + ("" if self.peak_mb is None else f", {self.peak_mb:,.0f} MB")


def memory_mb(process: int | str, field: str = "VmRSS") -> float:
    """VmRSS is the memory in use now, and VmHWM the most since the peak was reset."""
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{process}/status").read_text())
    assert found
    return int(found[1]) * 1024 / 1e6


def median_of(measure: Callable[[], Figure]) -> Figure:
    """Quick jobs are repeated."""
    start, figures = time.perf_counter(), [measure()]
    while len(figures) < _MOST_REPEATS and time.perf_counter() - start < _REPEAT_FOR_SECONDS:
        figures.append(measure())
    return Figure(statistics.median(figure.value for figure in figures), figures[0].unit, figures[0].peak_mb)


def timed(job: Callable[[], object]) -> Figure:
    """With the memory that the job adds to this process."""

    def once() -> Figure:
        Path("/proc/self/clear_refs").write_text("5")
        before, start = memory_mb("self"), time.perf_counter()
        job()
        return Figure(time.perf_counter() - start, peak_mb=max(0, memory_mb("self", "VmHWM") - before))

    return median_of(once)


def heading(title: str, baseline: str) -> None:
    print(f"\n### {title}\n\n| Job | Rows | Cutline | {baseline} | Ratio |\n|---|--:|--:|--:|--:|", flush=True)


def row(job: str, rows: int, ours: Figure, baseline: Figure | None = None) -> None:
    """The ratio is the baseline's figure over Cutline's."""
    ratio = f"{baseline.value / ours.value:.3g}" if baseline and ours.unit != "a second" else ""
    print(f"| {job} | {rows:,} | {ours} | {baseline or ''} | {ratio} |", flush=True)
