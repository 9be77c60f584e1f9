"""What a user does in the browser, with a clock on it."""

import statistics
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.measuring import Figure

IS_IDLE = "document.querySelector('[data-test-script-state=notRunning]')"
_DRAG_MOVES = 120
_TRACK = ".cl-track"
_READOUTS = "[data-metric=threshold], [data-metric=review_from], [data-metric=tp], [data-col=tp]"
_CHARTS = ".js-plotly-plot .scatterlayer .js-line"
_WATCH_FRAMES = """selector => {
    const watched = (window.watched = { updates: 0, longest: 0 }); // an earlier drag's watcher keeps its own
    let shown, readouts, last = performance.now();
    const watch = now => {
        if (!readouts?.every(each => each.isConnected)) readouts = [...document.querySelectorAll(selector)];
        const text = readouts.map(each => each.value ?? each.textContent).join();
        if (shown !== undefined && text !== shown) watched.updates += 1;
        watched.longest = Math.max(watched.longest, now - last);
        [shown, last] = [text, now];
        requestAnimationFrame(watch);
    };
    requestAnimationFrame(watch);
}"""


def open_page(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(60_000)
    page.goto(url)
    return page


def until(page: Page, condition: str) -> None:
    """Checked on every frame. Playwright's own waits back off to half a second, which would blur a timing."""
    page.wait_for_function(condition)


def showing(text: str, charts: int = 0) -> str:
    has_text = f"document.body.textContent.includes({text!r})"
    return f"{has_text} && document.querySelectorAll({_CHARTS!r}).length >= {charts}"


def settle(page: Page) -> None:
    until(page, IS_IDLE)
    page.wait_for_timeout(400)


def clocked(page: Page, action: Callable[[], object], done: str) -> Figure:
    start = time.perf_counter()
    action()
    until(page, done)
    return Figure(time.perf_counter() - start)


def upload(page: Page, path: Path, done: str) -> Figure:
    field = page.locator("input[type=file]").first
    field.wait_for(state="attached")
    settle(page)
    return clocked(page, lambda: field.set_input_files(path), done)


def drag(page: Page, track: str = _TRACK, start: float = 0.03, end: float = 0.9) -> tuple[Figure, Figure]:
    """On a Streamlit page: the rate, and the longest frame after release."""
    settle(page)
    rate = drag_rate(page, track, start, end)
    page.wait_for_timeout(1000)
    return rate, Figure(page.evaluate("watched.longest") / 1000)


def drag_rate(page: Page, track: str = _TRACK, start: float = 0.03, end: float = 0.9) -> Figure:
    """Frames a second in which the numbers changed while the mouse was down: the median of three passes."""
    page.locator(track).first.scroll_into_view_if_needed()
    box = page.locator(track).first.bounding_box()
    assert box
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * start, y)
    page.mouse.down()
    page.wait_for_timeout(500)
    page.evaluate(_WATCH_FRAMES, _READOUTS)
    rates = []
    for target in (end, start, end):
        page.evaluate("watched.updates = 0")
        began = time.perf_counter()
        page.mouse.move(box["x"] + box["width"] * target, y, steps=_DRAG_MOVES)
        rates.append(page.evaluate("watched.updates") / (time.perf_counter() - began))
    page.evaluate("watched.longest = 0")
    page.mouse.up()
    return Figure(statistics.median(rates), "a second")
