"""Start a real server and a real browser. The benchmarks use this too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parents[1]
# The shell has no browser window to draw, so a new page costs 40% less.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_START_SECONDS = 180


def launch_chromium(playwright: Playwright) -> Browser:
    """The one that CUTLINE_CHROMIUM names, else one on the path, else Playwright's own."""
    found = os.environ.get("CUTLINE_CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    # team.test stands for a host that is not loopback to the browser, as a team's server is not.
    return playwright.chromium.launch(executable_path=found, args=["--host-resolver-rules=MAP team.test 127.0.0.1"])


def launch_firefox(playwright: Playwright) -> Browser:
    """The stock Firefox that CUTLINE_FIREFOX names, over WebDriver BiDi. See `make firefox`."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=os.environ["CUTLINE_FIREFOX"],
        firefox_user_prefs={"network.dns.localDomains": "team.test"},
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    """A process that listens on a loopback port."""

    def __init__(self, command: Sequence[str | Path], port: int, home: Path, folder: Path = ROOT) -> None:
        self.command, self.port, self.home, self.folder = command, port, home, folder
        self.url = f"http://127.0.0.1:{port}"
        self.log = home / f"server-{port}.log"

    @classmethod
    def cutline(cls, home: Path, *arguments: str | Path) -> Self:
        port = free_port()
        return cls([sys.executable, ROOT / "cli.py", "--port", str(port), *arguments], port, home)

    @classmethod
    def streamlit(cls, home: Path, script: Path, *arguments: str) -> Self:
        port = free_port()
        command = [sys.executable, "-m", "streamlit", "run", str(script), f"--server.port={port}", *arguments]
        return cls(command, port, home, script.parent)

    @property
    def printed_address(self) -> str:
        return next(word for word in self.log.read_text().split() if word.startswith("http"))

    def start(self) -> None:
        self.home.mkdir(exist_ok=True)
        environment = {**os.environ, "CUTLINE_HOME": str(self.home)}
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=environment, stdout=log, stderr=log)
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection(("127.0.0.1", self.port)).close()
            except OSError:
                time.sleep(0.05)
            else:
                return
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
