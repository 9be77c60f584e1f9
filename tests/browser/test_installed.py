"""Cutline, installed away from the checkout. It borrows this environment's dependencies."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from playwright.sync_api import expect

from tests.browser import actions as do
from tests.driving import ROOT, Server, free_port

NOT_SHIPPED = ("tests/", "benchmarks/", "docs/", ".ci/", "examples/make.py")
HOST_APP = """
import sys, components, metrics
before = list(sys.path)
import cutline
from cutline.metrics import sweep
print(sweep([0, 1], [.2, .7]).roc_auc, cutline.evaluate(truth=[0, 1], score=[.2, .7]).matrix)
print(components.OWNER, metrics.OWNER, sys.path == before, "streamlit" in sys.modules)
"""


def test_an_installed_cutline_serves_reports_and_imports(new_page, tmp_path):
    def output(*command, cwd=tmp_path):
        return subprocess.check_output(command, cwd=cwd, text=True)

    # Built from a copy, as a build leaves files behind.
    files = [
        name
        for name in output("git", "ls-files", "-co", "--exclude-standard", cwd=ROOT).split()
        if (ROOT / name).exists()
    ]
    for name in files:
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "source" / name)
    venv.create(tmp_path / "env")
    python, cutline = tmp_path / "env/bin/python", tmp_path / "env/bin/cutline"
    output(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-compile", tmp_path / "source")
    (packages,) = (tmp_path / "env").glob("lib/*/site-packages")
    assert {path.name.partition("-")[0] for path in packages.iterdir()} == {"cutline"}
    wanted = [
        name
        for name in files
        if ("/" in name or Path(name).suffix in (".py", ".typed")) and not name.startswith(NOT_SHIPPED)
    ]
    assert [name for name in wanted if not (packages / "cutline" / name).exists()] == []
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    for name in ("components", "metrics"):
        (tmp_path / f"{name}.py").write_text("OWNER = 'host'")
    assert output(python, "-c", HOST_APP) == "1.0 [[1, 0], [0, 1]]\nhost host True False\n"
    report = json.loads(output(cutline, "report", ROOT / "examples/spam.csv", "--format", "json"))
    assert report["matrix"] == [[955, 10], [11, 139]]
    port = free_port()
    with Server([cutline, "--port", str(port)], port, tmp_path, tmp_path) as server:
        page = new_page(server.url)
        do.expect_counts(page, [162, 13, 33, 17])
        expect(page.locator("[data-figure=roc] .main-svg").first).to_be_visible()
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(247, 248, 250)")  # config.toml
