"""The line that says what is in view, the Rows page, and what the frame does in the browser."""

import io

import pandas as pd
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.support import SMALL

_DROP = """async (text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "dropped.csv"));
    const send = (kind) =>
        document.elementFromPoint(400, 500).dispatchEvent(new DragEvent(kind, { dataTransfer, bubbles: true }));
    // A file made in a script has no entry on disk, which the uploader would ask for.
    delete DataTransferItem.prototype.getAsFileSystemHandle;
    for (const kind of ["dragenter", "dragover", "drop"]) send(kind);
}"""


def expect_payments(page, rows):
    rows = rows.dropna(subset="actual")
    do.expect_counts(page, do.true_counts(rows.actual == "fraud", rows.p_fraud >= 0.5))


def test_a_part_and_filters_are_chosen_in_the_line_and_travel_in_a_link(visit, new_page):
    page, payments = visit("?example=payments"), do.example("payments")
    test = payments[payments.split == "test"]
    expect_payments(page, test)
    expect(do.line(page)).to_contain_text(f"test rows: {test.actual.count():,} of")
    do.add_filter(page, "channel", "web", "phone")
    do.add_filter(page, "amount", **{"At least": "20,5"})
    chosen = payments[payments.channel.isin(["web", "phone"]) & (payments.amount >= 20.5)]
    expect_payments(page, chosen[chosen.split == "test"])
    do.choose(page, "Report on", "All rows, training included")
    expect_payments(page, chosen)
    do.click(page, "button", "Remove the filter on channel")
    expect_payments(page, payments[payments.amount >= 20.5])

    phone = new_page(do.share(page, "Large payments"), viewport={"width": 390, "height": 800})
    expect(phone.locator(".cl-controls")).to_contain_text("where amount is at least 20.5")
    expect(phone.locator("[data-cell=tp]")).to_be_in_viewport()
    expect(do.line(phone)).to_be_hidden()
    do.open_menu(phone, "add_filter").get_by_role("combobox").click()
    expect(phone.get_by_role("option", name="amount")).to_be_visible()
    expect(phone.get_by_role("option", name="account_months")).to_have_count(0)


def test_an_empty_selection_is_undone_there_and_back_takes_one_step(visit):
    page = visit('?example=loans&where=["region=north","region!=north"]')
    expect(page.get_by_role("alert")).to_contain_text("There are no rows where region is north and region is not")
    do.click(page, "button", "Remove region!=north")
    expect(do.line(page)).to_contain_text("1,321 of 4,000 rows")
    page.locator("[data-cell=fn]").click()
    expect(page.get_by_text("rows: actually “default”")).to_be_visible()
    do.settle(page)
    page.go_back()
    expect(do.slider(page)).to_be_visible()
    page.go_back()
    expect(page.get_by_role("button", name="Remove the filter", exact=True)).to_be_visible()


def test_a_file_is_dropped_anywhere_or_chosen_under_load(visit):
    page = visit()
    expect(page.locator("input[type=file]")).to_have_count(1)
    do.settle(page)
    page.evaluate(_DROP, SMALL)
    do.expect_counts(page, [4, 3, 1, 2])
    with page.expect_file_chooser() as asked:
        do.load_from(page, "Choose files")
    asked.value.set_files({"name": "b.csv", "mimeType": "text/csv", "buffer": SMALL.replace("0,.8", "1,.8").encode()})
    do.expect_counts(page, [4, 2, 1, 3])


def test_what_is_typed_outlasts_a_click_that_leaves_the_page(visit):
    page = visit("data", lag=30)
    do.open_menu(page, "truth")
    page.get_by_label("Call the positive class").press_sequentially("overdue")
    page.get_by_role("link", name="Threshold").click()
    expect(page.locator(".cl-row-positive")).to_have_text("overdue")


def test_rows_are_searched_sorted_and_read_in_full(visit):
    story = "Once upon a time. " * 40 + "The end"
    rows = [f"+{case},0,{0.5 + case / 1000},{300 - case},note {case}" for case in range(250)]
    page = visit()
    do.upload(page, "\n".join(["order_number,actual,score,age,text", *rows, f"+999,0,.6,1,{story}", "+1000,1,.9,5,x"]))
    do.expect_counts(page, [0, 251, 0, 1])
    do.open_tab(page, "Rows")
    do.click(page, "button", "age", exact=True)
    first = page.locator("tbody tr").first
    expect(first).to_contain_text("+999")
    first.locator("summary").click()
    assert "The end" in first.inner_text()
    do.fill(page, "Search these rows", "NOTE 24")
    expect(page.get_by_text("11 rows with “NOTE 24”, out of 251")).to_be_visible()
    do.click(page, "button", "Download these rows")
    saved = pd.read_parquet(io.BytesIO(do.download(page, "Rows as Parquet")))
    assert saved.order_number.tolist() == [f"+{case}" for case in (*range(249, 239, -1), 24)]
