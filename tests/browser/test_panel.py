"""Input that must not be lost, the review band, Present and pictures."""

import json
import struct
from pathlib import Path
from urllib.parse import quote

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import actions as do

OUTCOMES = ("tn", "cleared", "fp", "fn", "found", "tp")


def keep_the_socket(page):
    """As `socket`, from its next message on."""
    page.evaluate(
        """() => {
            const { send } = WebSocket.prototype;
            WebSocket.prototype.send = function (message) { window.socket = this; send.call(this, message); };
        }"""
    )


def pins_at(*thresholds):
    return "pins=" + quote(json.dumps([["", threshold] for threshold in thresholds]))


def test_what_is_typed_counts_without_enter(visit):
    page = visit(f"?{pins_at(0.1, 0.2)}")
    box, pinned = do.metric(page, "threshold"), page.locator(".cl-pins [data-to-pin]")
    box.fill("0.555")
    page.get_by_role("button", name="Pin", exact=True).click()
    expect(pinned).to_have_text(["0.1", "0.2", "0.555"])
    box.fill("0.3001")
    box.press("ArrowUp")
    assert 0.3001 < do.threshold(page) <= 0.31
    do.settle(page)
    remove = page.get_by_role("button", name="Remove pin 1")
    remove.click()
    expect(pinned).to_have_count(2)
    page.mouse.down(click_count=2)  # the second of a slow pair, on the row that moved up
    page.mouse.up(click_count=2)
    do.fill(page, "β for F-beta", "0")
    expect(page.get_by_text("Type a number from 0.01 to 100.")).to_be_in_viewport()
    do.settle(page)
    expect(pinned).to_have_text(["0.2", "0.555"])


def test_a_change_made_offline_is_kept(visit):
    page, rows = visit(), do.example("deliveries")
    expect(do.metric(page, "tp")).to_have_text("17")
    keep_the_socket(page)
    do.type_threshold(page, "0.3")
    do.expect_address(page, "threshold=0.3")
    page.context.set_offline(True)
    page.evaluate("socket.close()")
    expect(page.get_by_text("Offline.")).to_be_in_viewport()
    do.type_threshold(page, "0.41234")
    expect(do.metric(page, "tp")).to_have_text("…")
    page.context.set_offline(False)
    do.expect_address(page, "threshold=0.41234")
    do.expect_counts(page, do.true_counts(rows.actual == "late", rows.p_late >= 0.41234))
    expect(page.get_by_text("Offline.")).to_be_hidden()


@pytest.mark.parametrize("is_entered", [True, False])
def test_a_cost_typed_as_the_line_is_cut_is_applied_when_it_is_back(visit, is_entered):
    page = visit("decide?goal=cost")
    do.settle(page)
    keep_the_socket(page)
    do.type_threshold(page, "0.3")
    do.expect_address(page, "threshold=0.3")
    do.settle(page)
    field = page.get_by_label("A miss costs")
    field.fill("17")
    page.context.set_offline(True)
    page.evaluate("socket.send = () => {}")
    if is_entered:
        field.press("Enter")
    page.evaluate("socket.close()")
    expect(page.get_by_text("Offline.")).to_be_visible()
    page.context.set_offline(False)
    do.expect_address(page, "cost_fn=17")


def assert_three_actions(page, rows):
    """Cases, money and cost, against the rows themselves."""
    lower, upper = float(do.metric(page, "review_from").input_value()), do.threshold(page)
    cell = 3 * (rows.actual == "fraud") + (rows.p_fraud >= lower) + (rows.p_fraud >= upper)
    cases, money = np.bincount(cell, minlength=6), np.bincount(cell, rows.amount, minlength=6)
    shown = [do.numbers(page.locator(f"[data-outcome={name}] [data-col]")) for name in OUTCOMES]
    assert [count for count, _ in shown] == cases.tolist()
    assert [worth for _, worth in shown] == pytest.approx(money, abs=1.5)
    assert int(do.metric(page, "cost").text_content()) == cases @ [0, 2, 5, 50, 2, 0]
    expect(page.locator(".cl-sentence:visible")).to_contain_text(f"{cases[4]} of them in review, misses {cases[3]},")
    return lower, upper


