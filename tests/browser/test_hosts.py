"""The panel away from the dashboard, twice on a page."""

import re

import pytest
from playwright.sync_api import expect

import cutline
from tests.browser import actions as do
from tests.hosts import jupyter_lab, plain_app, run_cell, shut_down

RESULTS = f"""import cutline
first, second = (cutline.evaluate({str(do.EXAMPLES)!r} + f"/{{name}}.csv") for name in ("deliveries", "spam"))
"""
THEIR_APP = """
import streamlit as st
st.html('<p class="cl-muted cl-card">Theirs</p>')
st.button("Run again")
thresholds = cutline.panel(first), cutline.panel(second)
st.text(f"Chosen: {thresholds}")
"""


def steer_the_first(page):
    """Returns the threshold that it was dragged to."""
    first, second = page.locator(".cl-panel").first, page.locator(".cl-panel").last
    expect(page.locator(".cl-panel .js-line").nth(7)).to_be_attached(timeout=90_000)
    do.slider(first).scroll_into_view_if_needed()
    box, rows = do.slider(first).bounding_box(), do.example("deliveries")
    page.mouse.move(box["x"] + box["width"] * 0.5, box["y"] + 30)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * 0.3, box["y"] + 30, steps=3)
    assert do.counts(first) == do.true_counts(rows.actual == "late", rows.p_late >= do.threshold(first))
    page.mouse.up()
    page.keyboard.press("ArrowRight")
    first.get_by_role("button", name="Pin", exact=True).click()
    expect(first.locator(".cl-pins")).to_be_attached()
    assert 0.3 < do.threshold(first) < 0.32
    assert do.threshold(second) == 0.5
    return do.threshold(first)


def test_in_jupyterlab(new_page, tmp_path):
    cells = [f"{RESULTS}display(first, second)", "print('Chosen:', first.threshold, second.threshold)"]
    with jupyter_lab(tmp_path, cells) as server:
        page = new_page(f"{server.url}/lab/tree/n.ipynb", viewport={"width": 1366, "height": 2000})
        run_cell(page, 0)
        chosen = steer_the_first(page)
        run_cell(page, 1)
        expect(page.get_by_text(f"Chosen: {chosen} 0.5")).to_be_visible()
        shut_down(server, page)


def test_open_goes_through_the_proxy_of_a_hub(new_page, tmp_path, monkeypatch):
    """The hub is its variable and the header that it adds; jupyter-server-proxy is real."""
    pytest.importorskip("jupyter_server_proxy")
    prefix = "/user/ann@team.test/"
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", prefix)
    address = cutline.evaluate(do.EXAMPLES / "deliveries.csv").open()
    options = (f"--ServerApp.base_url={prefix}", "--ServerApp.allow_remote_access=True")
    with jupyter_lab(tmp_path, [], *options) as server:
        page = new_page(f"http://team.test:{server.port}{address}", extra_http_headers={"X-Forwarded-Proto": "http"})
        do.expect_counts(page, [162, 13, 33, 17])
        expect(page.locator("[role=figure] .main-svg").first).to_be_visible()
        do.open_tab(page, "Rows")
        expect(page.get_by_role("button", name="Download these rows")).to_be_visible()
        (cookie,) = (cookie for cookie in page.context.cookies() if cookie["name"] == "cutline_owner")
        assert address.startswith(f"{cookie['path']}/?")
        page.close()


def test_in_a_plain_streamlit_app(new_page, tmp_path):
    with plain_app(tmp_path, RESULTS + THEIR_APP) as server:
        page = new_page(server.url)
        chosen = steer_the_first(page)
        do.click(page, "button", "Run again")
        do.settle(page)
        expect(page.get_by_text(f"Chosen: ({chosen}, 0.5)")).to_be_attached()
        expect(page.get_by_text("Theirs")).to_have_css("border-top-width", "0px")
        expect(page.get_by_test_id("stHeader")).not_to_have_css("height", "0px")
        assert "?" not in page.url


STEERED_APP = f"""import cutline, streamlit as st
def judged(name, **options):
    return cutline.evaluate({str(do.EXAMPLES)!r} + f"/{{name}}.csv", **options)

@st.fragment
def alone(label):
    st.text(f"{{label}} {{cutline.panel(judged('deliveries'))}}")

case = st.query_params["case"]
if case == "form":
    with st.form("form"):
        threshold = cutline.panel(judged("deliveries", cost_fn=st.number_input("Cost", value=1)))
        st.form_submit_button("Submit")
    st.text(f"Chosen {{threshold}}")
elif case == "fragments":
    alone("First")
    alone("Second")
else:
    if st.button("Reset"):
        st.session_state.chosen = 0.9
    st.session_state.chosen = cutline.panel(judged("deliveries", threshold=st.session_state.get("chosen")))
    st.text(f"Chosen {{st.session_state.chosen}}")
st.button("Run again")
"""


@pytest.fixture(scope="module")
def steered_app(tmp_path_factory):
    with plain_app(tmp_path_factory.mktemp("app"), STEERED_APP) as server:
        yield f"{server.url}/?case="


def drag_to(page, panel, position):
    do.slider(panel).scroll_into_view_if_needed(timeout=90_000)
    do.settle(page)
    box = do.slider(panel).bounding_box()
    page.mouse.click(box["x"] + box["width"] * position, box["y"] + 30)
    assert do.threshold(panel) == pytest.approx(position, abs=0.03)
    return do.threshold(panel)


def expect_text(page, text):
    expect(page.get_by_text(text, exact=True)).to_be_attached()


def test_in_a_form_the_threshold_is_submitted_with_the_rest(new_page, steered_app):
    page = new_page(f"{steered_app}form")
    for position, cost in ((0.3, "1"), (0.7, "5")):
        chosen = drag_to(page, page.locator(".cl-panel"), position)
        page.get_by_label("Cost", exact=True).fill(cost)
        page.get_by_role("button", name="Submit").click()
        expect_text(page, f"Chosen {chosen}")
        do.settle(page)
        assert do.threshold(page) == chosen


def test_panels_in_fragments_keep_their_own_thresholds(new_page, steered_app):
    page = new_page(f"{steered_app}fragments")
    panels, chosen = page.locator(".cl-panel"), {}
    for label, place, position in (("Second", 1, 0.7), ("First", 0, 0.3), ("Second", 1, 0.6)):
        chosen[label] = drag_to(page, panels.nth(place), position)
        expect_text(page, f"{label} {chosen[label]}")
    page.get_by_role("button", name="Run again").click()
    do.settle(page)
    for place, label in enumerate(("First", "Second")):
        expect_text(page, f"{label} {chosen[label]}")
        assert do.threshold(panels.nth(place)) == chosen[label]


def test_the_threshold_can_be_fed_back_and_set_by_the_script(new_page, steered_app):
    page = new_page(f"{steered_app}feedback")
    page.get_by_role("button", name="Pin", exact=True).click(timeout=90_000)
    for position in (0.3, 0.7, 0.2, 0.6):
        expect_text(page, f"Chosen {drag_to(page, page.locator('.cl-panel'), position)}")
    page.get_by_role("button", name="Reset").click()
    expect_text(page, "Chosen 0.9")
    expect(do.metric(page, "threshold")).to_have_value(re.compile(r"^0\.90*$"))
    expect(page.locator(".cl-pins")).to_be_attached()
