"""The large files of a first visit, compressed once: plotly.js, and Streamlit's own, which it sends uncompressed."""

import gzip
from functools import cache
from importlib.metadata import version
from pathlib import Path

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import FileResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..live.script import plotly_path
from .internals import static_folder

PLOTLY_FILE = f"plotly-{version('plotly')}.min.js"
_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
# The parts of Streamlit that the panel waits for. Few, as nginx refuses headers of over 4 kB.
_PANEL_MODULES = (
    "Html",
    "purify",
    "BidiComponent",
    "serialization",
    "recordbatch",
    "_arrayReduce",
    "PageLink",
    "Button",
)


class Assets:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET":
            await self.app(scope, receive, send)
            return
        prefix = f"/{st.get_option('server.baseUrlPath').strip('/')}/".replace("//", "/")
        path = _files().get(scope["path"].removeprefix(prefix))
        if path is None:
            await self.app(scope, receive, _preloading(send, prefix))
            return
        media_type = "text/javascript" if path.suffix == ".js" else "text/css"
        response: Response = FileResponse(path, headers=_HEADERS, media_type=media_type)
        if "gzip" in Headers(scope=scope).get("accept-encoding", ""):
            body = await run_in_threadpool(_compressed, path)
            response = Response(body, headers=_HEADERS | {"Content-Encoding": "gzip"}, media_type=media_type)
        await response(scope, receive, send)


def plotly_url(site: str) -> str:
    return f"{site}/{PLOTLY_FILE}"


def compress_ahead() -> None:
    for name, path in _files().items():
        if name == PLOTLY_FILE or path.name.startswith("index."):
            _compressed(path)


@cache
def _files() -> dict[str, Path]:
    """By address. Every name holds a hash or a version, so a browser can keep the file for good."""
    folder = static_folder()
    paths = [*folder.glob("static/js/*.js"), *folder.glob("static/css/*.css")]
    return {PLOTLY_FILE: plotly_path()} | {path.relative_to(folder).as_posix(): path for path in paths}


@cache
def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=6)


@cache
def _preloads(prefix: str) -> str:
    modules = [name for name, path in _files().items() if path.name.partition(".")[0] in _PANEL_MODULES]
    links = [f"<{prefix}{name}>; rel=modulepreload" for name in modules]
    return ", ".join([*links, f"<{prefix}{PLOTLY_FILE}>; rel=preload; as=script; fetchpriority=low"])


def _preloading(send: Send, prefix: str) -> Send:
    """What the first page needs then comes while the line would be idle, as Streamlit starts."""

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if headers.get("content-type", "").startswith("text/html"):
                headers.append("Link", _preloads(prefix))
        await send(message)

    return sending
