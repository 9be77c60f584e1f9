"""A real JupyterLab and a plain Streamlit app, each showing Cutline's panel. The benchmarks use this too."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Page

from tests.driving import Server, free_port

_LAB_OPTIONS = (
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--IdentityProvider.token=",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
)


def jupyter_lab(folder: Path, cells: Sequence[str], *options: str) -> Server:
    """Serves a notebook of these cells at /lab/tree/n.ipynb, and keeps its settings in the folder."""
    blank: dict[str, object] = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {
        "cells": [blank | {"source": source, "id": f"cell{place}"} for place, source in enumerate(cells)],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    (folder / "n.ipynb").write_text(json.dumps(notebook))
    port = free_port()
    own = [f"--LabApp.{name}_dir={folder / name}" for name in ("workspaces", "user_settings")]
    command = [sys.executable, "-m", "jupyterlab", f"--port={port}", *_LAB_OPTIONS, *own, *options]
    return Server(command, port, folder, folder)


def run_cell(page: Page, place: int) -> None:
    page.get_by_text("| Idle").wait_for(timeout=90_000)
    page.locator(".jp-CodeCell .cm-content").nth(place).click()
    page.keyboard.press("Control+Enter")


def shut_down(server: Server, page: Page) -> None:
    """Through JupyterLab's own menu action, so that its kernel ends too."""
    token = next(cookie["value"] for cookie in page.context.cookies() if cookie["name"] == "_xsrf")
    page.request.post(f"{server.url}/api/shutdown", headers={"X-XSRFToken": token})
    server.process.wait(30)


def plain_app(folder: Path, script: str) -> Server:
    (folder / "their_app.py").write_text(script)
    options = ("--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false")
    return Server.streamlit(folder, folder / "their_app.py", *options)
