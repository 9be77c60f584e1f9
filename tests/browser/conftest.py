import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.driving import Server, launch_chromium, launch_firefox

HERE = Path(__file__).parent
ABORTED_FONT = "status=2152398850 source: "  # Firefox's error for a font that was still loading when the page was left

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield (launch_firefox if os.environ.get("CUTLINE_FIREFOX") else launch_chromium)(playwright)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server.cutline(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def new_page(browser, request):
    """Opens pages, each in a browser context of its own.

    An error in the page or the server, an outside request or a control drawn twice fails the test.
    """
    contexts, faults, usual_lag = [], [], request.config.getoption("--lag")

    def note_error(error):
        if ABORTED_FONT not in error.stack:
            faults.append(error.stack)

    def note_request(asked):
        if not asked.url.startswith(("http://127.0.0.1:", "http://team.test:", "data:", "blob:", "file:")):
            faults.append(f"request to {asked.url}")

    def open_page(url, lag=usual_lag, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", note_error)
        page.on("request", note_request)
        page.add_init_script(path=HERE / "screen.js")
        page.add_init_script(f"{(HERE / 'line.js').read_text()}watchLine({lag});")
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert set(faults) == set()


@pytest.fixture
def visit(new_page, server):
    return lambda path="", **options: new_page(f"{server.url}/{path}", **options)
