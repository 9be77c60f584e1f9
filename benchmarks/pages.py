"""Changes of page, the first opening of Groups on a large file, and a drag on the pages with the most numbers."""

import statistics
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.browser import loaded
from benchmarks.gestures import IS_IDLE, drag, open_page, settle, showing, until, upload
from benchmarks.inputs import csv_file
from benchmarks.measuring import Figure, heading, row
from tests.driving import Server, launch_chromium

_SMALL, _LARGE, _RETURNS = 3_000, 3_000_000, 3
_DRAWN = """[...document.querySelectorAll("[data-figure]")]
    .every(each => !each.checkVisibility() || each.querySelector(".main-svg"))"""
_TABS = {
    "Decide": showing("Goal"),
    "Models": showing("side by side"),
    "Groups": showing("Recall by"),
    "Trend": "document.querySelector('[data-figure^=trend]')",
    "Calibration": showing("Calibration slope"),
    "Rows": showing("Correct passes"),
    "Data": showing("A few values"),
    "Threshold": showing("More metrics"),
}
_HAS_SPOTS = "document.querySelector('[data-spot]')"
_CLICK_AND_WAIT = """async link => {
    const start = performance.now(), times = [];
    link.click();
    for (const isDone of [%s]) {
        while (!isDone()) {
            if (performance.now() - start > 20000) throw new Error(`Still waiting for ${isDone}`);
            await new Promise(requestAnimationFrame);
        }
        times.push(performance.now() - start);
    }
    return times;
}"""
_WATCH_BLANKS = """() => {
    window.blanks = 0;
    setInterval(() => {
        const shown = [...document.querySelectorAll("[data-col]")].filter(each => each.textContent === "…");
        blanks = Math.max(blanks, shown.filter(each => each.checkVisibility({ visibilityProperty: true })).length);
    }, 500);
}"""


def run(_: Sequence[int], folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        changes_of_page(browser, folder)
        large_groups(browser, folder)
        drags(browser, folder)


def _opened(page: Page, tab: str, *then: str) -> list[Figure]:
    """By the page's own clock, from the click until the numbers and charts are there, and each of `then` holds."""
    settle(page)
    conditions = [f"document.title.startsWith({tab!r}) && {_TABS[tab]} && {_DRAWN}", *then]
    script = _CLICK_AND_WAIT % ", ".join(f"() => {each}" for each in conditions)
    return [Figure(time / 1000) for time in page.get_by_role("link", name=tab, exact=True).evaluate(script)]


def changes_of_page(browser: Browser, folder: Path) -> None:
    heading("A return to a page", "The first time")
    with Server.cutline(folder / "home") as server:
        page, _ = loaded(browser, server, csv_file(folder, "orders", _SMALL), _SMALL)
        first, *later = ({tab: _opened(page, tab, IS_IDLE)[-1] for tab in _TABS} for _ in range(1 + _RETURNS))
        page.close()
    for tab in _TABS:
        row(tab, _SMALL, Figure(statistics.median(each[tab].value for each in later)), first[tab])


def large_groups(browser: Browser, folder: Path) -> None:
    heading("The first opening of Groups", "With weak spots")
    for shape, job in {"orders by region": "by a column of groups", "orders": "by a column to be found"}.items():
        with Server.cutline(folder / "home") as server:
            page, _ = loaded(browser, server, csv_file(folder, shape, _LARGE), _LARGE)
            row(job, _LARGE, *_opened(page, "Groups", _HAS_SPOTS))
            page.close()


def drags(browser: Browser, folder: Path) -> None:
    heading("Dragging on other pages", "")
    with Server.cutline(folder / "home") as server, open_page(browser, server.url) as page:
        until(page, showing("of 225", charts=2))
        upload(page, csv_file(folder, "orders", _SMALL), showing(f"of {_SMALL:,}", charts=2))
        for tab in ("Trend", "Groups"):
            _opened(page, tab)
            _drag_and_count_blanks(page, tab)
        settle(page)
        data = page.evaluate("new URLSearchParams(location.search).get('data')")
        page.goto(f"{server.url}/decide?data={data}&goal=cost&cost_fn=40&cost_fp=5&cost_review=1&review_from=0.1")
        until(page, showing("Where the slider is now", charts=1))
        _drag_and_count_blanks(page, "Decide, with a cost and a review band", start=0.97, end=0.3)


def _drag_and_count_blanks(page: Page, job: str, **ends: float) -> None:
    page.evaluate(_WATCH_BLANKS)
    rate = drag(page, ".cl-track", **ends)[0]
    row(f"{job}; numbers that wait for the release: {page.evaluate('blanks')}", _SMALL, rate)
