"""Viewers of one link let go of the slider at once. They speak Streamlit's protocol, so no browser takes a core."""

import asyncio
import json
import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
from playwright.sync_api import sync_playwright
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from benchmarks.browser import loaded, shared_link
from benchmarks.inputs import csv_file
from benchmarks.measuring import Figure, heading, row
from tests.driving import Server, launch_chromium

_VIEWERS, _ROWS, _ROUNDS = 30, 1_000_000, 5
_END = "script_finished"


def run(_: Sequence[int], folder: Path) -> None:
    heading("Viewers", "One viewer")
    with Server.cutline(folder / "home") as server:
        with sync_playwright() as playwright:
            page, _time = loaded(launch_chromium(playwright), server, csv_file(folder, "10% positives", _ROWS), _ROWS)
            link = shared_link(page)
        many, one = (asyncio.run(_all_let_go(server, link, count)) for count in (_VIEWERS, 1))
    row(f"{_VIEWERS} let go of the slider, to the end of the last one's answer", _ROWS, many, one)


class _Viewer:
    def __init__(self, line: ClientConnection, link: str) -> None:
        self.line, self.link, self.query = line, link, urlsplit(link).query
        self.page = self.panel = ""  # Streamlit's ids for them
        self.kept: set[str] = set()  # as a browser keeps large messages, so that they are not sent again

    async def let_go(self, threshold: float) -> None:
        await self.ask({"threshold": threshold, "sent": time.time_ns() // 1_000_000})
        assert parse_qs(self.query)["threshold"] == [str(threshold)]

    async def ask(self, changes: dict[str, float] | None = None) -> None:
        message = BackMsg()
        request = message.rerun_script
        request.query_string, request.context_info.url = self.query, self.link.partition("?")[0]
        request.page_script_hash = self.page
        request.cached_message_hashes.extend(self.kept)
        if changes:
            events = json.dumps([{"event": "changes", "value": changes}])
            request.widget_states.widgets.add(id=self.panel, json_value="{}")
            request.widget_states.widgets.add(id=_make_trigger_id(self.panel, "events"), json_trigger_value=events)
        await self.line.send(message.SerializeToString())
        while (answer := ForwardMsg.FromString(await self.line.recv(decode=False))).WhichOneof("type") != _END:
            self._take(answer)

    def _take(self, answer: ForwardMsg) -> None:
        element = answer.delta.new_element
        assert not element.HasField("exception")
        if answer.metadata.cacheable:
            self.kept.add(answer.hash)
        if answer.HasField("navigation"):
            self.page = answer.navigation.page_script_hash
        if answer.HasField("page_info_changed"):
            self.query = answer.page_info_changed.query_string
        if element.bidi_component.component_name == "cutline_panel":
            self.panel = element.bidi_component.id


async def _all_let_go(server: Server, link: str, count: int) -> Figure:
    """Each at a threshold that nobody has had before."""
    address, random = f"ws://127.0.0.1:{server.port}/_stcore/stream", np.random.default_rng(count)
    lines = [
        await connect(address, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None) for _ in range(count)
    ]
    viewers, times = [_Viewer(line, link) for line in lines], []
    for viewer in viewers:
        await viewer.ask()
    for _ in range(_ROUNDS):
        start = time.perf_counter()
        await asyncio.gather(*(viewer.let_go(round(random.uniform(0.05, 0.95), 5)) for viewer in viewers))
        times.append(time.perf_counter() - start)
    for line in lines:
        await line.close()
    return Figure(statistics.median(times))
