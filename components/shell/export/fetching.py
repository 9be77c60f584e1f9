"""Files that are made when they are fetched, and only for a visitor who has the right to them at that moment.

Streamlit's own downloads answer anyone who has their address, outlive a deletion, and confuse large files.
"""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

from cutline.components.reports.tables import ROW_FORMATS
from cutline.components.shell.rights.access import GoneError, access_to
from cutline.components.shell.rights.visitor import Visitor, identify
from cutline.metrics import InputError
from cutline.store.errors import storage_errors

DOWNLOAD_PATH = "_download"
_MEDIA_TYPES = {"html": "text/html", "json": "application/json"} | {
    ending: row_format.media_type for ending, row_format in ROW_FORMATS.items()
}
_CHUNK_BYTES = 2**20


@dataclass(frozen=True, eq=False)
class Offer:
    visitor: Visitor
    kind: str
    identifier: str
    needs_rows: bool
    file_name: str
    write: Callable[[IO[bytes]], object]


# Each tab holds its own, so they go when it does.
OFFERS: WeakValueDictionary[str, Offer] = WeakValueDictionary()


def serve_download(request: Request) -> Response:
    offer = OFFERS.get(request.path_params["token"])
    # A tab has no cookie to show. It alone was told the token, which ends with it.
    if offer is None or not (offer.visitor.is_tab or offer.visitor == identify(request.headers, request.cookies)):
        return _refusal("This download is not on offer. Reload the page and try again.", 404)
    try:
        if not access_to(offer.kind, offer.identifier, offer.visitor).shows_rows and offer.needs_rows:
            return _refusal("The rows of this data were not shared.", 403)
        chunks = _written(offer)
        next(chunks)  # so that a refusal comes before any of the file
    except InputError as error:
        return _refusal(str(error), 410 if isinstance(error, GoneError) else 422)
    headers = {"Content-Disposition": f'attachment; filename="{offer.file_name}"', "Cache-Control": "no-store"}
    return StreamingResponse(
        chunks, headers=headers, media_type=_MEDIA_TYPES.get(offer.file_name.rpartition(".")[2], "text/plain")
    )


def _written(offer: Offer) -> Iterator[bytes]:
    """An empty chunk once the file is complete, then the file. On disk it has no name, and takes no memory."""
    with storage_errors(), tempfile.TemporaryFile() as file:
        offer.write(file)
        file.seek(0)
        yield b""
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


def _refusal(message: str, status: int) -> Response:
    return PlainTextResponse(message, status, {"Cache-Control": "no-store"})
