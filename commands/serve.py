"""`cutline`: serve the dashboard."""

import socket
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.read import read_predictions
from cutline.store.datasets import new_id

from .options import FILE, reading_options, sources_of, take_choices

_MORE = "Other commands, each with its own --help: cutline report, cutline sql, cutline list, cutline delete."


@click.command(epilog=_MORE, context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", metavar="[FILE]...", nargs=-1, type=FILE)
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="0.0.0.0 serves everyone who can reach this machine."
)
@click.option("--port", type=click.IntRange(1, 65535), default=8501, show_default=True)
@click.option("--prefix", default="", metavar="PATH", help="The path under which a reverse proxy serves it.")
@reading_options
def serve(files: tuple[Path, ...], host: str, port: int, prefix: str, **options: Any) -> None:
    """Serve the dashboard. With FILE, print the address that opens it."""
    _check_free(host, port)
    from cutline import app
    from cutline.components.shell.loading import OFFERED, Files, keep

    query = {}
    if files:
        offer = Files(sources_of(files), take_choices(options))
        try:
            address = keep(read_predictions(offer.sources, offer.choices))
            OFFERED[address.id], query = replace(offer, copy=address.id), address.query
        except AmbiguousError:  # the page asks
            query = {"open": new_id()}
            OFFERED[query["open"]] = offer
    prefix = prefix.strip("/")
    shown = "localhost" if host in {"0.0.0.0", "::"} else f"[{host}]" if ":" in host else host
    click.echo(
        f"Cutline is at http://{shown}:{port}/{prefix}{'/' if prefix else ''}{'?' if query else ''}{urlencode(query)}"
    )
    sys.argv = [app.__file__]  # Streamlit looks for .streamlit/ beside the script that was launched
    config = {"server.address": host, "server.port": port, "server.baseUrlPath": prefix}
    app.app.run(config=config | {"logger.hideWelcomeMessage": True, "logger.level": "warning"})


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
