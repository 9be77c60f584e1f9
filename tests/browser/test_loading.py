import io

import pandas as pd
from playwright.sync_api import expect

from tests.browser import actions as do
from tests.driving import Server
from tests.support import SMALL

TWO_TRUTHS = "sold,returned,score\n1,0,.9\n1,1,.7\n0,0,.2\n0,1,.6\n1,0,.3\n"


def take_offer(page, answer):
    card = page.locator(".st-key-offers > div", has=page.locator("dd", has_text=answer))
    expect(card).to_be_visible()
    do.settle(page)
    card.get_by_role("button", name="Use the").click()


def test_an_upload_opens_with_no_further_click_and_a_changed_one_gives_new_numbers(visit):
    page = visit()
    do.upload(page, SMALL)
    do.expect_counts(page, [4, 3, 1, 2])
    expect(do.line(page)).not_to_contain_text("Example")
    do.upload(page, SMALL.replace("0,.8", "1,.8"))
    do.expect_counts(page, [4, 2, 1, 3])


def test_a_bad_file_leaves_the_data_and_settings(visit):
    page = visit()
    do.upload(page, SMALL)
    do.expect_counts(page, [4, 3, 1, 2])
    do.type_threshold(page, "0.25")
    do.expect_address(page, "threshold=0.25")
    do.upload(page, b"PAR1 not really", "broken.parquet")
    expect(page.get_by_role("alert")).to_contain_text("broken.parquet was not loaded")
    do.expect_counts(page, [2, 5, 0, 3])
    expect(page.get_by_text("Traceback")).to_have_count(0)
    do.open_example(page, "Spam filter")
    expect(do.line(page)).to_contain_text("spam.csv")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_messy_csv_and_its_rows_left_out(visit):
    page = visit()
    text = (
        "Export\r\n\r\nActual ;Score\r\nLate;0,91\r\non time;0,12\r\n;\r\n late ;0,3\r\nOn Time;0,62\r\nlate;#N/A\r\n"
    )
    do.upload(page, text.encode("utf-16"))
    do.expect_counts(page, [1, 1, 1, 1])
    page.get_by_text("1 row left out", exact=True).click()
    expect(do.line(page).get_by_text("(line 9)")).to_be_visible()
    do.open_tab(page, "Data")
    expect(page.locator(".st-key-data_part_0").get_by_text("(line 9)")).to_be_visible()


def test_a_workbook_with_a_wrong_guess_corrected(visit):
    workbook = io.BytesIO()
    first = {"label": [1, 0, 1, 0], "audited": [1, 0, 0, 0], "score": [0.9, 0.8, 0.6, 0.1]}
    with pd.ExcelWriter(workbook) as writer:
        pd.DataFrame(first).to_excel(writer, sheet_name="Spring", index=False)
        pd.read_csv(io.StringIO(SMALL)).to_excel(writer, sheet_name="Autumn", index=False)
    page = visit()
    do.upload(page, workbook.getvalue(), "scores.xlsx")
    take_offer(page, "Spring")
    do.expect_counts(page, [1, 1, 0, 2])
    do.choose(page, "Truth column", "audited")
    do.expect_counts(page, [1, 2, 0, 1])
    do.open_tab(page, "Data")
    do.choose(page, "Sheet", "Autumn")
    expect(page.get_by_text("10 rows in use")).to_be_visible()


def test_the_page_asks_between_equal_readings(visit):
    page = visit()
    do.upload(page, TWO_TRUTHS)
    expect(page.get_by_role("alert")).to_contain_text("returned")
    expect(do.metric(page, "tn")).to_have_count(0)
    expect(page.get_by_text("deliveries.csv")).to_have_count(0)
    do.choose(page, "Truth column in the new file", "returned")
    do.expect_counts(page, [2, 1, 0, 2])


