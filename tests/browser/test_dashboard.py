import re

import pytest
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.driving import ROOT, Server

DELIVERIES = [162, 13, 33, 17]


def test_first_visit_shows_the_example_without_scrolling(visit):
    page = visit()
    do.expect_counts(page, DELIVERIES)
    known = {"precision": "0.567", "recall": "0.340", "f1": "0.425", "specificity": "0.926"}
    known |= {"balanced_accuracy": "0.633", "macro_f1": "0.650", "weighted_f1": "0.776"}
    assert {key: do.metric(page, key).text_content() for key in known} == known
    expect(do.line(page)).to_contain_text("Example deliveries.csv")
    expect(page.get_by_text("Always “on time” gets 0.778")).to_be_visible()
    for part in (
        do.slider(page),
        page.get_by_role("button", name="Load your data"),
        page.locator(".cl-trio").first,
        page.locator(".cl-tiles"),
    ):
        expect(part).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("name", "positive"), [("deliveries", "late"), ("fraud", "fraud")])
def test_numbers_follow_the_mouse_while_it_is_down(visit, name, positive):
    page, rows = visit(f"?example={name}"), do.example(name)
    truth, seen = rows.actual == positive, set()
    for _ in do.drag(page, [0.02, 0.2, 0.37, 0.55, 0.71]):
        tn, fp, fn, tp = do.true_counts(truth, rows[f"p_{positive}"] >= do.threshold(page))
        assert do.counts(page) == [tn, fp, fn, tp]
        assert float(do.metric(page, "recall").text_content()) == pytest.approx(tp / (tp + fn), abs=6e-4)
        assert "threshold=" not in page.url
        seen.add((fp, tp))
    assert len(seen) == 5
    held = do.threshold(page)
    do.expect_address(page, f"threshold={held}")
    do.settle(page)
    assert do.threshold(page) == held


def test_quick_moves_never_jump_back(visit):
    page = visit()
    do.expect_counts(page, DELIVERIES)
    do.slider(page).evaluate(
        """track => {
            window.shown = [];
            new MutationObserver(() => shown.push(Number(track.ariaValueNow))).observe(track, { attributes: true });
        }"""
    )
    box = do.slider(page).bounding_box()
    for position in (0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8):
        page.mouse.click(box["x"] + box["width"] * position, box["y"] + 30, delay=15)
    do.expect_address(page, "threshold=0.8")
    do.settle(page)
    shown = page.evaluate("shown")
    assert shown == sorted(shown)
    assert shown[-1] == 0.8


def test_the_cell_at_actual_negative_predicted_positive_is_fp(visit):
    page = visit()

    def cell_at(actual, predicted):
        row = page.locator(".cl-matrix > [class^=cl-row]", has_text=actual).bounding_box()
        column = page.locator(".cl-matrix > [class^=cl-column]", has_text=predicted).bounding_box()
        at = [column["x"] + column["width"] / 2, row["y"] + row["height"] / 2]
        return page.evaluate("([x, y]) => document.elementFromPoint(x, y).closest('button').innerText", at).split()

    assert cell_at("on time", "late") == ["FP", "false", "alarm", "13"]
    top_left = page.locator(".cl-cell.cl-tn").bounding_box()
    page.get_by_label("Positives first").check()
    assert cell_at("on time", "late") == ["FP", "false", "alarm", "13"]
    assert page.locator(".cl-cell.cl-tp").bounding_box() == pytest.approx(top_left, abs=1)
    page.get_by_label("What the cells show").select_option("column")
    assert " ".join(cell_at("on time", "late")) == "FP false alarm 43.3% of predicted late 13"
    do.expect_address(page, "cells=column&positives_first=true")


def test_keys_and_typing_set_the_threshold(visit):
    page, rows = visit(), do.example("deliveries")
    do.slider(page).press("ArrowRight")
    assert 0.5 < do.threshold(page) <= 0.51
    do.type_threshold(page, "0,31415926")
    do.expect_address(page, "threshold=0.31415926")
    do.expect_counts(page, do.true_counts(rows.actual == "late", rows.p_late >= 0.31415926))
    do.type_threshold(page, "high")
    expect(page.get_by_text("Type a plain number")).to_be_visible()
    assert do.threshold(page) == 0.31415926
    do.slider(page).press("End")
    expect(do.metric(page, "precision")).to_have_text("undefined")
    expect(page.locator("[data-tile=precision]").get_by_text("because nothing is flagged")).to_be_visible()
    page.get_by_text("Classification report, and").click()
    expect(page.get_by_text("An undefined metric counts as 0")).to_be_visible()


def test_a_click_on_a_curve_moves_the_threshold_there(visit):
    page = visit()
    page.mouse.click(*do.plot_point(page, "roc", 0.5, 0.92), delay=50)
    expect(do.metric(page, "recall")).to_have_text("0.920")
    page.mouse.click(*do.plot_point(page, "precision_recall", 0.2, 0.6), delay=50)
    expect(do.metric(page, "recall")).to_have_text(re.compile(r"0\.(18|2[02])0"))


