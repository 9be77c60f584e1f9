"""Whether the scores can be read as chances."""

from collections.abc import Iterator

from cutline.components.render.blocks import Block, Figure, Kind, Note, Summary, Table, Verdict
from cutline.components.render.cells import number_text
from cutline.components.render.tables import lists_table, names, results_table

_BANDS: dict[str, tuple[str, Kind]] = {
    "start": ("Scores from", "threshold"),
    "cases": ("Cases", "cases"),
    "mean_score": ("Average score", "score"),
    "observed": ("Share positive", "score"),
    "interval": ("95% interval", "interval"),
}
_FIT = {"slope": "slope", "intercept": "intercept", "observed_to_expected": "observed to expected"}


def blocks(report: Summary) -> Iterator[Block]:
    if rates := report.get("observed_rates"):
        yield bands_table("observed_rates", rates)
    if not (found := report.get("calibration")):
        return
    yield Verdict([found["words"]], _headline(found))
    yield Figure("reliability", "calibration")
    yield Note([f"Calibration {', '.join(_fitted(found, key) for key in _FIT if key in found)}."])
    yield bands_table("calibration", found)
    if recalibration := report.get("recalibration"):
        yield before_and_after(recalibration["before"], recalibration["after"])


def bands_table(name: str, bands: Summary) -> Table:
    intervals = [None if None in ends else ends for ends in zip(bands["low"], bands["high"], strict=True)]
    return lists_table(name, "Scores against what happened", bands | {"interval": intervals}, _BANDS)


def before_and_after(before: Summary, after: Summary) -> Table:
    index, title = names("scores", "Scores", ["Before", "After"]), "Before and after recalibration"
    shown = ["mean_gap", "slope", "brier", "log_loss", "roc_auc"]
    return results_table(
        "recalibration", title, index, [before, after], shown, {"mean_gap": ("Calibration error", "score")}
    )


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
