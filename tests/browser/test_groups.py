import pytest
from playwright.sync_api import expect

from tests.browser import actions as do


def test_groups_follow_the_slider_sort_and_open_their_rows(visit):
    page, rows = visit("groups?example=loans"), do.example("loans")
    for _ in do.drag(page, [0.25, 0.6]):
        flagged = rows.score_new >= do.threshold(page)
        for name, group in rows.groupby("region"):
            shown = do.numbers(page.locator(f"[data-group={name}] td:not([hidden]) button"))
            assert shown == do.true_counts(group.actual == "default", flagged[group.index])
        expect(page.locator("[data-group=islands] .cl-few:visible")).to_have_count(4)
        recall = flagged[(rows.actual == "default") & (rows.region != "islands")].groupby(rows.region).mean()
        expect(page.locator("[data-gap=recall]")).to_contain_text(
            f"lower in {recall.idxmin()} than in {recall.idxmax()}"
        )
    do.click(page, "button", "Cases")
    expect(page.locator("[data-group] th")).to_have_text(rows.region.value_counts().index.tolist())
    do.click(page, "button", "islands", exact=True)
    do.expect_address(page, "/rows?")
    expect(page.locator("tbody tr")).to_have_count(int((rows.region == "islands").sum()))


def test_a_weak_spot_becomes_the_filter_and_cannot_be_forged(visit):
    forged = '{"findings":[],"names":["a","b"],"model":"forged","rule":0.5,"scope":""}'
    page = visit(f"groups?example=payments&spots={forged}")
    spot = page.locator("[data-spot=misses]", has_text="channel is phone and amount is under")
    expect(spot).to_be_in_viewport()
    expect(page.get_by_role("figure").first).to_be_in_viewport()
    expect(page.locator(".cl-spots")).not_to_contain_text("forged")
    do.settle(page)
    page.get_by_label("Group by").select_option("channel")
    expect(page.locator("[data-group]")).to_have_count(4)
    do.settle(page)
    spot.get_by_role("button", name="Filter").click()
    expect(page.locator("[data-group] th")).to_have_text(["phone"])


def test_a_goal_sets_every_labels_threshold(visit):
    page = visit("?example=comments")
    page.get_by_label("Goal for every label").select_option("f1")
    do.click(page, "button", "Set 5 thresholds")
    expect(page.get_by_text("The thresholds are set for this goal.")).to_be_visible()
    threshold = page.locator("[data-label=threat] td").first.text_content()
    do.click(page, "button", "threat", exact=True)
    expect(do.metric(page, "threshold")).to_have_value(threshold)


def test_a_table_out_of_view_keeps_its_room_while_the_hand_moves(visit):
    page = visit("groups?example=payments")
    table = page.get_by_role("region", name="Metrics by group")
    expect(table).to_contain_class("is-away")
    height = table.bounding_box()["height"]
    page.locator(".cl-panel").evaluate("panel => panel.classList.add('is-moving')")
    expect(table.locator("tr").last).to_be_hidden()
    assert table.bounding_box()["height"] == pytest.approx(height, abs=1)
    page.mouse.move(600, 600)
    page.mouse.wheel(0, 5000)
    expect(table.get_by_role("row").last).to_be_visible()


def test_a_large_files_groups_come_first_and_stay_put_when_its_weak_spots_arrive(visit):
    rows = do.example("payments").dropna().sample(130_000, replace=True, random_state=0)
    rows = rows[["actual", "p_fraud", "region", "channel", "account_months", "amount"]]
    page = visit()
    do.upload(page, rows.to_csv(index=False))
    expect(do.line(page)).to_contain_text("130,000")
    do.settle(page)
    page.evaluate("""() => {
        window.seen = [];
        new MutationObserver(() => {
            const box = document.querySelector(".cl-group-picker [data-setting=reference]")?.getBoundingClientRect();
            if (box) seen.push([Boolean(document.querySelector("[data-spot]")), box.x, box.y]);
        }).observe(document.body, { childList: true, subtree: true });
    }""")
    do.open_tab(page, "Groups")
    spot = page.locator("[data-spot=misses]", has_text="channel is phone").first
    expect(spot).to_be_in_viewport()
    seen = page.evaluate("seen")
    assert (seen[0][0], seen[-1][0]) == (False, True)
    assert seen[0][1:] == seen[-1][1:]
    do.type_threshold(page, "0.3")
    expect(page.locator(".cl-spots")).to_contain_text("at threshold 0.3")
    page.get_by_label("Group by").select_option("channel")
    expect(page.locator("[data-gap=recall]")).to_contain_text("Recall by channel")
    expect(spot).to_be_visible()
