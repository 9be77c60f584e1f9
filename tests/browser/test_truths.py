import io

import pandas as pd
from playwright.sync_api import expect

import cutline
from tests.browser import actions as do
from tests.reports.test_truths import ALERTS, AUDITED


def test_an_audit_is_asked_about_weighted_and_extended(visit):
    page, wanted = visit(), cutline.evaluate(AUDITED, labelled_by="score", margin=0.05).to_dict()
    do.upload(page, AUDITED.to_csv(index=False))
    expect(page.get_by_text("How were the rows with a truth picked?")).to_be_visible()
    expect(page.locator(".cl-panel")).to_have_count(0)
    do.click(page, "button", "By their score")
    expect(do.metric(page, "recall").first).to_have_text(f"{wanted['scores']['recall']:.3f}")
    expect(page.locator("[data-col='blank.value']")).to_contain_text(f"{100 * wanted['unlabelled']['prevalence']:.1f}")
    page.get_by_label("More truths needed").select_option("0.05")
    needed = max(wanted["labels_needed"].values())
    expect(page.locator("[data-needed]")).to_contain_text(f"about {needed:,} more truths")
    sample = pd.read_csv(io.BytesIO(do.download(do.export(page), "Label next")))
    assert sample["id"].tolist() == AUDITED["id"].iloc[[line - 1 for line in wanted["label_next"]]].tolist()


def test_alerts_alone_give_precision_and_say_what_to_audit(visit):
    page = visit()
    do.upload(page, ALERTS.to_csv(index=False))
    do.click(page, "button", "By their score")
    expect(page.locator("[data-basis]")).to_contain_text("Audit a random sample")
    expect(page.locator(".cl-sentence").first).to_contain_text(f"precision is {100 * ALERTS.actual.mean():.1f}%")
    expect(do.metric(page, "fp")).to_have_text(str((ALERTS.actual == 0).sum()))
    for _ in do.drag(page, [0.2]):
        expect(do.metric(page, "tp")).to_have_text("undefined")
    page.get_by_label("Those with one were picked").select_option("chance")
    expect(do.metric(page, "recall").first).to_have_text("1.000")
