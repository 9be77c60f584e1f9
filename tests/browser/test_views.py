import io

import pandas as pd
from playwright.sync_api import expect
from sklearn.metrics import f1_score, roc_auc_score

from tests.browser import actions as do


def test_many_classes(visit):
    page, rows = visit("?example=digits"), do.example("digits")
    chances = rows.filter(like="prob_").to_numpy()
    predicted = chances.argmax(axis=1)
    expect(do.metric(page, "macro_f1")).to_have_text(f"{f1_score(rows.actual, predicted, average='macro'):.3f}")
    weakest = f1_score(rows.actual, predicted, average=None).argmin()
    expect(page.get_by_text(f"The weakest class is “{weakest}”")).to_be_visible()
    for _ in do.drag(page, [0.8], "Least confidence"):
        accepted = chances.max(axis=1) >= float(do.metric(page, "confidence").input_value())
        expect(page.locator("[data-col=accepted]")).to_have_text(f"{accepted.sum():,}")
        expect(page.locator("[data-col=accepted_wrong]")).to_have_text(str((predicted != rows.actual)[accepted].sum()))
    do.expect_address(page, "confidence=0.8")

    page.get_by_role("region", name="Classification report").get_by_role("button", name="3").click()
    do.expect_counts(page, do.true_counts(rows.actual == 3, rows.prob_3 >= 0.5))
    do.click(page, "button", "Pin", exact=True)
    do.expect_address(page, "pins=")
    do.open_tab(page, "All classes")
    do.expect_address(page, "shelf=")
    page.locator("[data-figure=matrix_count]").scroll_into_view_if_needed()
    page.mouse.click(*do.plot_point(page, "matrix_count", 8, 9), delay=50)
    confused = ((rows.actual == 9) & (predicted == 8)).sum()
    expect(page.get_by_text(f"{confused} rows: actually “9”, predicted “8”")).to_be_visible()


def test_an_open_fold_stays_open_when_the_rows_change(visit):
    page = visit("?example=payments")
    deciles, report = (page.locator(".cl-fold", has_text=words) for words in ("Gains, lift", "Classification report"))
    deciles.locator("> summary").click()
    before = deciles.locator("tbody").inner_text()
    do.add_filter(page, "channel", "web")
    expect(deciles.locator("tbody")).not_to_have_text(before, use_inner_text=True)
    expect(deciles.locator("tbody")).to_be_visible()
    expect(report).not_to_have_attribute("open", "")


def test_models_follow_to_equal_recall(visit):
    page, rows = visit("models?example=loans"), do.example("loans")
    truth = rows.actual == "default"
    gap = roc_auc_score(truth, rows.score_new) - roc_auc_score(truth, rows.score_current)
    expect(page.locator(".cl-verdict")).to_contain_text(f"score_new is ahead by {gap:.3f}")

    def standing(model):
        threshold, flagged, caught = do.numbers(page.locator(f"[data-model={model}] td:nth-of-type(-n+3)"))
        assert [flagged, caught] == [
            (picked := rows[model] >= threshold).sum(),
            (picked & truth).sum(),
        ]
        return threshold, caught

    for _ in do.drag(page, [0.2, 0.7]):
        assert 0 <= standing("score_current")[1] - standing("score_new")[1] <= 2
    expect(page.locator(".cl-verdict")).to_contain_text("Equal recall, with score_current at")
    expect(page.locator("[data-lead]")).to_contain_text("score_new at 0.7")
    page.get_by_label("The others stand at").select_option("own")
    do.choose(page, "Score column", "score_current")
    expect(page.get_by_text("The slider moves score_current")).to_be_visible()
    assert (standing("score_new")[0], standing("score_current")[0]) == (0.7, 0.5)


