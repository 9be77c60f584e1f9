"""What the web server does beside Streamlit: check requests, serve files, and expire old data."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

from starlette.middleware import Middleware
from starlette.routing import Route

from cutline.metrics import InputError
from cutline.store.housekeeping import tidy

from ..markup import compile_ahead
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


def _work_ahead() -> None:
    """What the first visitor to each page would otherwise wait for."""
    compress_ahead()
    compile_ahead()
    import_module("scipy.special")


async def _chores() -> None:
    await asyncio.to_thread(_work_ahead)
    while True:
        try:
            await asyncio.to_thread(tidy)
        except InputError as error:
            logging.getLogger(__name__).warning("%s", error)
        await asyncio.sleep(_TIDY_EVERY_SECONDS)
