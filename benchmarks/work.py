"""My work, opened from the header, with 500 entries."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import Page, sync_playwright

from benchmarks.gestures import IS_IDLE, clocked, open_page, settle, showing, until
from benchmarks.measuring import Figure, heading, median_of, row
from cutline.analysis.settings import DEFAULTS
from cutline.components.shell.rights.visitor import COOKIE, identify
from cutline.predictions.read import from_counts
from cutline.store import links, working_copies
from tests.driving import Server, launch_chromium

_ENTRIES = 500
_SECRET = "5" * 32
_HEADLINE = working_copies.Headline("Threshold 0.31 · Goal: Get the highest F1", "Catches 91% · 4,000 rows")


def run(_sizes: Sequence[int], folder: Path) -> None:
    heading("My work", "")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for entries in (2, _ENTRIES):
            home = folder / f"work-{entries}"
            with patch.dict(os.environ, CUTLINE_HOME=str(home)):
                _fill(entries)
            with Server.cutline(home) as server:
                page = open_page(browser, "about:blank")
                page.context.add_cookies([{"name": COOKIE, "value": _SECRET, "url": server.url}])
                page.goto(server.url)
                row("open My work; the rows are its entries", entries, median_of(partial(_opening, page)))


def _fill(entries: int) -> None:
    owner, predictions = identify({}, {COOKIE: _SECRET}).id, from_counts(4, 3, 1, 2, "genuine", "fraud")
    while len(working_copies.owned_by(owner)) < entries // 2:
        copy = working_copies.keep(predictions, owner=owner)
        working_copies.leave(copy, working_copies.Left("decide", {"goal": "f1"}, _HEADLINE))
        snapshot = links.Snapshot("Launch review", "", DEFAULTS.spelled(), headline=_HEADLINE)
        links.share(predictions, snapshot, owner, origin=copy.dataset, source=copy.id)


def _opening(page: Page) -> Figure:
    until(page, showing("Threshold", charts=2))
    settle(page)
    link = page.get_by_role("link", name="My work").element_handle()
    taken = clocked(page, lambda: link.evaluate("link => link.click()"), f"{showing('Copy link')} && {IS_IDLE}")
    page.get_by_role("link", name="Back to the dashboard").click()
    return taken
