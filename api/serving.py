"""A dashboard on this machine, started from Python, that lasts as long as the process that started it."""

import atexit
import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass
from threading import Lock
from urllib.parse import unquote, urljoin

from cutline.components.shell.internals import require_tested_streamlit
from cutline.metrics import InputError
from cutline.store.files import home

from .notebooks import is_colab, kernel

_START_SECONDS = 60


@dataclass(frozen=True)
class _Dashboard:
    process: subprocess.Popen[bytes]
    port: int


_running: dict[str, _Dashboard] = {}  # by the folder that it serves from
_starting = Lock()


def dashboard_url() -> str:
    """Under JupyterHub, the address at which its proxy serves the dashboard."""
    require_tested_streamlit()
    if is_colab():
        raise InputError("A browser cannot reach a dashboard on Colab's machine. Use the panel, or to_html().")
    folder = str(home())
    with _starting:
        if folder not in _running or _running[folder].process.poll() is not None:
            _running[folder] = _started()
        port = _running[folder].port
    if prefix := _hub_prefix(port):
        print("This address is on your JupyterHub, which needs jupyter-server-proxy to serve it.")
        return urljoin(os.environ.get("JUPYTERHUB_PUBLIC_URL", ""), prefix)
    if kernel():
        print(
            f"The dashboard is on {socket.gethostname()}. If your browser is on another machine, first forward its "
            f"port there: ssh -L {port}:127.0.0.1:{port} {socket.gethostname()}"
        )
    return f"http://127.0.0.1:{port}/"


def _hub_prefix(port: int) -> str:
    """The proxy passes this form of path on whole, so the cookie is kept from the hub's other users."""
    own = os.environ.get("JUPYTERHUB_SERVICE_PREFIX")
    return f"{own.rstrip('/')}/proxy/absolute/{port}/" if own else ""


def _started() -> _Dashboard:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    # -P keeps the working folder, and any `cutline.py` or `streamlit.py` of the user's, off the path.
    command = [sys.executable, "-P", "-m", "cutline.cli", "--port", str(port), "--prefix", unquote(_hub_prefix(port))]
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
