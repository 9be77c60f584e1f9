import numpy as np
from playwright.sync_api import expect

from tests.browser import actions as do


def expect_above_the_fold(page):
    do.settle(page)
    box = page.get_by_role("figure", name="against the threshold").bounding_box()
    assert box["y"] + box["height"] <= 768


def test_from_costs_to_an_adopted_threshold_and_a_shared_decision(visit, new_page):
    page, rows = visit("decide"), do.example("deliveries")
    truth = rows.actual == "late"
    do.choose(page, "Goal", "Least cost")
    do.fill(page, "A miss costs", "5")
    do.expect_address(page, "cost_fn=5")
    do.fill(page, "Why this goal", "A late parcel loses a customer")
    candidates = np.unique(rows.p_late)[::-1]
    costs = [np.dot(do.true_counts(truth, rows.p_late >= t), [0, 1, 5, 0]) for t in candidates]
    best = candidates[np.argmin(costs)]
    expect(page.locator("[data-best]")).to_have_text(str(best))
    expect(page.locator(".cl-answer")).to_contain_text(f"{13 + 5 * 33 - min(costs)} saved")
    expect(page.locator(".cl-band")).to_be_visible()
    expect_above_the_fold(page)

    do.click(page, "button", f"Use {best}")
    expect(page.get_by_text("Where the slider is now")).to_be_hidden()
    expect(page.locator("[data-line=python]")).to_contain_text(f'df["p_late"] >= {best}')
    recipient = new_page(do.share(page))
    expect(recipient.locator(".cl-answer")).to_contain_text("A late parcel loses a customer")
    expect(recipient.get_by_text("The slider is there")).to_be_visible()
    assert do.threshold(recipient) == best
    expect(recipient.get_by_label("A miss costs", exact=True)).to_be_hidden()
    recipient.get_by_text("Change the goal").click()
    expect(recipient.get_by_label("A miss costs", exact=True)).to_have_value("5")


def test_a_starting_point_and_limits_that_conflict(visit):
    page = visit("decide?example=fraud")
    do.settle(page)
    page.get_by_role("combobox", name="Goal").fill("Fraud")
    page.get_by_role("option", name="Fraud review").click()
    do.fill(page, "At most (cases)", "20")
    do.expect_address(page, "flagged%3C%3D20")
    expect(page.locator(".cl-answer")).to_contain_text("It flags 20 cases")
    rows = do.example("fraud")
    for _ in do.drag(page, [0.3]):
        fewer = (rows.p_fraud >= do.threshold(page)).sum() - 20
        expect(page.locator(".cl-answer")).to_contain_text(f"{fewer:,} fewer flagged")

    do.click(page, "button", "Limits")
    do.choose(page, "Add a limit", "Recall: catch enough positives")
    expect(page.locator(".cl-answer")).to_contain_text("of at most 20 and a recall of at least 90%")
    do.fill(page, "Recall at least (%)", "0,5")
    expect(page.locator(".cl-answer")).to_contain_text("catching at least 0.5% of positives")
    do.click(page, "button", "Remove")
    expect(page.locator(".cl-answer")).not_to_contain_text("catching at least")


