"""What the web server does beside Streamlit: serve plotly.js, expire old data, and call no outside host."""

import asyncio
import gzip
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.metadata import version

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from streamlit import net_util

from cutline.metrics import InputError
from cutline.store.datasets import tidy

from ..live.script import plotly_path

_PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"
_TIDY_EVERY_SECONDS = 3600

# Streamlit asks outside hosts for this machine's address when it listens on every interface, or meets a foreign
# origin. It has no option to stop that.
net_util.get_external_ip = net_util.get_internal_ip = cache(lambda: None)


def plotly_url(site: str) -> str:
    return f"{site}/{_PLOTLY_FILE}"


@cache
def _compressed_plotly() -> bytes:
    return gzip.compress(plotly_path().read_bytes(), compresslevel=5)


def _serve_plotly(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return FileResponse(plotly_path(), headers=headers, media_type="text/javascript")
    return Response(_compressed_plotly(), headers=headers | {"Content-Encoding": "gzip"}, media_type="text/javascript")


ROUTES = [Route(f"/{{prefix:path}}{_PLOTLY_FILE}", _serve_plotly)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    chores = asyncio.create_task(_chores())
    yield
    chores.cancel()


async def _chores() -> None:
    await asyncio.to_thread(_compressed_plotly)
    while True:
        try:
            await asyncio.to_thread(tidy)
        except InputError as error:
            logging.getLogger(__name__).warning("%s", error)
        await asyncio.sleep(_TIDY_EVERY_SECONDS)