def test_an_answer_shows_the_matrix_that_one_click_gives(visit):
    page = visit()
    do.upload(page, "actual,predicted\ncat,cat\ncat,cat\ncat,dog\ndog,dog\ndog,dog\ndog,dog\n")
    expect(page.locator(".cl-offer", has=page.locator("dd", has_text="dog")).locator("td[class]")).to_have_text(
        list("2103")
    )
    take_offer(page, "dog")
    do.expect_counts(page, [2, 1, 0, 3])


def test_someone_who_opens_a_link_can_set_up_a_file_of_their_own(visit, new_page):
    page = new_page(do.share(visit()))
    do.upload(page, TWO_TRUTHS)
    do.click(page, "button", "Set its columns on the Data page")
    do.give_role(page, "returned", "Truth")
    do.expect_counts(page, [2, 1, 0, 2])


def test_a_header_row_is_set_for_one_of_two_files(visit):
    page = visit()
    do.upload(page, "id,actual,score\na,1,.9\nb,0,.2\nc,0,.7\n", "first.csv")
    do.expect_counts(page, [1, 1, 0, 1])
    do.join(page, "Export\nid,score_b\na,.1\nb,.2\nc,.3\n", "second.csv")
    expect(page.get_by_role("link", name="Models")).to_be_visible()
    do.open_tab(page, "Data")
    page.get_by_text("How the file is read").click()
    do.choose(page, "File", "second.csv")
    do.fill(page, "Header row (0 if there is none)", "2")
    expect(page.get_by_role("button", name="Forget my choices")).to_be_visible()
    do.choose(page, "File", "first.csv")
    expect(page.get_by_label("Header row (0 if there is none)")).to_have_value("")
    expect(page.get_by_text("3 rows in use")).to_be_visible()


def test_a_filter_keeps_a_day_past_the_last(visit):
    page = visit()
    do.upload(page, "actual,score,date\n1,.9,2026-01-05\n0,.2,2026-02-05\n0,.7,2026-03-05\n")
    do.expect_counts(page, [1, 1, 0, 1])
    menu = do.open_menu(page, "add_filter")
    do.choose(page, "Column", "date")
    expect(menu.get_by_role("button", name="Apply")).to_be_visible()
    do.settle(page)
    menu.get_by_role("spinbutton", name="month").last.click()
    page.keyboard.type("12")
    menu.get_by_role("button", name="Apply").click()
    do.expect_address(page, "2026-12-05")


def test_roles_are_set_on_the_data_page(visit):
    page = visit("data")
    do.upload(page, "actual,score,size\n0,.9,5\n1,.8,3\n0,.1,2\n1,.3,1\n")
    do.expect_counts(page, [1, 1, 1, 1])
    do.open_tab(page, "Data")
    expect(page.get_by_text("4 rows in use")).to_be_visible()
    page.reload()
    do.give_role(page, "size", "Count")
    expect(do.line(page)).to_contain_text("11 cases · counted by size")
    do.give_role(page, "score", "Weight")
    expect(page.get_by_role("alert")).to_contain_text("Which column is the score instead?")
    do.click(page, "button", "Dismiss")
    expect(page.get_by_label("Role of score")).to_have_value("scores")
    do.open_tab(page, "Threshold")
    do.expect_counts(page, [2, 5, 1, 3])


def test_the_score_follows_the_positive_class(visit):
    page = visit()
    do.upload(page, "actual,p_fraud,p_ok\nfraud,.9,.1\nfraud,.4,.6\nok,.6,.4\nok,.2,.8\nok,.1,.9\n")
    do.expect_counts(page, [2, 1, 1, 1])
    do.choose(page, "Positive class", "ok")
    do.expect_counts(page, [1, 1, 1, 2])
    expect(page.locator(".cl-rule")).to_contain_text("p_ok")


