"""The page, the command and Python are doors on one analysis, and a decision passes through all three."""

import json

from playwright.sync_api import expect

import cutline
from cutline.commands.dispatch import run
from tests.browser import actions as do

PAYMENTS = do.example("payments").dropna().drop(columns="split")
SPRING, JUNE = PAYMENTS[PAYMENTS["date"] < "2026-05"], PAYMENTS[PAYMENTS["date"] >= "2026-06"]


def test_all_three_give_the_same_numbers(visit, capsys):
    path = do.EXAMPLES / "payments.csv"
    result = cutline.evaluate(path, where="channel=web", threshold=0.2, review_from=0.1)
    run(
        [
            "report",
            str(path),
            "--where",
            "channel=web",
            "--threshold",
            "0.2",
            "--review-from",
            "0.1",
            "--format",
            "json",
        ]
    )
    printed = json.loads(capsys.readouterr().out)
    page = visit('?example=payments&where=["channel=web"]&threshold=0.2&review_from=0.1')
    expect(do.metric(page, "tp")).to_have_text(str(result.matrix[1][1]))
    do.export(page)
    exported = json.loads(do.download(page, "All numbers"))
    assert exported | {"notes": []} == printed | {"notes": []}
    assert printed == result.to_dict()


def test_a_decision_is_checked_on_next_month_s_file(visit, new_page, tmp_path):
    page = visit()
    do.upload(page, SPRING.to_csv(index=False), "spring.csv")
    do.expect_address(page, "data=")
    page.goto(page.url.replace("/?", "/decide?") + "&goal=recall>=0.7&threshold=0.4")
    do.export(page)
    (tmp_path / "decision.json").write_bytes(do.download(page, "Decision, to apply"))
    page.keyboard.press("Escape")
    do.click(page, "link", "Check on new data")
    do.upload(page, JUNE.drop(columns="p_fraud").to_csv(index=False), "june.csv", into="Newer predictions")
    expect(page.get_by_role("alert")).to_contain_text('no column "p_fraud"')
    do.upload(page, JUNE.to_csv(index=False), "june.csv", into="Newer predictions")

    wanted = cutline.evaluate(JUNE, decision=tmp_path / "decision.json")
    (tn, fp), (fn, tp) = wanted.matrix
    check = wanted.to_dict()["check"]
    verdict = check["goal"]["verdicts"][0]
    assert (wanted.threshold, verdict, "recall fell" in check["verdicts"][0]) == (0.4, "The goal is missed.", True)
    expect(page.locator("[data-changes]")).to_contain_text(check["verdicts"][0])
    expect(page.locator("[data-verdict]")).to_have_text(verdict)
    assert do.numbers(page.locator("[data-outcomes=Now] td"))[:4] == [tp, fn, fp, tn]
    expect(new_page(do.share(page)).locator("[data-verdict]")).to_have_text(verdict)

    page.keyboard.press("Escape")
    do.click(page, "button", "Choose again on this data")
    expect(do.metric(page, "threshold")).to_have_value(str(cutline.evaluate(JUNE, goal="recall>=0.7").threshold))

    do.upload(page, (tmp_path / "decision.json").read_bytes(), "decision.json")
    expect(page.locator("[data-verdict]")).to_have_text(verdict)


def test_a_truth_that_the_decision_never_saw_is_asked_about(visit):
    page, later = visit(), JUNE.assign(actual=["disputed"] * 50 + JUNE["actual"].tolist()[50:])
    do.upload(page, SPRING.to_csv(index=False), "spring.csv")
    do.expect_address(page, "data=")
    page.goto(page.url.replace("/?", "/check?") + "&threshold=0.4")
    do.upload(page, later.to_csv(index=False), "june.csv", into="Newer predictions")
    expect(page.get_by_role("alert")).to_contain_text("which the decision never saw")
    do.click(page, "button", "Their truth is not known")
    (tn, fp), (fn, tp) = cutline.evaluate(JUNE[50:], threshold=0.4).matrix
    expect(page.locator("[data-outcomes=Now] td").first).to_be_visible()
    assert do.numbers(page.locator("[data-outcomes=Now] td"))[:4] == [tp, fn, fp, tn]
