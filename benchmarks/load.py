"""A giant file, many viewers and many uploads."""

import shutil
import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import polars as pl
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.browser import loaded, shared_link
from benchmarks.gestures import drag, open_page, showing, until, upload
from benchmarks.inputs import csv_file, table
from benchmarks.measuring import Figure, heading, memory_mb, row
from tests.driving import Server, launch_chromium

_PLAIN = "10% positives"
_VIEWERS, _UPLOADS = 30, 200
_TABS = ("Decide", "Models", "Groups", "Trend", "Calibration", "Rows", "Data")
_AT_REST = "document.querySelector('[data-test-script-state=notRunning]')"
_LINK_ROWS, _UPLOAD_ROWS = 1_000_000, 100_000


def run(sizes: Sequence[int], folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        heading("Under load", "Beside")
        _giant(browser, folder, 10 * max(sizes))
        _viewers(browser, folder)
        _uploads(browser, folder)


def _giant(browser: Browser, folder: Path, rows: int) -> None:
    path = folder / f"giant-{rows}.parquet"
    if not path.exists():
        pl.concat(table(_PLAIN, rows // 10 + part).head(rows // 10) for part in range(10)).write_parquet(path)
    start = time.perf_counter()
    with Server.cutline(folder / "home", path) as server:
        page = open_page(browser, server.printed_address)
        until(page, showing(f"of {rows:,}", charts=2))
        opened = Figure(time.perf_counter() - start, peak_mb=memory_mb(server.process.pid, "VmHWM"))
        row("`cutline FILE` on Parquet, to numbers and curves", rows, opened)
        row("updates during a drag", rows, drag(page)[0])
        page.close()


def _viewers(browser: Browser, folder: Path) -> None:
    ready = showing(f"of {_LINK_ROWS:,}", charts=2)
    with Server.cutline(folder / "home") as server:
        page, _ = loaded(browser, server, csv_file(folder, _PLAIN, _LINK_ROWS), _LINK_ROWS)
        link = shared_link(page)
        page.close()
        server.kill()
        server.start()

        def opening(url: str, done: str) -> float:
            start = time.perf_counter()
            with open_page(browser, url) as page:
                until(page, done)
                return time.perf_counter() - start

        opening(link, ready)
        one = memory_mb(server.process.pid)
        pages = [open_page(browser, link) for _ in range(_VIEWERS)]
        for page in pages:
            until(page, ready)  # a viewer who got an error would never get here
        many = memory_mb(server.process.pid)
        row(f"server memory with {_VIEWERS} viewers, beside one", _LINK_ROWS, Figure(many, "MB"), Figure(one, "MB"))
        row(f"updates during one's drag, among {_VIEWERS}", _LINK_ROWS, drag(pages[0])[0])
        for page in pages:
            page.close()
        times = [(opening(link, ready), opening(server.url, showing("of 225", charts=2))) for _ in range(7)]
        shared, example = (Figure(statistics.median(column)) for column in zip(*times, strict=True))
        row("open a link, beside the example", _LINK_ROWS, shared, example)


def _visit_every_page(page: Page) -> None:
    for tab in [*_TABS, "Threshold"]:
        page.get_by_role("link", name=tab, exact=True).dispatch_event("click")
        until(page, f"document.title.startsWith({tab!r}) && {_AT_REST}")


def _uploads(browser: Browser, folder: Path) -> None:
    source = csv_file(folder, "every role", _UPLOAD_ROWS)
    with Server.cutline(folder / "home") as server, open_page(browser, server.url) as page:
        memory = []
        for count in range(_UPLOADS):
            path = Path(shutil.copy(source, folder / f"upload-{count}.csv"))
            upload(page, path, f"location.href !== {page.url!r} && {_AT_REST}")
            _visit_every_page(page)
            path.unlink()
            memory.append(Figure(memory_mb(server.process.pid), "MB"))
    for count in (_UPLOADS // 2, _UPLOADS):
        row(
            f"server memory after {count} uploads that each visit every page, beside {_UPLOADS // 4}",
            _UPLOAD_ROWS,
            memory[count - 1],
            memory[_UPLOADS // 4 - 1],
        )
