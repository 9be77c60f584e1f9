"""Whether the scores can be read as chances."""

from collections.abc import Iterator

from cutline.components.render.blocks import Block, Figure, Kind, Note, Summary, Verdict
from cutline.components.render.cells import number_text
from cutline.components.render.tables import lists_table

_BANDS: dict[str, tuple[str, Kind]] = {
    "start": ("Scores from", "threshold"),
    "cases": ("Cases", "cases"),
    "mean_score": ("Average score", "score"),
    "observed": ("Share positive", "score"),
    "low": ("95% interval, low", "score"),
    "high": ("95% interval, high", "score"),
}
_FIT = {"slope": "slope", "intercept": "intercept", "observed_to_expected": "observed to expected"}


def blocks(report: Summary) -> Iterator[Block]:
    if rates := report.get("observed_rates"):
        yield lists_table("observed_rates", "Observed rates", rates, _BANDS)
    if not (found := report.get("calibration")):
        return
    yield Verdict([found["words"]], _headline(found))
    yield Figure("reliability", "calibration")
    yield Note([f"Calibration {', '.join(_fitted(found, key) for key in _FIT if key in found)}."])
    yield lists_table("calibration", "Calibration", found, _BANDS)


def _headline(found: Summary) -> str:
    if worst := found["worst"]:
        return (
            f"Some scores are too {'high' if worst['mean_score'] > worst['observed'] else 'low'} to be read as chances"
        )
    return "The scores can be read as chances" if found["verdict"] == "calibrated" else ""


def _fitted(found: Summary, key: str) -> str:
    words = f"{_FIT[key]} {number_text(found[key], 'score')}"
    if ends := found.get("intervals", {}).get(key):
        words += f" (95% interval {' to '.join(number_text(end, 'score') for end in ends)})"
    return words
