from playwright.sync_api import expect

from tests.browser import actions as do
from tests.browser.test_owners import delete, item
from tests.test_check import OCTOBER, month


def check(page, data, name):
    page.get_by_text("Newer predictions").wait_for()
    do.settle(page)
    field = page.get_by_test_id("stFileUploader").filter(has_text="Newer predictions").locator("input")
    field.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data.to_csv(index=False).encode()})


def expect_history(page, *standings):
    expect(page.locator("[data-check] [data-met]")).to_have_text(list(standings))


def test_each_month_joins_a_history_that_outlives_its_files(visit, new_page):
    page = visit()
    do.upload(page, OCTOBER.to_csv(index=False), "october.csv")
    do.expect_address(page, "data=")
    page.goto(page.url.replace("/?", "/check?") + "&goal=flagged<=400&threshold=0.35")
    november = month("2026-11", 6400)
    check(page, november, "november.csv")
    expect(page.locator("[data-verdict]")).to_have_text("The goal is missed.")
    flagged = (november["p_fraud"] >= 0.35).sum()
    expect(page.locator(".cl-check li")).to_contain_text(f"{flagged:,} in 2026-11, against at most 400 a month")

    check(page, month("2026-12", 2000).rename(columns={"p_fraud": "p"}), "december.csv")
    beside_the_upload = page.get_by_test_id("stColumn").filter(has_text="Newer predictions")
    expect(beside_the_upload.get_by_role("alert")).to_contain_text("december.csv was not loaded")
    do.choose(page, "Score column of this file", "p")
    expect(page.locator("[data-verdict]")).to_have_text("The goal is met.")
    expect_history(page, "Missed", "Met")
    link = do.share(page)
    page.keyboard.press("Escape")

    check(page, month("2027-01", 800, days=9).drop(columns="actual"), "january.csv")
    expect(page.locator("[data-verdict]")).to_contain_text("too early")
    expect_history(page, "Missed", "Met", "Too early")
    stranger = new_page(page.url)
    expect(stranger.get_by_role("alert")).to_contain_text("This history is not here")
    stranger.goto(link)
    expect_history(stranger, "Missed", "Met")
    expect(stranger.get_by_role("button", name="Remove 2026-11")).to_have_count(0)

    do.open_my_work(page)
    for name in ("november.csv", "december.csv"):
        delete(page, name)
    item(page, "october.csv").filter(has_text="3 checks").get_by_role("link", name="Open").click()
    check(page, month("2027-01", 2000), "all of january.csv")
    expect_history(page, "Missed", "Met", "Too early", "Met")
    do.click(page, "button", "2026-11", exact=True)
    expect(page.locator(".cl-check li")).to_contain_text(f"{flagged:,} in 2026-11")
    page.get_by_role("button", name="Remove 2027-01").first.click()
    do.click(page, "button", "Remove it")
    expect_history(page, "Missed", "Met", "Met")
