"""The nginx blocks of docs/sharing.md, run in nginx."""

import os
import re
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.browser.test_sharing import WITH_IDS, uploaded
from tests.driving import ROOT, Server, free_port

pytestmark = pytest.mark.skipif(not (shutil.which("nginx") or os.environ.get("CI")), reason="nginx is not installed")

PLAIN, WITH_SIGN_IN = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/sharing.md").read_text(), re.DOTALL)

# Stands in for oauth2-proxy: the cookie `person` is the session.
SIGN_IN = """server {{ listen 127.0.0.1:{port}; location / {{
    if ($cookie_person = "") {{ return 401; }}
    add_header X-Auth-Request-Email $cookie_person always; return 202; }} }}"""


@contextmanager
def nginx(folder, locations, server):
    port, sign_in_port = free_port(), free_port()
    temporary = " ".join(
        f"{name}_temp_path {folder}/{name};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    locations = locations.replace("8501", str(server.port)).replace(":4180", f":{sign_in_port}")
    (folder / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid {folder}/nginx.pid; error_log stderr; events {{}}
        http {{ access_log off; {temporary} {SIGN_IN.format(port=sign_in_port)}
        server {{ listen 127.0.0.1:{port}; {locations} }} }}"""
    )
    with Server(["nginx", "-c", folder / "nginx.conf", "-e", "stderr"], port, folder):
        yield f"http://team.test:{port}"


def test_under_a_prefix(new_page, tmp_path):
    with Server.cutline(tmp_path, "--prefix", "tools/cutline") as server, nginx(tmp_path, PLAIN, server) as site:
        page = uploaded(new_page(f"{site}/tools/cutline"))
        do.open_tab(page, "Calibration")
        expect(page.locator("[role=figure] .main-svg").first).to_be_visible()
        link = do.share(page)
        assert link.startswith(f"{site}/tools/cutline/calibration?link=")
        recipient = new_page(link)
        expect(recipient.locator("[role=figure] .main-svg").first).to_be_visible()
        do.open_tab(recipient, "Threshold")
        do.expect_counts(recipient, [4, 3, 1, 2])
        do.export(recipient)
        assert b'"rows": 10' in do.download(recipient, "All numbers")


def test_behind_a_sign_in_ownership_follows_the_person(new_page, tmp_path):
    def as_person(name, url, **options):
        page = new_page("about:blank", **options)
        page.context.add_cookies([{"name": "person", "value": name, "domain": "team.test", "path": "/"}])
        page.goto(url)
        return page

    server = Server.cutline(tmp_path, "--user-header", "X-Forwarded-Email")
    with server, nginx(tmp_path, WITH_SIGN_IN, server) as site:
        ann = uploaded(as_person("ann@team.test", site), WITH_IDS)
        rows = ann.url.replace("/?", "/rows?") + "&cell=fn"
        link = do.share(ann)
        expect(as_person("ann@team.test", rows).get_by_text("secret-c")).to_be_visible()

        bob = as_person("bob@team.test", rows, extra_http_headers={"X-Forwarded-Email": "ann@team.test"})
        expect(bob.get_by_role("alert").first).to_be_visible()
        assert "secret-" not in bob.content()
        bob.goto(link)
        expect(bob.get_by_text("ann@team.test").first).to_be_visible()
