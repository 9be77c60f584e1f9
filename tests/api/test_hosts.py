"""A result in the hands of Streamlit's cache, nbconvert and Colab."""

import pickle
import re
import shutil
import sys
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from streamlit.testing.v1 import AppTest

import cutline
from cutline.components.hosts.hosted import Hosted
from cutline.components.shell import internals
from tests.driving import ROOT

PAYMENTS = ROOT / "examples/payments.csv"
WIDGET = "application/vnd.jupyter.widget-view+json"
SMALL = {"truth": [0, 1, 1], "score": [0.2, 0.4, 0.9]}


def with_estimator():
    rows = pd.read_csv(PAYMENTS).dropna()[:2000]
    return cutline.evaluate(rows, truth="actual", estimator=LogisticRegression().fit(rows[["p_fraud"]], rows["actual"]))


@pytest.mark.parametrize(
    "make",
    [
        lambda: cutline.evaluate(PAYMENTS, goal="f1", per_group=True, group="channel", recalibrate="isotonic"),
        lambda: cutline.evaluate(duckdb.read_csv(PAYMENTS), decimals=2),
        lambda: cutline.evaluate(ROOT / "examples/comments.csv"),
        lambda: cutline.evaluate(ROOT / "examples/digits.csv"),
        with_estimator,
    ],
    ids=["file", "engine", "labels", "classes", "estimator"],
)
def test_a_pickled_result_is_the_same(make):
    result = make()
    report = result.to_dict()
    assert pickle.loads(pickle.dumps(result)).to_dict() == report


def test_a_pickled_result_has_what_was_dragged_and_needs_no_file(tmp_path):
    result = cutline.evaluate(shutil.copy(PAYMENTS, tmp_path))
    result._widget._receive(None, {"changes": {"threshold": 0.2}}, None)
    pickled, rows = pickle.dumps(result), result.table("rows")
    (tmp_path / "payments.csv").unlink()
    assert pickle.loads(pickled).threshold == 0.2
    pd.testing.assert_frame_equal(pickle.loads(pickled).table("rows"), rows)


def test_the_panel_of_a_cached_result_returns_one_threshold_only_if_there_is_one():
    app = AppTest.from_string(
        f"""import cutline, streamlit as st
@st.cache_data
def judged(**options):
    return cutline.evaluate({str(PAYMENTS)!r}, **options)
st.text(cutline.panel(judged(threshold=0.3)))
st.text(cutline.panel(judged(goal="f1", per_group=True, group="channel")))""",
        default_timeout=60,
    )
    assert [text.value for text in app.run().run().text] == ["0.3", "None"]


def test_the_panel_says_which_rows_it_counts():
    rows = pd.read_csv(PAYMENTS).dropna()
    payload = Hosted(cutline.evaluate(rows, name="<i>").analysis).panel.payload.decode()
    assert f"<b>&lt;i&gt;</b> · test rows: {sum(rows['split'] == 'test'):,} of {len(rows):,}" in payload
    digits = cutline.evaluate(ROOT / "examples/digits.csv")
    assert "<b>digits.csv</b> · 1,797 rows" in Hosted(digits.analysis).panel.payload.decode()


def test_colab_gets_the_widget_s_metadata_and_no_address_that_it_cannot_reach(monkeypatch):
    output = SimpleNamespace(enable_custom_widget_manager=lambda: None, _widgets=SimpleNamespace(_installed_url="m.js"))
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(output=output))
    monkeypatch.setitem(sys.modules, "google.colab.output", output)
    monkeypatch.setattr(internals, "__version__", f"{internals.TESTED_WITH}.0")
    result = cutline.evaluate(**SMALL)
    data, metadata = result._repr_mimebundle_()
    assert {WIDGET, "text/html"} <= set(data)
    assert metadata == {WIDGET: {"colab": {"custom_widget_manager": {"url": "m.js"}}}}
    with pytest.raises(cutline.InputError, match="Colab"):
        result.open()


def test_another_streamlit_serves_no_dashboard(monkeypatch):
    monkeypatch.setattr(internals, "__version__", "1.68.0")
    with pytest.raises(cutline.InputError, match=r"this is 1\.68\.0"):
        cutline.evaluate(**SMALL).open()


def test_a_notebook_that_nbconvert_executes_is_exported_with_the_static_summary():
    import nbformat
    from nbconvert import HTMLExporter
    from nbconvert.preprocessors import ExecutePreprocessor

    cells = [f"import cutline\nresult = cutline.evaluate(**{SMALL})\nresult"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    ExecutePreprocessor(timeout=90).preprocess(notebook)
    html, _ = HTMLExporter().from_notebook_node(notebook)
    assert ("Actual \\ predicted" in html, WIDGET in html) == (True, False)


def test_the_dashboard_s_streamlit_is_the_newest_that_can_be_installed():
    major, minor = internals.TESTED_WITH.split(".")
    assert re.search(rf'"streamlit>=[\d.]+,<{major}\.{int(minor) + 1}"', (ROOT / "pyproject.toml").read_text())
