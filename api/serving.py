"""A dashboard on this machine, started from Python, that lasts as long as the process that started it."""

import atexit
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from threading import Lock

from cutline.store.files import home

_START_SECONDS = 60


@dataclass(frozen=True)
class _Dashboard:
    process: subprocess.Popen[bytes]
    port: int


_running: dict[str, _Dashboard] = {}  # by the folder that it serves from
_starting = Lock()


def dashboard_url() -> str:
    folder = str(home())
    with _starting:
        if folder not in _running or _running[folder].process.poll() is not None:
            _running[folder] = _started()
        return f"http://127.0.0.1:{_running[folder].port}/"


def _started() -> _Dashboard:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # -P keeps the working folder, and any `cutline.py` or `streamlit.py` of the user's, off the path.
    command = [sys.executable, "-P", "-m", "cutline.cli", "--port", str(port)]
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    atexit.register(process.terminate)
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", port)).close()
        except OSError:
            time.sleep(0.05)
        else:
            return _Dashboard(process, port)
    process.terminate()
    raise RuntimeError("The dashboard did not start. Run `cutline` in a terminal to see why.")
