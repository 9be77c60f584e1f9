"""`cutline`: serve the dashboard."""

import os
import re
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from cutline.analysis.settings import DEFAULTS
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.read import read_predictions
from cutline.store import working_copies
from cutline.store.database import new_id

from .options import FILE, reading_options, sources_of, take_choices

_MORE = "Other commands, each with its own --help: cutline report, cutline sql, cutline list, cutline delete."


@click.command(epilog=_MORE, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves everyone who can reach this machine."
)
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option("--prefix", default="", metavar="PATH", help="The path under which a reverse proxy serves it.")
@click.option(
    "--user-header",
    metavar="NAME",
    envvar="CUTLINE_USER_HEADER",
    help="The header in which a sign-in proxy names the visitor. Requests without it are refused.",
)
@reading_options
def serve(files: tuple[Path, ...], host: str, port: int, prefix: str, user_header: str | None, **options: Any) -> None:
    """Serve the dashboard. With FILE, print the address that opens it as its owner."""
    if user_header is not None and not re.fullmatch(r"[\w-]+", user_header, re.ASCII):
        raise InputError("--user-header takes the name of a header, such as X-Forwarded-Email.")
    sources, choices = sources_of(files), take_choices(options)
    predictions = None
    with suppress(AmbiguousError):  # the page asks
        predictions = read_predictions(sources, choices) if sources else None
    _check_free(host, port)

    from cutline import app
    from cutline.components.shell import internals
    from cutline.components.shell.rights import keeping, visitor

    query = {}
    if predictions:
        query = working_copies.hand_over(predictions, sources, choices)
        query |= DEFAULTS.with_positive_of(predictions).spelled(DEFAULTS)
        keeping.remember_in_memory(query["data"], predictions)
        del predictions  # or it would stay in memory for as long as the server runs
    elif sources:
        query = {"open": new_id()}
        keeping.OFFERED[query["open"]] = (tuple(sources), choices)
    os.environ[visitor.USER_HEADER_SETTING] = user_header or ""
    internals.read_config_only_from(Path(app.__file__).with_name(".streamlit"))
    prefix = prefix.strip("/")
    shown = "localhost" if host in {"0.0.0.0", "::"} else f"[{host}]" if ":" in host else host
    click.echo(
        f"Cutline is at http://{shown}:{port}/{prefix}{'/' if prefix else ''}{'?' if query else ''}{urlencode(query)}"
    )
    sys.argv = [app.__file__]  # Streamlit takes it for the script that was launched
    config = {"server.address": host, "server.port": port, "server.baseUrlPath": prefix}
    app.app.run(config=config | {"logger.hideWelcomeMessage": True, "logger.level": "warning"})


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
