"""Every view builds for every shape of data, and sends the browser a bounded amount."""

import io
import json
import re

import numpy as np
import polars as pl
import pytest

from cutline.components.formatting import amount_text, percent_text, score_text, tick_text
from cutline.components.live.panel import encode
from cutline.components.reports.document import html_report
from cutline.components.reports.pictures import pictures
from cutline.components.reports.tables import csv_of
from cutline.components.reports.text import text_report
from cutline.topics.calibration.view import probabilities
from cutline.topics.classes.view import all_classes
from cutline.topics.decide.view import decision
from cutline.topics.groups.view import audit
from cutline.topics.models.view import comparison
from cutline.topics.presenting import presentation
from cutline.topics.threshold.view import dashboard
from tests.support import analyse, read

RNG = np.random.default_rng(0)
AWKWARD = {
    "one class": ("actual,score_a,score_b,region\n0,.1,.2,n\n0,.3,.1,s\n", {}),
    "only positives": ("actual,score_a,score_b,region\n1,.1,.2,n\n1,.7,.1,s\n", {}),
    "one row": ("actual,score_a,score_b,region\n1,7,3,n\n", {}),
    "constant": ("actual,score_a,score_b,region\n0,5,5,n\n1,5,5,n\n0,5,5,n\n1,5,5,n\n", {}),
    "weights": (
        "actual,score_a,score_b,region,w\n0,.1,.2,n,.5\n1,.7,.1,s,0\n1,.4,.6,n,2\n0,.8,.6,e,1\n",
        {"weight": "w"},
    ),
    "labels": ("actual,pred_a,pred_b,region\n0,0,1,n\n1,1,1,s\n1,0,1,s\n", {}),
    "three classes": ("actual,predicted,region\na,a,n\nb,c,s\nb,b,s\n", {}),
}


def parquet(**columns):
    file = io.BytesIO()
    pl.DataFrame(columns).write_parquet(file)
    return file.getvalue()


def views_of(analysis):
    if analysis.positive is None:
        return [all_classes, presentation]
    return [dashboard, presentation, comparison, audit, *([probabilities, decision] if analysis.has_threshold else [])]


def assert_complete_and_small(view, analysis):
    panel = view(analysis.steady)
    cursor = encode(panel.cursor(analysis))
    assert len(panel.payload) + len(cursor) < 1_000_000
    html, at_rest = json.loads(panel.payload)["html"], json.loads(cursor)
    named = set(re.findall(r'data-(?:col|fill|when[a-z-]*|unless|if|plural|at|from|to|on)="([^"]+)"', html))
    assert named <= {*at_rest["columns"], *at_rest["band"], "band", "per_group", "own_bands"}
    assert set(re.findall(r'data-slot="([^"]+)"', html)) <= set(at_rest["slots"])
    assert not re.search(r"\b(nan|inf|None)\b(?! was)", html + "".join(at_rest["slots"].values()))


@pytest.mark.parametrize("goal", ["f1", "cost", "precision>=0.99"])
@pytest.mark.parametrize("shape", AWKWARD)
def test_awkward_data(shape, goal):
    text, choices = AWKWARD[shape]
    analysis = analyse(read(text, **choices), goal=goal, pins=(("", 0.3),))
    for view in views_of(analysis):
        assert_complete_and_small(view, analysis)
    assert html_report(analysis).startswith(b"<!doctype html>")
    assert "matrix" in pictures(analysis)
    assert b"Accuracy" in text_report(analyse(analysis.predictions))


def test_the_payload_is_bounded_with_huge_counts_and_many_groups():
    rows = 60_000
    scores = {f"score_{name}": RNG.random(rows) for name in "abcde"}
    extras = {"region": RNG.integers(0, 300, rows).astype(str), "n": RNG.integers(1, 10**9, rows)}
    analysis = analyse(read(parquet(actual=RNG.random(rows) < 0.3, **scores, **extras), count="n"), goal="mcc")
    for view in views_of(analysis):
        assert_complete_and_small(view, analysis)
    assert len(html_report(analysis)) < 7_000_000


@pytest.mark.parametrize("classes", [120, 2000])
def test_the_payload_is_bounded_with_many_classes(classes):
    truth, predicted = RNG.integers(0, classes, (2, 200_000))
    analysis = analyse(read(parquet(actual=truth, predicted=predicted)))
    assert_complete_and_small(all_classes, analysis)
    assert len(html_report(analysis)) < 7_000_000


def test_a_weak_class_is_named_when_the_average_hides_it():
    text = "actual,predicted\n" + "a,a\nb,b\n" * 50 + "c,a\nc,a\nc,c\n"
    words = " ".join(re.sub("<[^>]+>", "", json.loads(all_classes(analyse(read(text))).payload)["html"]).split())
    assert "The weakest class is “c”, with an F1 of 0.500, which the weighted average of 0.976 hides." in words


def test_the_report_holds_no_ids_or_kept_columns():
    text = "id,actual,score,comment\nSECRET1,1,.9,SECRET\nSECRET2,0,.2,SECRET\nSECRET3,0,,SECRET\n"
    assert b"SECRET" not in html_report(analyse(read(text, keep=("comment",)), goal="f1"))


def test_text_stays_text_in_a_spreadsheet():
    table = pl.DataFrame({"=name": ["=1+1", "+1", "-x", "@a", " =b", "-1", "plain", None], "score": [-0.5] * 8})
    lines = csv_of(table).decode("utf-8-sig").splitlines()
    cells = ["'=1+1", "'+1", "'-x", "'@a", "' =b", "-1", "plain", ""]
    assert lines == ["'=name,score", *(f"{cell},-0.5" for cell in cells)]


def test_rounding_never_shows_a_little_as_nothing_or_a_near_miss_as_perfect():
    scores = [0, 0.00004321, 0.5666, 0.99996, 1, np.nan]
    assert list(map(score_text, scores)) == ["0.000", "0.000043", "0.567", "0.99996", "1.000", "undefined"]
    assert [percent_text(0.99996), amount_text(0.04), amount_text(7e9)] == ["99.996%", "0.04", "7,000,000,000"]


def test_ticks_are_written_for_people():
    ticks = [0, 1e-5, 4e-9, 1e-12, 250_000, -0.5]
    assert list(map(tick_text, ticks)) == ["0", "0.00001", "4×10⁻⁹", "10⁻¹²", "250,000", "-0.5"]