def test_each_model_keeps_its_direction_threshold_and_pins(visit):
    rows = do.example("loans")[["actual", "score_new", "score_current"]]
    rows["score_current"] = (850 - 500 * rows.score_current).round()
    truth, page = rows.actual == "default", visit()
    do.upload(page, rows.to_csv(index=False))
    do.expect_address(page, "data=")
    do.choose(page, "Positive class", "default")
    do.click(page, "button", "Pin", exact=True)
    do.open_tab(page, "Models")
    expect(page.locator("[data-ranking]")).to_contain_text("may point the other way. As the scores stand, score_new")
    do.click(page, "button", "Turn it round")
    expect(page.locator("[data-ranking]")).to_contain_text("and beats the other")
    do.choose(page, "Score column", "score_current")
    expect(page.locator(".cl-rule-test")).to_contain_text("score_current ≤")
    expect(page.locator(".cl-pin-mark")).to_have_count(0)
    do.type_threshold(page, "640")
    do.expect_address(page, "threshold=-640")
    do.choose(page, "Score column", "score_new")
    do.settle(page)
    page.get_by_label("The others stand at").select_option("own")
    gap = roc_auc_score(truth, rows.score_new) - roc_auc_score(truth, -rows.score_current)
    expect(page.locator(".cl-verdict")).to_contain_text(f"score_new is ahead by {gap:.3f}")
    wanted = ["640", f"{(rows.score_current <= 640).sum():,}"]
    expect(page.locator("[data-model=score_current] td:nth-of-type(-n+2)")).to_have_text(wanted)
    expect(page.locator(".cl-pin-mark")).to_have_count(1)


def test_calibration(visit):
    page, rows = visit("calibration?example=spam"), do.example("spam")
    top = rows[rows.p_spam >= 0.9]
    wanted = [str(len(top)), f"{top.p_spam.mean():.3f}", f"{(top.actual == 'spam').mean():.3f}"]
    expect(page.locator("tbody tr").last.locator("td")).to_contain_text(wanted)
    expect(page.locator(".cl-answer")).to_contain_text("Scores under 0.6 are too high")
    do.type_threshold(page, "0.3")
    do.expect_address(page, "threshold=0.3")
    page.get_by_text("Recalibrate: sigmoid").click()
    expect(page.locator(".cl-answer")).to_contain_text("The scores are calibrated")
    expect(page.get_by_role("region", name="Before and after recalibration")).to_be_visible()
    expect(do.metric(page, "threshold")).to_have_value("0.5")  # 0.3 belonged to the old scale


def test_periods_follow_the_slider(visit):
    page, rows = visit("trend?example=payments"), do.example("payments")
    march = rows[(rows.split == "test") & rows.date.str.startswith("2026-03")]
    expect(page.locator(".cl-answer")).to_contain_text("recall fell to")
    dots, drawn = page.locator("[data-figure=trend_recall] .cl-overlay path").first, set()
    for _ in do.drag(page, [0.2, 0.7]):
        recall = (march.p_fraud[march.actual == "fraud"] >= do.threshold(page)).mean()
        expect(page.locator("[data-period='2026-03'] [data-col$=recall]")).to_have_text(f"{recall:.3f}")
        drawn.add(dots.get_attribute("d"))
    assert len(drawn) == 2
    expect(page.locator(".cl-answer")).to_contain_text(f"at {do.threshold(page)}")
    page.get_by_text("By quarter").click()
    expect(page.locator("[data-period='2026-Q2']")).to_contain_text("partly labelled")


def test_a_cell_lists_its_rows_most_confidently_wrong_first(visit):
    page, rows = visit("?example=loans"), do.example("loans")
    page.locator("[data-cell=fn]").click()
    missed = rows[(rows.actual == "default") & (rows.score_new < 0.5)].sort_values("score_new", kind="stable")
    expect(page.get_by_text(f"{len(missed)} rows: actually “default”, predicted “repaid”")).to_be_visible()
    expect(page.locator("tbody tr").first).to_contain_text(str(missed.loan_id.iloc[0]))
    do.click(page, "button", "Next page")
    expect(page.locator("tbody tr").first).to_contain_text(str(missed.loan_id.iloc[100]))
    do.click(page, "button", "Download these rows")
    assert pd.read_csv(io.BytesIO(do.download(page, "Rows as CSV"))).loan_id.tolist() == missed.loan_id.tolist()


def test_versions_that_all_point_backwards_are_turned_together(visit):
    rows, page = do.example("loans"), visit()
    points = {f"score_{name}": (850 - 500 * rows[f"score_{name}"]).round() for name in ("current", "new")}
    do.upload(page, rows[["actual"]].assign(**points).to_csv(index=False))
    do.expect_address(page, "data=")
    do.choose(page, "Positive class", "default")
    do.click(page, "button", "Reverse the score, and that of 1 other model")
    do.open_tab(page, "Models")
    area = roc_auc_score(rows.actual == "default", -points["score_new"])
    expect(page.locator("[data-ranking]")).to_contain_text(f"score_new is best by ROC AUC ({area:.3f}), and beats")
