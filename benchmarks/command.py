"""`cutline report` beside the plain script, each a whole process."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.inputs import csv_file
from benchmarks.measuring import Figure, heading, median_of, memory_mb, row
from tests.driving import ROOT

_SHAPES = ("10% positives", "text labels", "heavy ties", "0.1% positives", "weights", "100 classes", "200 groups")
_BULKY = ("100 columns", "5 models")  # measured up to a million rows
_FEATURES = (
    "--where region=r1",
    "--goal cost --cost-fn 15+100% --cost-review 4",
    "--goal recall>=0.9 --per-group",
    "--recalibrate isotonic",
    "--segments",
)
REPORT = (sys.executable, ROOT / "cli.py", "report")


def run(sizes: Sequence[int], folder: Path) -> None:
    heading("Command line", "Plain script")
    for rows in sizes:
        for shape in (*_SHAPES, *(_BULKY if rows <= 1_000_000 else ())):
            path = csv_file(folder, shape, rows)
            ours = median_of(partial(process, *REPORT, path, "--format", "json"))
            baseline = median_of(partial(process, sys.executable, ROOT / "benchmarks/baselines/script.py", path))
            row(f"report, {shape}", rows, ours, baseline)
        path = csv_file(folder, _SHAPES[0], rows)
        row("HTML report with a goal", rows, process(*REPORT, path, "--goal", "f1", "--format", "html"))
    heading("Command line, on a file with two models, groups, amounts, dates and a split", "With no option")
    for rows in sizes:
        path = csv_file(folder, "every role", rows)
        plain = median_of(partial(process, *REPORT, path, "--format", "json"))
        for options in _FEATURES:
            ours = median_of(partial(process, *REPORT, path, "--format", "json", *options.split()))
            row(f"`{options}`", rows, ours, plain)
    _files(sizes, folder)


def _files(sizes: Sequence[int], folder: Path) -> None:
    heading("Slides, workbook and record, on that file with a goal", "The JSON report")
    for rows in sizes:
        command = (
            *REPORT,
            csv_file(folder, "every role", rows),
            "--goal",
            "f1",
            "--output",
            folder / "out",
            "--format",
        )
        plain = median_of(partial(process, *command, "json"))
        for form in ("pptx", "xlsx", "record"):
            row(f"`--format {form}`", rows, median_of(partial(process, *command, form)), plain)


def process(*command: str | Path) -> Figure:
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as running:
        # Polled, since the peak that the system reports at exit includes this process's own, from before the fork.
        while running.poll() is None:
            with suppress(AssertionError):  # it has just ended
                peak = memory_mb(running.pid, "VmHWM")
            time.sleep(0.005)
    if running.returncode:
        raise subprocess.CalledProcessError(running.returncode, command)
    return Figure(time.perf_counter() - start, peak_mb=peak)
