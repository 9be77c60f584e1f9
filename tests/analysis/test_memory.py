import gc
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import streamlit as st
from streamlit.testing.v1 import AppTest

from cutline.analysis.analysis import Analysis
from cutline.analysis.settings import Settings
from cutline.components.shell.intake.submissions import Submission
from cutline.components.shell.panels import panel_for
from cutline.components.shell.rights import visitor
from cutline.components.shell.rights.memory import MOST_DATASETS, dataset_for
from cutline.predictions.sources import Source
from cutline.topics.threshold.view import dashboard
from tests.driving import ROOT
from tests.support import SMALL, read


def test_thirty_viewers_share_one_load_and_one_panel():
    loads = []

    def load():
        loads.append(time.sleep(0.05))
        return read()

    def view(viewer):
        return panel_for(dashboard, Analysis(dataset_for("popular", load), Settings(threshold=viewer / 30)))

    with ThreadPoolExecutor(30) as pool:
        panels = set(pool.map(view, range(30)))
    assert (len(loads), len(panels)) == (1, 1)


def test_old_datasets_leave_memory():
    held = []
    for index in range(MOST_DATASETS + 5):
        dataset = dataset_for(f"upload {index}", read)
        panel_for(dashboard, Analysis(dataset, Settings()))
        held.append(weakref.ref(dataset.predictions))
    assert held[-1]() is not None
    assert sum(reference() is not None for reference in held) <= MOST_DATASETS


def test_a_tab_lets_go_of_its_earlier_uploads(monkeypatch):
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)  # links need the whole app
    monkeypatch.setattr(visitor, "identify", lambda *_: visitor.Visitor("me"))
    script = f"import runpy; runpy.run_path({str(ROOT / 'pages/data.py')!r})"
    tab, held = AppTest.from_string(script, default_timeout=30), []
    tab.session_state["page"] = "data"
    for upload in range(4):
        source = Source(f"{upload}.csv", SMALL.replace("actual", "predicted").encode())
        held.append(weakref.ref(source))
        tab.session_state["waiting"], tab.session_state["uploads"] = Submission((source,)), upload
        tab.run().run()  # the state of the run before lasts for one more
    assert ("Dismiss" in [button.label for button in tab.button], list(tab.exception)) == (True, [])
    gc.collect()
    # The last but one is on offer as the other half of the last.
    assert [reference() is not None for reference in held] == [False, False, True, True]
