import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser import actions as do


def exporting(page):
    expect(page.locator(".cl-panel")).to_be_visible()
    do.click(page, "button", "Export")
    return page


def offline(new_page, tmp_path, html):
    (tmp_path / "report.html").write_bytes(html)
    return new_page((tmp_path / "report.html").as_uri(), offline=True)


def test_the_html_report_is_live_with_no_network(visit, new_page, tmp_path):
    html = do.download(exporting(visit("?example=loans&threshold=0.3141&goal=f1")), "Live report")
    assert len(html) < 7_000_000
    page, rows = offline(new_page, tmp_path, html), do.example("loans")
    truth, south = rows.actual == "default", rows.region == "south"
    do.expect_counts(page, do.true_counts(truth, rows.score_new >= 0.3141))
    expect(page.locator("[data-figure=roc] .main-svg").first).to_be_visible()
    for _ in do.drag(page, [0.1, 0.62]):
        flagged = rows.score_new >= do.threshold(page)
        assert do.counts(page) == do.true_counts(truth, flagged)
        in_south = do.numbers(page.locator("[data-group=south] td button"))
        assert in_south == do.true_counts(truth[south], flagged[south])
    do.type_threshold(page, "0.123456789")
    expect(page.get_by_text("Moved to the nearest threshold")).to_be_visible()
    assert do.counts(page) == do.true_counts(truth, rows.score_new >= do.threshold(page))
    page.get_by_role("button", name="Back to 0.3141").click()
    assert do.threshold(page) == 0.3141
    for heading in ("Models side by side", "Deciles", "Decision record"):
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()


def test_names_cannot_close_the_report_s_script(visit, new_page, tmp_path):
    name = "</script><script>throw 1</script><!--"
    page = visit()
    do.upload(page, f"actual,score\n{name},.9\n{name},.4\nok,.1\nok,.2\n")
    do.expect_counts(page, [2, 0, 1, 1])
    report = offline(new_page, tmp_path, do.download(exporting(page), "Live report"))
    do.expect_counts(report, [2, 0, 1, 1])
    expect(report.locator(".cl-row-positive")).to_have_text(name)


def test_the_decision_record_prints_on_one_page(visit, new_page, tmp_path):
    path = f"decide?example=fraud&goal=cost&cost_fn=90&value_tp=3&prevalence=0.001&volume=900000&reason={'why+' * 120}"
    page = offline(new_page, tmp_path, do.download(exporting(visit(path)), "Decision record"))
    expect(page.get_by_text("Approved by")).to_be_visible()
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 1


def test_pictures_and_tables(visit):
    page = exporting(visit(color_scheme="dark"))
    expect(page.get_by_role("dialog").get_by_text("ROC curve", exact=True)).to_have_css("color", "rgb(232, 236, 242)")
    assert do.download(page, "ROC curve as PNG").startswith(b"\x89PNG")
    svg = do.download(page, "Confusion matrix as SVG").decode()
    assert all(text in svg for text in (">162<", "FP · false alarm", "threshold 0.5", "on time"))
    table = pd.read_csv(io.BytesIO(do.download(page, "Table of thresholds"))).set_index("threshold")
    assert table.loc[0.5, list(do.CELLS)].tolist() == [162, 13, 33, 17]
    rows = pd.read_csv(io.BytesIO(do.download(page, "Rows as CSV")))
    assert rows.outcome.value_counts().to_dict() == {"correct pass": 162, "miss": 33, "catch": 17, "false alarm": 13}
