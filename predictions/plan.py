"""Until the Data page reads `model.Reason`."""

from types import SimpleNamespace

from .model import Reason

CHOSEN = SimpleNamespace(text=Reason.CHOSEN)
