"""Where the owner's cookie never arrives: behind a host that strips it, and in another site's frame."""

import re
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.browser.test_proxies import PLAIN, nginx
from tests.browser.test_sharing import WITH_IDS, uploaded

ONLY_THIS_TAB = "only until this tab is closed"


@pytest.fixture
def wiki():
    """Another site. Its page at /ADDRESS shows that address in a frame."""

    class Framing(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(f'<iframe name="in" src="{self.path[1:]}" width="1300" height="740"></iframe>'.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Framing) as site:
        Thread(target=site.serve_forever).start()
        yield f"http://team.test:{site.server_port}"
        site.shutdown()


@pytest.mark.skipif(not shutil.which("nginx"), reason="nginx is not installed")
def test_an_upload_belongs_to_its_tab_and_to_no_other(new_page, server, tmp_path):
    stripping = PLAIN.replace("/tools/cutline {", '/ { proxy_set_header Cookie "";')
    with nginx(tmp_path, stripping, server) as site:
        page = uploaded(new_page(site), WITH_IDS)
        expect(page.get_by_text(ONLY_THIS_TAB)).to_be_visible()
        do.open_tab(page, "Rows")
        expect(page.get_by_text("secret-b")).to_be_visible()
        do.click(page, "button", "Download these rows")
        assert b"secret-b" in do.download(page, "Rows as CSV")

        other = new_page(page.url)
        expect(other.get_by_text("belongs to another browser")).to_be_visible()
        assert "secret-" not in other.content()
        other.goto(f"{site}/work")
        expect(other.get_by_text("Files that you load appear here.")).to_be_visible()

        do.open_my_work(page)
        page.get_by_text("Delete", exact=True).click()
        do.click(page, "button", "Delete it")
        expect(page.get_by_text("was deleted")).to_be_visible()


def test_a_link_and_an_upload_work_in_another_site_s_frame(new_page, visit, wiki):
    page = new_page(f"{wiki}/{do.share(uploaded(visit()))}")
    frame = page.frame("in")
    do.expect_counts(frame, [4, 3, 1, 2])
    do.type_threshold(frame, "0.25")
    frame.wait_for_url(re.compile("threshold=0.25"))
    do.expect_counts(frame, [2, 5, 0, 3])
    do.export(frame)
    with page.expect_download() as started:
        do.click(frame, "button", "All numbers")
    assert b'"rows": 10' in started.value.path().read_bytes()
    page.keyboard.press("Escape")

    do.upload(frame, WITH_IDS)
    do.expect_counts(frame, [1, 1, 1, 1])
    expect(frame.get_by_text(ONLY_THIS_TAB)).to_be_visible()