def test_two_handles_on_the_page_and_in_the_report(visit, new_page, tmp_path):
    page = visit("?example=payments&cost_fp=5&cost_fn=50&cost_review=2")
    rows = do.example("payments").query("split == 'test'").dropna(subset="actual")
    expect(do.slider(page)).to_be_visible()
    expect(do.slider(page, "Review from")).to_be_hidden()
    page.get_by_role("button", name="Add a review band").click()
    expect(page.get_by_text("Reviewers are assumed to decide rightly.")).to_be_visible()

    def drag_and_check(page, start, end):
        box = do.slider(page).bounding_box()
        page.mouse.move(box["x"] + box["width"] * start, box["y"] + 30)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] * end, box["y"] + 30, steps=3)
        handles = assert_three_actions(page, rows)
        page.mouse.up()
        return handles

    assert drag_and_check(page, 0.35, 0.2) == pytest.approx((0.2, 0.5), abs=0.01)
    lower, upper = drag_and_check(page, 0.5, 0.7)
    assert (lower, upper) == pytest.approx((0.2, 0.7), abs=0.01)
    do.expect_address(page, f"threshold={upper}&review_from={lower}")
    do.click(page, "button", "Export")
    (tmp_path / "report.html").write_bytes(do.download(page, "Live report"))
    report = new_page((tmp_path / "report.html").as_uri())
    assert drag_and_check(report, 0.2, 0.4) == pytest.approx((0.4, 0.7), abs=0.01)
    assert drag_and_check(report, 0.7, 0.3) == pytest.approx((0.3, 0.3), abs=0.01)


def test_present_refuses_aloud_closes_inside_out_and_shows_other_pages(visit):
    page = visit(f"present?example=loans&cost_fn=8&{pins_at(*(n / 100 for n in range(1, 9)))}")
    expect(page.locator("[data-tile=cost]")).to_be_in_viewport()
    page.keyboard.press("Shift+P")
    expect(page.locator(".cl-pins tbody tr")).to_have_count(9)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("p")
    expect(page.get_by_text("There is room for 9 pins")).to_be_in_viewport()
    page.get_by_text("Metrics", exact=True).click()
    page.keyboard.press("Escape")
    expect(page.get_by_label("Specificity").first).to_be_hidden()
    page.get_by_label("Page on show").select_option("Calibration")
    expect(page.locator(".is-staged [role=figure] .main-svg").first).to_be_in_viewport()
    do.settle(page)
    page.keyboard.press("Escape")
    do.expect_address(page, "/calibration?")


def test_a_chart_is_saved_zoomed_and_its_table_sorted(visit):
    page = visit("?example=digits")
    report = page.get_by_role("region", name="Classification report")
    report.get_by_role("button", name="Recall").click()
    recalls = do.numbers(report.locator("tbody td:nth-of-type(2)"))
    assert recalls == sorted(recalls, reverse=True)
    page.locator("[data-figure=acceptance]").scroll_into_view_if_needed()
    page.get_by_label("Save Accuracy against").click()
    with page.expect_download() as started:
        page.get_by_role("button", name="PNG").click()
    width, height = struct.unpack(">II", Path(started.value.path()).read_bytes()[16:24])
    assert (started.value.suggested_filename, width) == ("acceptance.png", 1800)
    assert height > 1200
    start, end = (do.plot_point(page, "acceptance", *at) for at in [(0.2, 0.98), (0.7, 0.9)])
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
    page.get_by_role("button", name="Zoom out").click()
    page.wait_for_function("document.querySelector('[data-figure=acceptance] .cl-plot').layout.xaxis.range[1] > 1")


def test_a_return_to_a_page_reuses_its_charts_which_still_work_unless_they_were_zoomed(visit):
    page = visit()
    start, end = (do.plot_point(page, "precision_recall", *at) for at in [(0.2, 0.9), (0.7, 0.4)])
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()
    expect(page.get_by_role("button", name="Zoom out")).to_be_visible()
    page.locator(".cl-plot").evaluate_all("plots => plots.forEach(plot => plot.dataset.seen = '')")
    do.open_tab(page, "Calibration")
    expect(page.locator("[data-figure=roc]")).to_have_count(0)
    do.open_tab(page, "Threshold")
    expect(page.locator("[data-figure=roc] [data-seen]")).to_be_visible()
    expect(page.locator("[data-figure=precision_recall] .cl-plot:not([data-seen]) .main-svg").first).to_be_visible()
    page.mouse.click(*do.plot_point(page, "roc", 0.5, 0.92), delay=50)
    do.expect_address(page, "threshold=")
