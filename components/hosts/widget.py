"""The live panel in a notebook. Importing this needs anywidget."""

import gzip
from functools import cache
from typing import Any

import anywidget
import traitlets

from cutline.analysis.analysis import Analysis

from ..live.panel import encode
from ..live.script import bundle, plotly_path
from ..markup import scoped_stylesheet
from .hosted import Hosted


class PanelWidget(anywidget.AnyWidget):
    _esm = bundle("notebook.js")
    _css = scoped_stylesheet()
    _payload = traitlets.Unicode().tag(sync=True)
    _cursor = traitlets.Unicode().tag(sync=True)

    def __init__(self, analysis: Analysis) -> None:
        super().__init__()
        self._show(Hosted(analysis))
        self.on_msg(self._receive)

    @property
    def analysis(self) -> Analysis:
        """With whatever has been dragged, typed or pinned."""
        return self._hosted.analysis

    def _receive(self, _: object, message: dict[str, Any], __: object) -> None:
        if message.get("wants") == "plotly":
            self.send({}, [_zipped_plotly()])
        else:
            self._show(self._hosted.after(message["changes"]))

    def _show(self, hosted: Hosted) -> None:
        self._hosted, panel = hosted, hosted.panel
        with self.hold_sync():
            self._payload = panel.payload.decode()
            self._cursor = encode(hosted.cursor(panel)).decode()


@cache
def _zipped_plotly() -> bytes:
    return gzip.compress(plotly_path().read_bytes(), compresslevel=3)
