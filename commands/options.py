"""The options that say how to read a file. They are a spelling of Choices."""

from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click

from predictions.model import Choices
from predictions.sources import Source

Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

_COLUMNS = {
    "truth": ("--truth", "The column of true labels."),
    "scores": ("--score", "The column of scores. Repeat it to compare models."),
    "predicted": ("--predicted", "The column of predicted labels."),
    "weight": ("--weight", "The column of sampling weights."),
    "count": ("--count", "The column that says how many cases each row stands for."),
    "groups": ("--group", "A column to split the results by."),
    "id": ("--id", "The column of row ids, on which files are joined."),
    "model": ("--model", "In a long file, the column that names the model."),
    "keep": ("--keep", "A further column to show beside each row."),
}
_REPEATED = {"scores", "groups", "keep"}
FLAG_FOR = {field: flag for field, (flag, _) in _COLUMNS.items()} | {
    "positive": "--positive",
    "sheet": "--sheet",
    "is_confidence": "--confidence or --no-confidence",
}


def reading_options(command: Command) -> Command:
    options = [
        *(
            click.option(flag, field, metavar="COL", multiple=field in _REPEATED, help=text)
            for field, (flag, text) in _COLUMNS.items()
        ),
        click.option("--positive", metavar="LABEL", help="The class to flag."),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
        click.option(
            "--confidence/--no-confidence",
            "is_confidence",
            default=None,
            help="Whether the score is confidence in the predicted label.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def take_choices(options: dict[str, Any]) -> Choices:
    given = {field.name: options.pop(field.name) for field in fields(Choices)}
    return Choices(**{name: value for name, value in given.items() if value not in (None, ())})


def sources_of(paths: tuple[Path, ...]) -> tuple[Source, ...]:
    return tuple(Source(path.name, path.resolve()) for path in paths)
