import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import actions as do

PAGES = [
    "",
    "decide?goal=f1",
    "models?example=loans",
    "groups?example=loans",
    "calibration",
    "?example=digits",
    "present",
    "rows",
    "data",
]


def serious_faults(page, within):
    violations = Axe().run(page, context=within).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("path", PAGES)
def test_accessible_in_both_themes_and_fits_a_phone(visit, path):
    for scheme, width in (("light", 1366), ("dark", 390)):
        page = visit(path, color_scheme=scheme, viewport={"width": width, "height": 768})
        expect(page.locator(".cl-card").first).to_be_visible()
        if page.locator(".cl-chart").count():
            expect(page.locator(".main-svg").first).to_be_attached()
        do.settle(page)
        assert serious_faults(page, ".cl") == []
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_dialogs_and_the_report_are_accessible(visit, new_page, tmp_path, scheme):
    options = {"color_scheme": scheme, "reduced_motion": "reduce"}
    page = visit("?example=loans&goal=f1", **options)
    expect(page.locator(".cl-panel")).to_be_visible()
    do.share(page)
    do.settle(page)
    assert serious_faults(page, "[role=dialog]") == []
    page.keyboard.press("Escape")
    do.click(page, "button", "Export")
    expect(page.get_by_role("button", name="ROC curve as PNG")).to_be_visible()
    do.settle(page)
    assert serious_faults(page, "[role=dialog]") == []
    (tmp_path / "report.html").write_bytes(do.download(page, "Live report"))
    report = new_page((tmp_path / "report.html").as_uri(), **options)
    expect(report.locator(".main-svg").first).to_be_visible()
    assert serious_faults(report, "html") == []
