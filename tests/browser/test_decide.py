import numpy as np
from playwright.sync_api import expect

from tests.browser import actions as do


def test_from_costs_to_an_adopted_threshold_and_a_shared_record(visit, new_page):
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

    do.click(page, "button", f"Use {best}")
    expect(page.locator(".cl-record")).to_contain_text("This is the best threshold for the goal")
    expect(page.locator("[data-rule=python]")).to_have_text(f'flagged = df["p_late"] >= {best}')
    recipient = new_page(do.share(page)[0])
    expect(recipient.locator(".cl-record")).to_contain_text("A late parcel loses a customer")
    do.open_tab(recipient, "Threshold")
    do.expect_counts(recipient, do.true_counts(truth, rows.p_late >= best))


def test_a_starting_point_and_a_review_budget(visit):
    page = visit("decide?example=fraud")
    do.click(page, "button", "Fraud review")
    do.fill(page, "Limit (cases)", "20")
    do.expect_address(page, "flagged%3C%3D20")
    expect(page.locator(".cl-answer")).to_contain_text("It flags 20 cases")
    rows = do.example("fraud")
    for _ in do.drag(page, [0.5]):
        fewer = (rows.p_fraud >= do.threshold(page)).sum() - 20
        expect(page.locator(".cl-answer")).to_contain_text(f"{fewer:,} fewer flagged")


def test_a_negative_cost_and_a_goal_out_of_reach(visit):
    page = visit("decide?example=deliveries&goal=cost")
    do.fill(page, "A miss costs", "-2")
    expect(page.get_by_role("alert")).to_contain_text("cannot be negative")
    expect(page.get_by_label("A miss costs", exact=True)).to_have_value("1")
    page = visit("decide?example=deliveries&goal=recall>=0.99@95")
    expect(page.locator(".cl-answer")).to_contain_text("needs at least 299 positives")


def test_what_if_restates_and_says_so(visit):
    page = visit("decide?example=deliveries&goal=f1")
    do.click(page, "button", "What if")
    do.fill(page, "Share of positives in real life (%)", "2")
    do.expect_address(page, "prevalence=0.02")
    do.fill(page, "Cases a month", "87500")
    do.expect_address(page, "volume=87500")
    page.keyboard.press("Escape")
    expect(page.locator(".cl-record").get_by_role("columnheader", name="Restated")).to_be_visible()
    do.open_tab(page, "Threshold")
    do.expect_counts(page, [79380, 6370, 1155, 595])
    expect(page.get_by_role("heading", name="Confusion matrix, restated")).to_be_visible()
