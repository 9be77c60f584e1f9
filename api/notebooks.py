"""What can be told of the notebook, if any, that this process runs for."""

import os
import sys
from importlib.util import find_spec
from typing import Any


def kernel() -> Any:
    ipython = sys.modules.get("IPython")
    return getattr(ipython and ipython.get_ipython(), "kernel", None)


def is_colab() -> bool:
    return "google.colab" in sys.modules


def can_show_widget() -> bool:
    """nbconvert would export a widget in place of the static summary, and show nothing without a network."""
    request = kernel().get_parent() if hasattr(kernel(), "get_parent") else {}
    is_unattended = request.get("content", {}).get("allow_stdin") is False
    is_voila = "VOILA_KERNEL_ID" in os.environ or "VOILA_REQUEST_URL" in os.environ  # unattended, then served live
    return find_spec("anywidget") is not None and (is_voila or not is_unattended)
