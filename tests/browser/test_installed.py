"""The wheel, installed away from the checkout. It borrows this environment's dependencies."""

import json
import subprocess
import sys
import sysconfig
import venv

from playwright.sync_api import expect

from tests.browser import actions as do
from tests.driving import ROOT, Server, free_port


def test_an_installed_cutline_serves_reports_and_imports(new_page, tmp_path):
    def output(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    subprocess.run([sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
    venv.create(tmp_path / "env")
    python, cutline = tmp_path / "env/bin/python", tmp_path / "env/bin/cutline"
    output(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", *tmp_path.glob("*.whl"))
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    assert {path.name.partition("-")[0] for path in packages.iterdir()} == {"cutline"}
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    script = "import sys; from cutline.metrics import sweep\n"
    script += "print(sweep([0, 1], [.2, .7]).roc_auc, 'streamlit' in sys.modules)"
    assert output(python, "-c", script) == "1.0 False\n"
    report = json.loads(output(cutline, "report", ROOT / "examples/spam.csv", "--format", "json"))
    assert report["matrix"] == [[955, 10], [11, 139]]
    port = free_port()
    with Server([cutline, "--port", str(port)], port, tmp_path, tmp_path) as server:
        page = new_page(server.url)
        do.expect_counts(page, [162, 13, 33, 17])
        expect(page.locator("[data-figure=roc] .main-svg").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(247, 248, 250)")  # config.toml
