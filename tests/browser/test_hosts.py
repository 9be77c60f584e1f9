"""The panel away from the dashboard, twice on a page."""

from playwright.sync_api import expect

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
