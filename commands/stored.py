"""`cutline list` and `cutline delete`: the operator's view of what is stored."""

from datetime import date

import click

from cutline.components.render.terminal import printable, table
from cutline.metrics import InputError
from cutline.store import histories, links, working_copies


@click.command()
def list_stored() -> None:
    """List the shared links, working copies and histories of checks under CUTLINE_HOME."""
    rows = [
        [link.id, "link", date.fromtimestamp(link.created).isoformat(), link.snapshot.title] for link in links.listing()
    ]
    for copy in working_copies.listing():
        visited = date.fromtimestamp(copy.visited).isoformat()
        rows.append([copy.id, "working copy", visited, f"{copy.title or copy.name} ({copy.size / 1e6:.1f} MB)"])
    for history in histories.listing():
        rows.append([history.id, "history", date.fromtimestamp(history.changed).isoformat(), history.title])
    for line in (
        table([["Id", "Kind", "Made or visited", "Title"], *rows], range(4)) if rows else ["Nothing is stored."]
    ):
        click.echo(printable(line))


@click.command()
@click.argument("identifier", metavar="ID")
def delete(identifier: str) -> None:
    """Delete a shared link, with the variations made from it, a working copy or a history."""
    if not (links.delete(identifier) or working_copies.delete(identifier) or histories.delete(identifier)):
        raise InputError(f"Nothing is stored under the id {identifier}. See: cutline list")
    click.echo("Deleted.")
