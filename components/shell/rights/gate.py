"""What every request passes first: the host name, the sign-in header, the owner's cookie and owner keys."""

import ipaddress
import re
from urllib.parse import quote, urlencode

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from cutline.components.shell.internals import pass_xsrf_check
from cutline.metrics import InputError
from cutline.store import owners
from cutline.store.database import new_id

from .access import as_issued
from .visitor import COOKIE, identify, secret_in, user_header

_COOKIE_DAYS = 400  # the most that browsers allow; each visit starts it again
_SET_BY_PROXIES = ("x-forwarded-proto", "x-forwarded-for", "x-forwarded-host", "forwarded")


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_health_check(scope):
            await self.app(scope, receive, send)
            return
        request, answer = HTTPConnection(scope), self.app
        if reason := _refusal(request):
            answer = PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose(1008)
        elif scope.get("method") == "GET":
            secret = secret_in(request.cookies) or new_id()
            if "owner" in request.query_params:
                answer = await run_in_threadpool(_claim, request, secret)
            if not user_header():
                send = _setting_cookie(send, request, secret)
        elif scope["type"] == "http" and _is_from_our_own_page(request):
            pass_xsrf_check(MutableHeaders(scope=scope))
        await answer(scope, receive, send)


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return f".{host}".lower().endswith(".localhost")


def _prefix() -> str:
    return "/" + str(st.get_option("server.baseUrlPath")).strip("/")


def _is_health_check(scope: Scope) -> bool:
    """A container's probe does not come through the sign-in, and learns only that the server is up."""
    return scope["type"] == "http" and bool(scope["path"] == f"{_prefix().rstrip('/')}/_stcore/health")


def _is_from_our_own_page(request: HTTPConnection) -> bool:
    """By headers that only the browser can set. Over plain HTTP it sends the origin alone."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    return request.headers.get("origin", "").partition("://")[2] == request.headers.get("host")


def _is_https(request: HTTPConnection) -> bool:
    """Each proxy adds its own entry, so the first is the browser's."""
    headers = request.headers
    standard = re.search(r'\bproto="?(\w+)', headers.get("forwarded", "").partition(",")[0], re.IGNORECASE)
    scheme = headers.get("x-forwarded-proto") or (standard[1] if standard else request.scope["scheme"])
    return bool(scheme.partition(",")[0].strip().lower() == "https")


def _refusal(request: HTTPConnection) -> str:
    # Another site can point its own name at 127.0.0.1. Its pages cannot add a proxy's headers to a WebSocket.
    is_proxied = any(name in request.headers for name in _SET_BY_PROXIES)
    if is_loopback(st.get_option("server.address")) and not is_proxied and not is_loopback(_host_name(request)):
        return (
            "Cutline answers only to localhost here. To reach it by another name, start it with --host 0.0.0.0, "
            "or put it behind a proxy that sets X-Forwarded-Proto."
        )
    header = user_header()
    if header and [bool(value.strip()) for value in request.headers.getlist(header)] != [True]:
        return "Cutline could not tell who you are. Open it through your organisation's sign-in page."
    return ""


def _host_name(request: HTTPConnection) -> str:
    host = request.headers.get("host", "")
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def _claim(request: HTTPConnection, secret: str) -> Response:
    """The key is answered with a redirect, so that it stays in neither the address bar nor the Back button."""
    try:
        visitor = identify(request.headers, {COOKIE: secret})
        is_known = owners.claim(as_issued(request.query_params["owner"]), visitor.id)
    except InputError as error:
        return PlainTextResponse(str(error), 503)
    query = [(name, value) for name, value in request.query_params.multi_items() if name != "owner"]
    page = request.scope["path"].rpartition("/")[2]
    if page in {"manage", "work"}:
        page, query = "work", [] if is_known else [("key", "unknown")]
    # Relative, so that it keeps a proxy's host and prefix.
    there = f"./{quote(page)}{'?' if query else ''}{urlencode(query)}"
    return RedirectResponse(there, 303, {"Cache-Control": "no-store"})


def _setting_cookie(send: Send, request: HTTPConnection, secret: str) -> Send:
    path = quote(_prefix(), safe="/@")
    cookie = f"{COOKIE}={secret}; Max-Age={_COOKIE_DAYS * 86400}; Path={path}; HttpOnly; SameSite=Lax"
    if _is_https(request):
        cookie += "; Secure"

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            is_page = headers.get("content-type", "").startswith("text/html") and "content-disposition" not in headers
            if is_page or message["status"] == 303:
                headers.append("Set-Cookie", cookie)
                # No shared cache may keep the cookie, and a browser that has lost it must get a new one.
                headers["Cache-Control"] = "no-store"
        await send(message)

    return sending
