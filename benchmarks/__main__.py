"""Time every feature through every interface, beside a baseline, and print Markdown tables."""

import tempfile
from importlib import import_module
from pathlib import Path

import click

# Each is imported when its turn comes, so that one's baseline is not in memory during the others.
_PARTS = {
    "python": "python_api",
    "areas": "areas",
    "reading": "reading",
    "command": "command",
    "money": "money",
    "groups": "groups",
    "clusters": "clusters",
    "models": "models",
    "trend": "trend",
    "exports": "exports",
    "engines": "engines",
    "browser": "browser",
    "pages": "pages",
    "panel": "panel",
    "first-visit": "first_visit",
    "load": "load",
    "viewers": "viewers",
    "work": "work",
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
@click.option("--rows", "sizes", type=int, multiple=True, default=(1_000, 1_000_000, 10_000_000), show_default=True)
@click.option("--folder", type=click.Path(file_okay=False, exists=True), help="Keep the generated files here.")
def main(parts: tuple[str, ...], sizes: tuple[int, ...], folder: str | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for part in parts or _PARTS:
            import_module(f"benchmarks.{_PARTS[part]}").run(sizes, Path(folder or scratch))


main()
