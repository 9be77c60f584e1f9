import ast

import pytest

from cutline.metrics.registry import CURVE_METRICS, METRICS
from tests.driving import ROOT

LAYERS = [
    "metrics",
    "predictions",
    "store",
    "analysis",
    "components",
    "api",
    "commands",
    "pages",
    "tests",
    "benchmarks",
]


def imported_by(layer):
    nodes = [node for path in (ROOT / layer).rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return {name.removeprefix("cutline.").partition(".")[0] for name in names}


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    forbidden = set(LAYERS[LAYERS.index(layer) + 1 :])
    if LAYERS.index(layer) < LAYERS.index("components"):
        forbidden |= {"streamlit", "jinja2", "plotly"}
    assert imported_by(layer) & forbidden == set()
    assert layer == "metrics" or imported_by(layer) & set(LAYERS), "no import of ours was seen at all"


@pytest.mark.parametrize("metric", [*METRICS.values(), *CURVE_METRICS.values()], ids=lambda metric: metric.key)
def test_the_manual_lists_every_score(metric):
    lines = (ROOT / "docs/metrics.md").read_text().splitlines()
    row = next(line for line in lines if line.startswith(f"| `{metric.key}` |"))
    assert all(text in row for text in (metric.name, *metric.aliases, metric.undefined))
