"""Every page, dialog and display option, with long names, in both themes and at three widths."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import cutline
from tests.browser import actions as do

LOOK = (Path(__file__).parent / "looks.js").read_text().strip().removesuffix(";")
WIDTHS = (1280, 390, 1920)
TALL = 3000  # so that all of a page is laid out in view
PAGE = "[data-testid=stMain]"
COSTS = "goal=cost&cost_fp=5&cost_fn=15&share_fn=1&unit=EUR"

# The data, and the page with its settings. Each list is one test, which goes from one to the next.
VIEWS = {
    "threshold": (
        "payments",
        ["?", '?review_from=0.2&pins=[["A cautious threshold for the holidays",0.3]]', "present?review_from=0.2"],
    ),
    "present": ("payments", [f"present?goal=f1&staged={page}" for page in ("decide", "models", "groups", "trend")]),
    "decide": ("payments", ["decide?", f"decide?{COSTS}&cost_review=2", 'decide?goal=recall>=0.7&limits=["fpr<=0.2"]']),
    "compare": ("payments", ["models?", "groups?", "groups?goal=f1&per_group=true", "trend?"]),
    "inspect": (
        "payments",
        ["calibration?", "calibration?recalibrate=sigmoid", "present?staged=calibration", "rows?", "data?", "work?"],
    ),
    "many": ("digits", ["?", "groups?", "rows?", "present?"]),
    "labels": ("comments", ["?"]),
}


def long_names(name):
    rows = do.example(name)
    if name == "payments":
        rows = rows[::3].assign(score_previous_gradient_boosting=lambda rows: (rows["p_fraud"] ** 0.5).round(1))
        rows["actual"] = rows["actual"].map(
            {"fraud": "confirmed chargeback fraud", "genuine": "genuine customer payment"}
        )
        rows["region"] = "North America and Caribbean " + rows["region"]
        names = {"p_fraud": "score_transformer_ensemble_2026_v12", "actual": "actual_outcome_after_ninety_days"}
        return rows.rename(columns=names)
    if name == "digits":
        rows["region"] = "Writers from the " + (rows.index % 3).map({0: "north", 1: "south", 2: "islands"})
        rows["actual"] = "handwritten digit " + rows["actual"].astype(str)
        return rows.rename(columns=lambda column: column.replace("prob_", "prob_handwritten digit "))
    return rows.rename(columns=lambda column: column if "id" in column else f"{column}_or_otherwise_against_policy")


@pytest.fixture
def loaded(visit):
    def load(name, scheme):
        page = visit(color_scheme=scheme, reduced_motion="reduce", viewport={"width": WIDTHS[0], "height": TALL})
        # Present asks for the full screen, where the window cannot be given another width.
        page.add_init_script("Element.prototype.requestFullscreen = async () => {}")
        do.upload(page, long_names(name).to_csv(index=False), f"{name}_scored_by_the_overnight_batch_job_final.csv")
        do.expect_address(page, "data=")
        return page

    return load


def drawn(page):
    do.settle(page)
    charts_drawn(page)


def charts_drawn(page):
    """A folded chart has a width but is not drawn, so each look opens the folds that have come since the last."""
    page.wait_for_function(
        """() => {
            for (const fold of document.querySelectorAll(".cl-fold")) fold.open = true;
            return [...document.querySelectorAll(".cl-chart")].filter((chart) => chart.clientWidth)
              .every((chart) => chart.querySelector(".cl-plot")?._fullLayout?.width === chart.clientWidth);
        }"""
    )
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def serious_faults(page, scope):
    violations = Axe().run(page, context=scope, options={"resultTypes": ["violations"]}).response["violations"]
    serious = (each for each in violations if each["impact"] in ("serious", "critical"))
    return [f"axe {each['id']}: {each['nodes'][0]['html'][:150]}" for each in serious]


def faults_of(page, view, scope=PAGE, wait=drawn):
    found = []
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": TALL})
        wait(page)
        own = page.evaluate(LOOK, scope) + (serious_faults(page, scope) if width == WIDTHS[0] else [])
        found += [f"{view} at {width} px: {fault}" for fault in own[:6]]
    page.set_viewport_size({"width": WIDTHS[0], "height": TALL})
    return found


def display_options(page, view):
    """Each way of showing the matrix."""
    menu, found = page.get_by_label("What the cells show"), []
    for option in ("row", "column", "total") if menu.count() else ():
        menu.select_option(option)
        if option == "total" and page.get_by_label("Positives first").count():
            page.get_by_label("Positives first").check()
        found += faults_of(page, f"{view} by {option}", ".cl-card:has([data-setting=cells])")
    return found


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("name", VIEWS)
def test_each_page(loaded, name, scheme):
    data, views = VIEWS[name]
    page, found = loaded(data, scheme), []
    address = urlsplit(page.url)
    for view in views:
        page.goto(f"http://{address.netloc}/{view}&{address.query}")
        expect(page.locator(".cl-brand, .cl-panel").first).to_be_visible()
        scope = ".is-presenting" if view.startswith("present") else PAGE
        found += faults_of(page, view, scope) + (display_options(page, view) if view == "?" else [])
    assert not found, "\n".join(found)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_each_menu_and_dialog_and_a_link(loaded, scheme):
    page, found = loaded("payments", scheme), []
    for part in ("file", "truth", "score", "part", "add_filter", "load"):
        expect(do.open_menu(page, part)).to_be_visible()
        found += faults_of(page, f"the {part} menu", "[data-testid=stPopoverBody]")
        page.keyboard.press("Escape")
        expect(page.get_by_test_id("stPopoverBody")).to_have_count(0)
    for name, ready in (("Export", "Live report"), ("Share", "Create link")):
        do.click(page, "button", name)
        expect(page.get_by_role("button", name=ready)).to_be_visible()
        found += faults_of(page, name, "[role=dialog]")
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
    link = do.share(
        page, "The fraud threshold that we propose for the second half of the year", "Please look at it. " * 9
    )
    found += faults_of(page, "the new link", "[role=dialog]")
    page.goto(link)
    expect(page.locator(".cl-panel")).to_be_visible()
    found += faults_of(page, "a link")
    assert not found, "\n".join(found)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_report(new_page, tmp_path, scheme):
    rows = long_names("payments")
    cutline.evaluate(rows[rows["date"] < "2026-05"], goal="f1").to_decision(tmp_path / "decision.json")
    later = cutline.evaluate(rows[rows["date"] >= "2026-05"], decision=tmp_path / "decision.json", segments=True)
    later.to_html(tmp_path / "report.html")
    page = new_page((tmp_path / "report.html").as_uri(), color_scheme=scheme, viewport={"width": 1280, "height": TALL})
    expect(page.locator(".main-svg").first).to_be_visible()
    found = faults_of(page, "the report", "html", wait=charts_drawn)
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "view",
    [
        "",
        "decide?goal=f1",
        "models?example=loans",
        "groups?",
        "trend?",
        "calibration?",
        "?example=digits",
        "?example=comments",
    ],
)
def test_the_answer_and_the_main_picture_need_no_scrolling(visit, view):
    page = visit(view if "example" in view else f"{view or '?'}&example=payments")
    expect(page.get_by_role("figure").first).to_be_visible()
    drawn(page)
    picture = page.get_by_role("figure").first.bounding_box()
    assert picture["y"] + picture["height"] <= 768


def test_the_look_finds_what_it_is_for(new_page):
    page = new_page(
        "data:text/html,<main><p style='position:absolute;top:0'>over</p><p style='position:absolute;top:0'>under</p>"
        "<p style='margin-top:5em;width:2em;overflow:hidden'>unbreakable</p><p style='width:200vw'>wide</p></main>"
    )
    assert page.evaluate(LOOK, "main") == [
        'cut off: "unbreakable"',
        'overlap: "over" and "under"',
        "the page scrolls sideways",
    ]