def test_pasted_cells_and_typed_counts(visit):
    page = visit("data")
    do.load_from(page, "Paste cells")
    page.get_by_label("Cells copied from a spreadsheet").fill(SMALL.replace(",", "\t"))
    do.click(page, "button", "Read the cells")
    do.expect_counts(page, [4, 3, 1, 2])
    do.load_from(page, "Type four counts")
    for name, count in {"TN": "50k", "FP": "10", "FN": "11", "TP": "139"}.items():
        page.get_by_role("textbox", name=name).fill(count)
    do.click(page, "button", "Show the metrics")
    expect(page.get_by_role("alert")).to_contain_text("not a number")
    page.get_by_role("textbox", name="TN").fill("50.000")
    do.click(page, "button", "Show the metrics")
    expect(do.line(page)).to_contain_text("50,160 cases")
    expect(do.metric(page, "precision")).to_have_text("0.933")
    expect(page.get_by_text("labels only")).to_be_visible()
    expect(do.slider(page)).to_have_count(0)


def test_two_halves_are_joined_and_a_third_file_keeps_the_address_and_threshold(visit):
    page = visit()
    do.upload(page, "id,score\na,.9\nb,.2\nc,.7\nd,.4\n", "scores.csv")
    expect(page.get_by_role("alert")).to_contain_text("truth")
    do.upload(page, "id,actual\nd,0\nc,0\nb,0\na,1\n", "truth.csv")
    do.click(page, "button", "Join it to scores.csv")
    do.expect_counts(page, [2, 1, 0, 1])
    do.type_threshold(page, "0.3")
    do.expect_address(page, "threshold=0.3")
    address = page.url
    do.join(page, "id,score_b\nw,.1\nx,.2\ny,.3\nz,.4\n", "wrong.csv")
    expect(page.get_by_role("alert")).to_contain_text("wrong.csv")
    do.join(page, "id,score\nd,.1\nc,.2\nb,.3\na,.4\n", "right.csv")
    expect(page.get_by_role("link", name="Models")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
    do.expect_counts(page, [1, 2, 0, 1])
    assert page.url.startswith(address.split("&")[0])


def test_names_from_the_file_stay_text(visit):
    image, tag = "![a](http://127.0.0.1:1/a.png)", "<img src=x onerror=throw(1)>"
    rows = "".join(f"{label},{score},{tag}\n" for label, score in [(image, 0.9), (tag, 0.2), (tag, 0.6), (image, 0.7)])
    page = visit()
    images = page.locator("img:not([data-testid=stStatusWidget] *)")  # around New Year, Streamlit's busy sign is one
    do.upload(page, f"actual,score,region\n{rows}", "**bold** <b>.csv")
    do.expect_counts(page, [1, 1, 0, 2])
    expect(page.get_by_text("**bold** <b>.csv")).to_be_visible()
    do.open_menu(page, "truth").get_by_role("combobox", name="Positive class").click()
    expect(page.get_by_role("option", name=image)).to_be_visible()
    assert images.count() == 0
    page.keyboard.press("Escape")
    expect(page.get_by_role("combobox", name="Positive class")).to_be_visible()  # the list closes before its menu
    page.keyboard.press("Escape")
    for tab, sign in {
        "Groups": "By region",
        "Calibration": "Calibration",
        "Rows": "1 row:",
        "Data": "rows in use",
    }.items():
        do.open_tab(page, tab)
        expect(page.get_by_text(sign).first).to_be_visible()
        expect(page.get_by_text(tag).first).to_be_visible()
        assert images.count() == 0


def test_a_file_named_on_the_command_line(new_page, tmp_path):
    (tmp_path / "plain.csv").write_text(SMALL)
    with Server.cutline(tmp_path, tmp_path / "plain.csv") as server:
        do.expect_counts(new_page(server.printed_address), [4, 3, 1, 2])
        for key in ("data", "open", "example"):
            page = new_page(f"{server.url}/?{key}={tmp_path / 'plain.csv'}")
            expect(page.get_by_role("alert").or_(page.get_by_text("deliveries.csv"))).to_be_visible()
            expect(page.get_by_text("10 rows")).to_have_count(0)
    (tmp_path / "unclear.csv").write_text(TWO_TRUTHS)
    with Server.cutline(tmp_path, tmp_path / "unclear.csv") as server:
        page = new_page(server.printed_address)
        do.choose(page, "Truth column in the new file", "sold")
        do.expect_counts(page, [1, 1, 1, 2])


def test_settings_outlast_a_second_model_and_the_same_file_again(visit):
    text = "actual,prob_tree,rating\n1,.9,80\n0,.4,30\n1,.35,20\n0,.1,10\n"
    page = visit()
    do.upload(page, text)
    do.expect_counts(page, [2, 0, 1, 1])
    do.type_threshold(page, "0.3")
    do.expect_address(page, "threshold=0.3")
    do.open_tab(page, "Data")
    do.give_role(page, "rating", "Score")
    do.open_tab(page, "Models")
    expect(do.metric(page, "threshold")).to_have_value("0.3")
    page.reload()
    do.upload(page, text + "0,.32,15\n")
    do.expect_counts(page, [1, 2, 0, 2])


def test_the_page_offers_to_compare_scores_that_it_cannot_choose_between(visit):
    page = visit()
    do.upload(page, "actual,alpha,beta\n1,.9,.3\n0,.4,.2\n1,.35,.8\n0,.1,.6\n")
    do.choose(page, "Score columns in the new file", "alpha")
    expect(page.get_by_role("button", name="Use these", include_hidden=True)).to_be_enabled()
    do.click(page, "option", "beta")  # the list has stayed open
    page.keyboard.press("Escape")
    do.click(page, "button", "Use these")
    do.open_tab(page, "Models")
    expect(page.locator("[data-model]")).to_have_count(2)


def test_the_classes_can_be_given_names(visit, new_page):
    page = visit()
    do.upload(page, SMALL)
    do.expect_counts(page, [4, 3, 1, 2])
    do.open_menu(page, "truth")
    do.fill(page, "Call the positive class", "fraud")
    do.expect_address(page, "fraud")
    page.keyboard.press("Escape")
    recipient = new_page(do.share(page))
    expect(recipient.locator(".cl-sentence")).to_contain_text("of the 3 “fraud” cases")
    expect(recipient.locator(".cl-row-positive")).to_have_text("fraud")
    expect(recipient.get_by_text("(a guess)")).to_have_count(0)


def test_stacked_runs_are_told_apart_on_request(visit):
    rows = "".join(f"{case},{case % 2},{run},{(case % 2 + run) / 10}\n" for case in range(12) for run in (4, 6))
    page = visit()
    do.upload(page, f"id,actual,depth,score\n{rows}")
    do.choose(page, "Model column in the new file", "depth")
    do.expect_counts(page, [6, 0, 0, 6])


def test_a_quick_hand_on_a_slow_line(visit):
    page = visit(lag=60)
    do.upload(page, TWO_TRUTHS)
    page.get_by_role("button", name="Dismiss").dblclick(delay=80)  # before the rest of the page has arrived
    expect(page.get_by_role("alert")).to_have_count(0)
    do.settle(page)
    do.expect_counts(page, [162, 13, 33, 17])


def test_roles_change_after_a_restart_and_deleted_data_stays_deleted(new_page, tmp_path):
    with Server.cutline(tmp_path) as server:
        page = new_page(server.url)
        do.upload(page, "actual,score,rating\n1,.9,.2\n0,.4,.7\n1,.6,.1\n0,.1,.3\n", "mine.csv")
        do.expect_counts(page, [2, 0, 0, 2])
        address = page.url
        page.goto("about:blank")
        server.kill()
        server.start()
        page.goto(address)
        do.choose(page, "Score column", "rating")
        do.expect_counts(page, [1, 1, 2, 0])

        other = page.context.new_page()
        other.goto(address.replace("/?", "/data?"))
        other.get_by_role("button", name="Delete now").click()
        other.get_by_role("button", name="Delete mine.csv").click()
        expect(other.get_by_role("alert")).to_contain_text("mine.csv was deleted")
        do.choose(page, "Score column", "score")
        expect(page.get_by_role("alert")).to_contain_text("This data is not here")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("This data is not here")
