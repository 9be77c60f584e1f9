import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.driving import Server, launch_chromium

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server.cutline(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def new_page(browser):
    """Opens pages, each in a browser context of its own. A script error or an outside request fails the test."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:", "file:")):
            faults.append(f"request to {request.url}")

    def open_page(url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}, **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", note_request)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def visit(new_page, server):
    return lambda path="", **options: new_page(f"{server.url}/{path}", **options)
