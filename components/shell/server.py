"""What the web server does beside Streamlit: check requests, serve files, and expire old data."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.middleware import Middleware
from starlette.routing import Route

from cutline.metrics import InputError
from cutline.store.housekeeping import tidy

from .assets import Assets, compress_ahead
from .export.fetching import DOWNLOAD_PATH, serve_download
from .internals import stop_outside_look_ups
from .rights.gate import Gate

_TIDY_EVERY_SECONDS = 3600

MIDDLEWARE = [Middleware(Gate), Middleware(Assets)]
ROUTES = [Route(f"/{{prefix:path}}{DOWNLOAD_PATH}/{{token}}", serve_download)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    stop_outside_look_ups()
    chores = asyncio.create_task(_chores())
    yield
    chores.cancel()


async def _chores() -> None:
    await asyncio.to_thread(compress_ahead)
    while True:
        try:
            await asyncio.to_thread(tidy)
        except InputError as error:
            logging.getLogger(__name__).warning("%s", error)
        await asyncio.sleep(_TIDY_EVERY_SECONDS)