def test_costs_by_amount_choose_both_thresholds(visit):
    page = visit("decide?example=payments&goal=cost")
    do.fill(page, "A false alarm costs", "5 + 10%")
    do.fill(page, "A miss costs", "15+100%")
    do.expect_address(page, "share_fn=1")
    do.click(page, "button", "Reviews")
    do.fill(page, "A review costs", "2,5")
    do.expect_address(page, "cost_review=2.5")
    page.keyboard.press("Escape")
    expect(page.locator(".cl-answer")).to_contain_text("Reviewers are assumed to decide rightly")
    do.click(page, "button", "Use both")
    expect(page.get_by_text("Where the slider is now")).to_be_hidden()
    expect(page.get_by_role("button", name="Use both")).to_be_hidden()
    expect_above_the_fold(page)

    lower, upper = (float(page.locator(f"[data-best{end}]").text_content()) for end in ("-review", ""))
    rows = do.example("payments").dropna(subset="actual").query("split == 'test'")
    fraud, score = rows.actual == "fraud", rows.p_fraud
    missed, stopped = rows.amount[fraud & (score < lower)], rows.amount[~fraud & (score >= upper)]
    cost = (15 + missed).sum() + (5 + stopped / 10).sum() + 2.5 * score.between(lower, upper, inclusive="left").sum()
    expect(page.locator(".cl-answer")).to_contain_text(f"for a cost of {cost:,.0f}.")
    expect(page.locator(".cl-table [data-col=cost]")).to_have_text(f"{cost:,.0f}")


def test_what_cannot_be_read_is_refused_and_what_is_typed_is_kept(visit):
    page = visit("decide?example=deliveries&goal=cost")
    for typed, refusal in {"-2": "cannot be negative", "50k": "not a number", "1e308": "above 1e+15"}.items():
        do.fill(page, "A miss costs", typed)
        expect(page.get_by_role("alert")).to_contain_text(refusal)
    do.settle(page)
    page.get_by_label("A miss costs", exact=True).fill("7")
    page.get_by_role("link", name="Threshold", exact=True).click()
    expect(page.get_by_label("A miss costs", exact=True)).to_have_count(0)
    do.expect_address(page, "cost_fn=7")


def test_what_if_restates_and_says_so(visit):
    page = visit("decide?example=deliveries&goal=f1")
    do.click(page, "button", "What if")
    do.fill(page, "Share of positives in real life (%)", "2")
    do.expect_address(page, "prevalence=0.02")
    do.fill(page, "Cases a month", "87.500")
    do.expect_address(page, "volume=87500")
    page.keyboard.press("Escape")
    expect(page.locator(".cl-restated")).to_contain_text("87,500 cases a month")
    do.click(page, "link", "Threshold")
    do.expect_counts(page, [79380, 6370, 1155, 595])
    expect(page.get_by_role("heading", name="Confusion matrix")).to_contain_text("restated")


def test_the_slider_keeps_its_place_on_every_page(visit):
    page, places = visit("?example=payments&goal=f1&prevalence=0.02"), set()
    for title in ("Threshold", "Decide", "Groups", "Trend", "Calibration"):
        do.click(page, "link", title)
        expect(page.locator(".st-key-current_page")).to_have_text(title)
        do.settle(page)
        box = page.get_by_role("slider", name="Threshold").bounding_box()
        places.add((round(box["x"]), round(box["y"]), round(box["width"])))
        assert page.locator(".cl-notice:visible").count() <= 1
    assert len(places) == 1


def test_a_room_gets_one_sentence_and_one_picture_and_the_keys_still_steer(visit):
    page = visit("present?example=fraud&goal=flagged<=100")
    do.settle(page)
    page.get_by_label("Page on show").focus()
    page.get_by_label("Page on show").select_option("Decide")
    expect(page.get_by_role("figure")).to_have_count(1)
    expect(page.locator(".cl-sentence:visible")).to_have_count(1)
    page.keyboard.press("p")
    do.expect_address(page, "pins=")
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("slider", name="Threshold")).not_to_have_attribute("aria-valuenow", "0.5")


def test_clinical_words_are_one_choice(visit):
    page = visit("?example=patients&goal=recall>=0.9")
    do.settle(page)
    page.get_by_label("Words").select_option("Sensitivity, PPV")
    expect(page.get_by_role("group", name="Sensitivity", exact=True)).to_be_visible()
    do.click(page, "link", "Decide")
    expect(page.get_by_role("heading", name="Sensitivity against the threshold")).to_be_visible()
    expect(page.get_by_role("combobox", name="Goal")).to_have_value("Sensitivity: catch enough positives")
