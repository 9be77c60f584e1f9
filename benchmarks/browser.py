"""The dashboard in Chromium, beside a stock Streamlit page. Each upload gets a freshly started server."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.gestures import IS_IDLE, clocked, drag, open_page, settle, showing, until, upload
from benchmarks.inputs import csv_file
from benchmarks.measuring import Figure, heading, memory_mb, row
from tests.driving import ROOT, Server, launch_chromium

_STOCK_OPTIONS = ("--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false")
_PLAIN = "10% positives"


def run(sizes: Sequence[int], folder: Path) -> None:
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        heading("Browser", "Stock Streamlit")
        for rows in sorted({*sizes, 10_000}):
            _beside_stock(browser, folder, rows)
        heading("Clicks after loading", f"At {min(sizes):,} rows")
        small, large = (_clicks(browser, folder, rows) for rows in (min(sizes), max(sizes)))
        for click, figure in large.items():
            row(click, max(sizes), figure, small[click])
        heading("Other views in the browser", "")
        for rows in sizes:
            _other_views(browser, folder, rows)


def loaded(browser: Browser, server: Server, path: Path, rows: int, charts: int = 2) -> tuple[Page, Figure]:
    page = open_page(browser, server.url)
    until(page, showing("of 225", charts=2))
    figure = upload(page, path, showing(f"of {rows:,}", charts))
    return page, replace(figure, peak_mb=memory_mb(server.process.pid, "VmHWM"))


def shared_link(page: Page) -> str:
    settle(page)
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Create link").click()
    return page.locator("code", has_text="?link=").inner_text()


def _beside_stock(browser: Browser, folder: Path, rows: int) -> None:
    path = csv_file(folder, _PLAIN, rows)
    with Server.cutline(folder / "home") as server:
        page, ours = loaded(browser, server, path, rows)
        our_rate, our_pause = drag(page)
        page.close()
    stock_page = ROOT / "benchmarks/baselines/page.py"
    with Server.streamlit(folder / "home", stock_page, *_STOCK_OPTIONS, "--server.maxUploadSize=1024") as server:
        page = open_page(browser, server.url)
        stock = upload(page, path, showing(path.name, charts=2))
        stock = replace(stock, peak_mb=memory_mb(server.process.pid, "VmHWM"))
        stock_rate, stock_pause = drag(page, "[data-testid=stSlider] [data-orientation]")
        page.close()
    row("choose a CSV, to numbers and curves; the server's peak memory", rows, ours, stock)
    row("updates during a drag", rows, our_rate, stock_rate)
    row("longest frame after release", rows, our_pause, stock_pause)


def _clicks(browser: Browser, folder: Path, rows: int) -> dict[str, Figure]:
    with Server.cutline(folder / "home") as server:
        page, _ = loaded(browser, server, csv_file(folder, _PLAIN, rows), rows)

        def press(name: str) -> None:
            page.get_by_text(name, exact=True).first.dispatch_event("click")

        def type_threshold() -> None:
            page.locator("[data-metric=threshold]").fill("0.31415")
            page.keyboard.press("Enter")

        def list_goals() -> None:
            page.get_by_role("combobox", name="Goal").fill("Cautious lender")

        def choose_goal() -> None:
            page.get_by_role("option", name="Cautious lender").click()

        steps: dict[str, tuple[Callable[[], object], str]] = {
            "type a threshold": (type_threshold, "document.querySelector('[aria-valuenow=\"0.31415\"]')"),
            "open Decide": (partial(press, "Decide"), "document.querySelector('.st-key-goal_form input')"),
            "list the goals": (list_goals, "document.querySelector('[role=option]')"),
            "choose a goal": (choose_goal, showing("The best threshold is", charts=1)),
            "open Calibration": (partial(press, "Calibration"), showing("Calibration slope", charts=2)),
            "open Rows": (partial(press, "Rows"), showing("Correct passes")),
            "list the correct passes": (
                partial(press, "Correct passes"),
                f"location.search.includes('cell=tn') && {IS_IDLE}",
            ),
            "open Data": (partial(press, "Data"), showing("A few values")),
            "return to Threshold": (partial(press, "Threshold"), showing("More metrics", charts=2)),
            "open Share": (partial(press, "Share"), showing("Create link")),
            "create a link": (partial(press, "Create link"), showing("Anyone who has it")),
        }
        figures = {}
        for name, (action, done) in steps.items():
            settle(page)
            figures[name] = clocked(page, action, done)
        page.close()
    return figures


def _other_views(browser: Browser, folder: Path, rows: int) -> None:
    views = [
        ("20 groups", "Groups", "Recall by region"),
        ("200 groups", "Groups", "Recall by region"),
        ("100 classes", "", ""),
    ]
    views += [("5 models", "Models", "side by side")] if rows <= 1_000_000 else []  # more would pass the upload limit
    for shape, tab, sign in views:
        with Server.cutline(folder / "home") as server:
            page, figure = loaded(browser, server, csv_file(folder, shape, rows), rows, charts=2 if tab else 0)
            row(f"choose a CSV with {shape}", rows, figure)
            if tab:
                settle(page)
                link = page.get_by_role("link", name=tab)
                row(f"open {tab}", rows, clocked(page, partial(link.dispatch_event, "click"), showing(sign)))
                row(f"updates during a drag, {shape}", rows, drag(page)[0])
            page.close()
