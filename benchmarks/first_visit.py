"""A first visit, with an empty cache, over a slow line, beside a stock Streamlit page with three charts."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.gestures import clocked, open_page, showing, until
from benchmarks.measuring import Figure, heading, row
from tests.driving import ROOT, Server, launch_chromium

_LINE = {"offline": False, "latency": 100, "downloadThroughput": 10e6 / 8, "uploadThroughput": 10e6 / 8}
_STOCK_OPTIONS = ("--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false")
_DRAWN = showing("Threshold", charts=2)
_VISITS = 3
_EXAMPLE_ROWS = 225


def run(_sizes: Sequence[int], folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        with Server.cutline(folder / "home") as server:
            our_time, our_size = _first_visits(browser, server.url)
        with Server.streamlit(
            folder / "home", ROOT / "benchmarks/baselines/three_charts.py", *_STOCK_OPTIONS
        ) as server:
            stock_time, stock_size = _first_visits(browser, server.url)
    heading("A first visit at 10 Mbit/s, with 100 ms latency", "Stock Streamlit")
    row("open the page, to numbers and curves", _EXAMPLE_ROWS, our_time, stock_time)
    row("downloaded meanwhile", _EXAMPLE_ROWS, our_size, stock_size)


def _first_visits(browser: Browser, url: str) -> tuple[Figure, Figure]:
    page = open_page(browser, url)  # the server has had other visitors
    until(page, _DRAWN)
    page.close()
    seconds, sizes = zip(*(_first_visit(browser, url) for _ in range(_VISITS)), strict=True)
    return Figure(statistics.median(seconds)), Figure(statistics.median(sizes) / 1e6, "MB")


def _first_visit(browser: Browser, url: str) -> tuple[float, int]:
    page, received = open_page(browser, "about:blank"), []
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", _LINE)
    network.on("Network.loadingFinished", lambda event: received.append(event["encodedDataLength"]))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(len(frame))))
    taken = clocked(page, lambda: page.goto(url, wait_until="commit"), _DRAWN)
    page.wait_for_timeout(500)  # for what is still on its way
    page.close()
    return taken.value, sum(received)