def test_the_marker_stays_on_the_curve_after_zoom_and_resize(visit):
    page = visit()

    def assert_on_curve():
        page.wait_for_timeout(500)
        dot = page.locator("[data-figure=roc] .cl-dot").bounding_box()
        centre = [dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2]
        assert centre == pytest.approx(do.plot_point(page, "roc", 13 / 175, 17 / 50), abs=1.5)
        return centre

    start, end = do.plot_point(page, "roc", 0.01, 0.6), do.plot_point(page, "roc", 0.3, 0.2)
    before = assert_on_curve()
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=5)
    page.mouse.up()
    zoomed = assert_on_curve()
    assert zoomed[0] > before[0] + 20
    page.set_viewport_size({"width": 1150, "height": 800})
    assert assert_on_curve() != zoomed


def test_a_score_explains_itself(visit):
    page = visit()
    page.locator("[data-tile=precision]").hover()
    expect(page.locator(".is-explained .cl-explain")).to_contain_text("17 / (17 + 13)")
    expect(page.locator(".is-explained .cl-explain")).to_contain_text("0.392 to 0.726")
    lit = [page.locator(f"[data-cell={cell}]").get_attribute("data-lit") for cell in do.CELLS]
    assert lit == ["neither", "below", "neither", "above below"]
    page.locator("[data-tile=recall]").focus()
    expect(page.locator(".is-explained .cl-explain")).to_contain_text("17 / (17 + 33)")


def test_beta_can_be_changed(visit):
    page = visit()
    expect(do.metric(page, "fbeta")).to_have_text("0.370")
    do.fill(page, "β for F-beta", "0.5")
    expect(do.metric(page, "fbeta")).to_have_text("0.500")


def test_a_backwards_score_is_reversed_only_on_request(visit):
    page = visit()
    do.upload(page, "actual,score\n1,.1\n1,.6\n0,.4\n0,.9\n")
    expect(do.metric(page, "roc_auc")).to_have_text("0.250")
    do.click(page, "button", "Reverse the score")
    expect(do.metric(page, "roc_auc")).to_have_text("0.750")
    expect(page.locator(".cl-rule-test")).to_contain_text("1 − score")


def test_a_closed_menu_does_not_undo_what_was_changed_elsewhere(visit):
    page = visit("decide?example=deliveries&goal=f1&prevalence=0.1")
    do.click(page, "button", "What if")
    expect(page.get_by_label("Share of positives in real life")).to_have_value("10")
    page.keyboard.press("Escape")
    do.choose(page, "Positive class", "on time")
    do.expect_address(page, "prevalence=0.9")
    do.type_threshold(page, "0.3")
    do.expect_address(page, "threshold=0.3")
    do.settle(page)
    assert "prevalence=0.9" in page.url


def test_a_bad_setting_in_the_address_is_named(visit):
    page = visit("?example=deliveries&threshold=banana")
    expect(page.get_by_role("alert")).to_contain_text("'banana' is not a usable value for threshold")
    do.expect_counts(page, DELIVERIES)


def test_streamlit_run_serves_deep_links(new_page, tmp_path):
    with Server.streamlit(tmp_path, ROOT / "app.py") as server:
        page = new_page(f"{server.url}/calibration?example=spam")
        expect(page.get_by_role("heading", name="Calibration curve")).to_be_visible()
        expect(page.locator(".cl-rule-test")).to_contain_text("p_spam")
        expect(page.locator("[role=figure] .main-svg").first).to_be_visible()


@pytest.mark.parametrize("path", ["", "present"])
def test_tab_reaches_every_control_of_the_panel(visit, path):
    page = visit(f"{path}?pins=%5B%5B%22%22,0.3%5D%5D")
    expect(page.locator(".cl-pins")).to_be_visible()
    do.settle(page)
    do.slider(page).focus()
    unreached = """() => {
        document.activeElement.dataset.reached = "";
        const controls = document.querySelectorAll(".cl-panel :is(button, input, select, [tabindex='0'])");
        return [...controls].filter(each => each.checkVisibility() && !each.closest(".cl-stage, .cl-plot"))
            .filter(each => !("reached" in each.dataset)).map(each => each.outerHTML);
    }"""
    for _ in range(70):
        left = page.evaluate(unreached)
        page.keyboard.press("Tab")
    assert left == []


def test_back_and_forward_retrace_the_thresholds(visit):
    page = visit("?example=deliveries")
    do.type_threshold(page, "0.3")
    do.expect_address(page, "threshold=0.3")
    for step, shown in ((page.go_back, "0.5"), (page.go_forward, "0.3")):
        do.settle(page)
        step()
        expect(do.metric(page, "threshold")).to_have_value(shown)


def test_a_move_just_before_changing_page_is_kept(visit):
    page = visit()
    do.expect_counts(page, DELIVERIES)
    do.settle(page)
    do.slider(page).press("PageDown")
    page.get_by_role("link", name="Calibration").dispatch_event("click")
    do.expect_address(page, "calibration?example=deliveries&threshold=0.45")
    expect(page.get_by_text("Calibration slope").first).to_be_visible()
    assert do.threshold(page) == 0.45
