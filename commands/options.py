"""The options that say how to read a file. They are a spelling of Choices."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from cutline.analysis.options import choices_of, given_options
from cutline.predictions.schema import ROLES, Choices
from cutline.predictions.sources import Source

Command = TypeVar("Command", bound=Callable[..., Any])
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)

FLAG_FOR = {role.field: f"--{role.option}" for role in ROLES.values()} | {
    "header_row": "--header-row",
    "encoding": "--encoding",
    "day_first": "--day-first or --month-first",
    "blank_amounts": "--blank-amounts",
    "no_truth": "--no-truth",
    "positive": "--positive",
    "sheet": "--sheet",
    "labelled_by": "--labelled-by",
    "is_confidence": "--confidence or --no-confidence",
}


def reading_options(command: Command) -> Command:
    options = [
        *(
            click.option(f"--{role.option}", metavar="COL", multiple=role.is_repeated, help=role.meaning)
            for role in ROLES.values()
        ),
        click.option("--positive", metavar="LABEL", help="The class to flag."),
        click.option(
            "--no-truth", metavar="VALUE", multiple=True, help='A truth that means "not known"; "" if each is a class.'
        ),
        click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
        click.option("--header-row", type=click.IntRange(0), metavar="N", help="The header's line; 0 for none."),
        click.option("--encoding", metavar="NAME", help="The text's encoding, such as shift_jis or gbk."),
        click.option("--day-first/--month-first", default=None, help="Whether 01/02/2026 is in February or January."),
        click.option(
            "--blank-amounts",
            type=click.Choice(["zero", "unknown"]),
            help="What an empty amount means. An unknown one counts as the mean of its class.",
        ),
        click.option(
            "--confidence/--no-confidence",
            default=None,
            help="Whether the score is confidence in the predicted label.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def take_choices(options: dict[str, Any]) -> Choices:
    return choices_of(given_options(options))


def sources_of(paths: tuple[Path, ...]) -> tuple[Source, ...]:
    return tuple(Source(path.name, path.resolve()) for path in paths)
