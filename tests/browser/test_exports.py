import io

import pandas as pd
from playwright.sync_api import expect
from pptx import Presentation

from tests.browser import actions as do


def offline(new_page, tmp_path, html):
    (tmp_path / "report.html").write_bytes(html)
    return new_page((tmp_path / "report.html").as_uri(), offline=True)


def test_the_html_report_is_live_with_no_network(visit, new_page, tmp_path):
    html = do.download(do.export(visit("?example=loans&threshold=0.3141&goal=f1")), "Live report")
    assert len(html) < 7_000_000
    page, rows = offline(new_page, tmp_path, html), do.example("loans")
    truth, south = rows.actual == "default", rows.region == "south"
    do.expect_counts(page, do.true_counts(truth, rows.score_new >= 0.3141))
    expect(page.locator("[data-figure=roc] .main-svg").first).to_be_visible()
    for _ in do.drag(page, [0.1, 0.62]):
        flagged = rows.score_new >= do.threshold(page)
        assert do.counts(page) == do.true_counts(truth, flagged)
        in_south = do.numbers(page.locator("[data-group=south] td:not([hidden]) button"))
        assert in_south == do.true_counts(truth[south], flagged[south])
    do.type_threshold(page, "0.123456789")
    expect(page.get_by_text("Moved to the nearest threshold")).to_be_visible()
    assert do.counts(page) == do.true_counts(truth, rows.score_new >= do.threshold(page))
    page.get_by_role("button", name="Back to 0.3141").click()
    assert do.threshold(page) == 0.3141
    page.get_by_text("Gains, lift and deciles").click()
    for heading in ("Models side by side", "Deciles", "Decision record"):
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()


def test_names_cannot_close_the_report_s_script(visit, new_page, tmp_path):
    name = "</script><script>throw 1</script><!--"
    page = visit()
    do.upload(page, f"actual,score\n{name},.9\n{name},.4\nok,.1\nok,.2\n")
    do.expect_counts(page, [2, 0, 1, 1])
    report = offline(new_page, tmp_path, do.download(do.export(page), "Live report"))
    do.expect_counts(report, [2, 0, 1, 1])
    expect(report.locator(".cl-row-positive")).to_have_text(name)


def test_the_record_prints_its_decision_on_the_first_page_and_nothing_past_the_edge(visit, new_page, tmp_path):
    path = f"?example=fraud&goal=cost&cost_fn=90&value_tp=3&prevalence=0.001&volume=900000&reason={'why+' * 120}"
    page = offline(new_page, tmp_path, do.download(do.export(visit(path)), "Record"))
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.set_viewport_size({"width": 703, "height": 1032})  # A4 within its margins
    page.emulate_media(media="print")
    assert page.get_by_text("Approved by").bounding_box()["y"] < 1000
    assert page.evaluate("document.documentElement.scrollWidth") <= 703
    expect(page.get_by_role("heading", name="Methods")).to_be_visible()


def test_slides_and_the_workbook_are_at_the_threshold_on_the_screen(visit):
    page = do.export(visit("?example=deliveries&threshold=0.374"))
    deck = Presentation(io.BytesIO(do.download(page, "Slides")))
    assert "at least 0.374" in deck.slides[0].shapes.title.text
    matrix = pd.read_excel(
        io.BytesIO(do.download(page, "Workbook")), "Matrix", header=1, index_col=0, engine="openpyxl"
    )
    assert matrix.to_numpy().tolist() == [[149, 26], [21, 29]]


def test_a_table_is_saved_with_the_numbers_that_it_shows(visit):
    page = visit()
    cells = "".join(
        f"{truth},{score},{team}\n" for truth, score in ((1, 0.9), (1, 0.4), (0, 0.1)) for team in ("=a", '"b, c"')
    )
    do.upload(page, "actual,score,group\n" + cells * 1200)
    do.expect_counts(page, [2400, 0, 2400, 2400])
    do.open_tab(page, "Groups")
    table = pd.read_csv(io.BytesIO(do.download(page, "CSV of table: Metrics by group")), index_col=0)
    assert set(table.index) == {"'=a", "b, c"}
    assert table.loc["b, c", ["Cases", "Recall", "Recall, detail"]].tolist() == [3600, 0.5, "0.480 to 0.520"]


def test_a_chart_is_saved_as_svg_with_a_legend_and_without_the_data_s_name(visit):
    page = visit("?example=loans&goal=f1")
    chart = page.locator("[data-figure=roc]")
    chart.get_by_label("Save ROC curve as a picture").click()
    assert "loans" in do.download(page, "SVG").decode()
    chart.get_by_label("Save ROC curve as a picture").click()
    chart.get_by_label("With the data's name").uncheck()
    svg = do.download(page, "SVG").decode()
    assert "loans" not in svg
    assert all(text in svg for text in ("Best for the goal", "At the threshold", "95% interval 0.800"))


def test_pictures_and_tables(visit):
    page = do.export(visit(color_scheme="dark"))
    expect(page.get_by_role("dialog").get_by_text("ROC curve", exact=True)).to_have_css("color", "rgb(232, 236, 242)")
    assert do.download(page, "ROC curve as PNG").startswith(b"\x89PNG")
    svg = do.download(page, "Confusion matrix as SVG").decode()
    assert all(text in svg for text in (">162<", "FP · false alarm", "threshold 0.5", "on time"))
    table = pd.read_csv(io.BytesIO(do.download(page, "Table of thresholds"))).set_index("threshold")
    assert table.loc[0.5, list(do.CELLS)].tolist() == [162, 13, 33, 17]
    rows = pd.read_csv(io.BytesIO(do.download(page, "Rows as CSV")))
    assert rows.outcome.value_counts().to_dict() == {"correct pass": 162, "miss": 33, "catch": 17, "false alarm": 13}
