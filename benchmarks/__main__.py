"""Time every feature through every interface, beside a baseline, and print Markdown tables."""

import tempfile
from pathlib import Path

import click

from benchmarks import browser, command, load, python_api

_PARTS = {"python": python_api.run, "command": command.run, "browser": browser.run, "load": load.run}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
@click.option("--rows", "sizes", type=int, multiple=True, default=(1_000, 1_000_000, 10_000_000), show_default=True)
@click.option("--folder", type=click.Path(file_okay=False, exists=True), help="Keep the generated files here.")
def main(parts: tuple[str, ...], sizes: tuple[int, ...], folder: str | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for part in parts or _PARTS:
            _PARTS[part](sizes, Path(folder or scratch))


main()
