"""Updates a second during a drag: with two handles, in a notebook, and in someone else's Streamlit app."""

from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.browser import loaded
from benchmarks.gestures import drag, drag_rate, open_page, settle, showing, until
from benchmarks.inputs import csv_file
from benchmarks.measuring import heading, row
from tests.driving import Server, launch_chromium
from tests.hosts import jupyter_lab, plain_app, run_cell, shut_down


def run(sizes: Sequence[int], folder: Path) -> None:
    rows = max(sizes)
    path = csv_file(folder, "10% positives", rows)
    heading("Dragging", "")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        _two_handles(browser, folder, path, rows)
        _in_other_hosts(browser, folder, path, rows)


def _two_handles(browser: Browser, folder: Path, path: Path, rows: int) -> None:
    with Server.cutline(folder / "home") as server:
        page, _ = loaded(browser, server, path, rows)
        settle(page)
        page.get_by_role("button", name="Add a review band").click()
        row("with two handles, the review handle", rows, drag(page, start=0.4, end=0.01)[0])
        row("with two handles, the threshold", rows, drag(page, start=0.3, end=0.95)[0])
        page.close()


def _in_other_hosts(browser: Browser, folder: Path, path: Path, rows: int) -> None:
    evaluation = f"import cutline\nresult = cutline.evaluate({str(path)!r})\n"
    is_drawn = showing(f"of {rows:,}", charts=2)
    with jupyter_lab(folder, [f"{evaluation}result"]) as server:
        page = open_page(browser, f"{server.url}/lab/tree/n.ipynb")
        run_cell(page, 0)
        until(page, is_drawn)
        row("in JupyterLab", rows, drag_rate(page))
        shut_down(server, page)
        page.close()
    with plain_app(folder, f"{evaluation}cutline.panel(result)") as server:
        page = open_page(browser, server.url)
        until(page, is_drawn)
        row("in a plain Streamlit app", rows, drag(page)[0])
        page.close()
