"""Pick the command, and turn any refusal into one message with exit status 2."""

import sys
from importlib import import_module

import click

from cutline.components.render.terminal import printable
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError

from .options import FLAG_FOR

# Imported on demand: a report must not wait for Streamlit to load.
_COMMANDS = {"report": "report:report", "sql": "sql:sql", "list": "stored:list_stored", "delete": "stored:delete"}


def run(arguments: list[str]) -> int:
    name = arguments[0] if arguments and arguments[0] in _COMMANDS else ""
    module, function = _COMMANDS.get(name, "serve:serve").split(":")
    command: click.Command = getattr(import_module(f"{__package__}.{module}"), function)
    try:
        status = command.main(arguments[bool(name) :], f"cutline {name}".strip(), standalone_mode=False)
    except AmbiguousError as error:
        return _refuse(f"{error} Say which with {FLAG_FOR[error.field]}.")
    except InputError as error:
        return _refuse(str(error))
    except click.ClickException as error:
        return _refuse(error.format_message())
    except click.Abort:
        return 130
    return int(status or 0)


def _refuse(message: str) -> int:
    print(f"cutline: {printable(message)}", file=sys.stderr)
    return 2
