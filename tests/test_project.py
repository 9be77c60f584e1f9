import ast
import re

import pytest

from cutline.metrics.registry import CURVE_METRICS, METRICS
from tests.driving import ROOT

# From the bottom up. A file belongs to the longest of these that its path starts with.
LAYERS = [
    "metrics",
    "predictions",
    "store",
    "analysis",
    "components",
    "topics",
    "components.hosts",
    "components.reports",
    "components.shell",
    "api",
    "commands",
    "pages",
    "tests",
    "benchmarks",
]


def layer_of(module):
    name = module.removeprefix("cutline.")
    return max((layer for layer in LAYERS if f"{name}.".startswith(f"{layer}.")), key=len, default=name.split(".")[0])


def imports_of(path):
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else ()
            yield ".".join([*above, *filter(None, [node.module])])


def imported_by(layer):
    paths = (ROOT / layer.replace(".", "/")).rglob("*.py")
    own = [path for path in paths if layer_of(".".join(path.relative_to(ROOT).parts)) == layer]
    return {layer_of(name) for path in own for name in imports_of(path)}


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    forbidden = set(LAYERS[LAYERS.index(layer) + 1 :])
    if LAYERS.index(layer) < LAYERS.index("components"):
        forbidden |= {"jinja2", "plotly"}
    if LAYERS.index(layer) < LAYERS.index("components.hosts"):
        forbidden |= {"streamlit"}
    assert imported_by(layer) & forbidden == set()
    assert imported_by(layer) & set(LAYERS), "no import of ours was seen at all"


@pytest.mark.parametrize("metric", [*METRICS.values(), *CURVE_METRICS.values()], ids=lambda metric: metric.key)
def test_the_manual_lists_every_score(metric):
    lines = (ROOT / "docs/metrics.md").read_text().splitlines()
    row = next(line for line in lines if line.startswith(f"| `{metric.key}` |"))
    assert all(text in row for text in (metric.name, *metric.aliases, metric.undefined))


def test_topics_count_through_outcomes_alone():
    """A view that counts for itself forgets the band, the groups' own thresholds or the restating."""
    own_count = re.compile(r"(analysis|resting|view)\.(threshold|review_from)\b|curve\.(counts|at)\(")
    paths = [path for path in (ROOT / "topics").rglob("*") if path.suffix in (".py", ".html")]
    assert len(paths) > 50
    assert [path.name for path in paths if own_count.search(path.read_text())] == []


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_the_manual_s_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
