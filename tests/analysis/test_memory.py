import time
import weakref
from concurrent.futures import ThreadPoolExecutor

from analysis.core import Analysis
from analysis.settings import Settings
from components.shell.memory import MOST_DATASETS, dataset_for
from components.shell.panels import panel_for
from components.views.threshold import dashboard
from tests.support import read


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
