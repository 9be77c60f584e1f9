"""The words that people read: another field's vocabulary, and a score for which low means positive."""

import io
import json
import re
import zipfile
from html import unescape

import numpy as np
import openpyxl
import pandas as pd
import pytest

from cutline import evaluate
from cutline.components.live.panel import panel_for
from cutline.components.reports.document import record_page
from cutline.components.reports.slides import slides
from cutline.components.reports.text import text_report
from cutline.components.reports.workbook import workbook
from cutline.topics.pages import views_for
from cutline.topics.rows.listing import Listing

rng = np.random.default_rng(0)
ill = rng.random(900) < 0.3
ROWS = pd.DataFrame(
    {
        "actual": np.where(ill, "ill", "well"),
        "score_a": (0.3 * ill + 0.7 * rng.random(900)).round(3),
        "score_b": (0.1 * ill + 0.9 * rng.random(900)).round(3),
        "site": rng.choice(["east", "west"], 900),
        "day": pd.Timestamp("2026-01-01") + pd.to_timedelta(rng.integers(0, 120, 900), "D"),
    }
)


def without_tags(html):
    return unescape(re.sub(r"<(style|script|select)\b.*?</\1>|<[^>]+>", " ", html, flags=re.DOTALL))


def labels_of(figure):
    return re.findall(r'"(?:text|name|hovertemplate)": "([^"]*)"', json.dumps(figure, ensure_ascii=False))


def all_that_is_read(analysis):
    words = {"text": text_report(analysis).decode(), "record": without_tags(record_page(analysis).decode())}
    with zipfile.ZipFile(io.BytesIO(slides(analysis))) as deck:
        parts = [deck.read(name).decode() for name in deck.namelist() if re.search(r"(slide|chart)\d+\.xml$", name)]
    words["slides"] = without_tags(" ".join(parts))
    for view in views_for(analysis).values():
        panel = panel_for(view.build, analysis)
        payload, slots = json.loads(panel.payload), panel.cursor(analysis)["slots"].values()
        words[view.title] = " ".join([*map(without_tags, [payload["html"], *slots]), *labels_of(payload["figures"])])
    return {name: " ".join(text.split()) for name, text in words.items()}


@pytest.mark.parametrize(
    "options",
    [
        {"goal": "recall>=0.9", "review_from": 0.1, "prevalence": 0.05},
        {"goal": "fbeta", "beta": 2, "per_group": True, "require": "precision>=0.2", "segments": True},
    ],
)
def test_clinical_words_replace_ours_everywhere(options):
    given = {"positive": "ill", "group": "site", "time": "day", **options}
    ours, theirs = (all_that_is_read(evaluate(ROWS, **given, vocabulary=each).analysis) for each in (None, "clinical"))
    assert {"Threshold", "Decide", "Models", "Groups", "Trend"} <= set(theirs)
    found = r".{0,30}\b(?:[Rr]ecall|[Pp]recision)\b(?![<>]=).{0,30}"
    assert {name: left for name, text in theirs.items() if (left := re.findall(found, text))} == {}
    assert all(word in theirs["Threshold"] for word in ("Sensitivity", "Specificity", "PPV", "NPV"))
    assert not any("PPV" in text for name, text in ours.items() if name != "Threshold")


def test_a_class_called_recall_keeps_its_name_and_the_json_its_keys():
    result = evaluate(ROWS.replace({"ill": "recall"}), positive="recall", vocabulary="clinical")
    assert "“recall” cases" in text_report(result.analysis).decode()
    assert result.to_dict()["scores"].keys() >= {"recall", "precision"}


def test_a_score_for_which_low_means_positive_is_read_in_its_own_numbers():
    rows = ROWS.assign(credit=(850 - 550 * ROWS.score_a).round()).drop(columns=["score_a", "score_b"])
    result = evaluate(rows, score="credit", positive="ill", reverse=True, goal="f1", group="site", time="day")
    assert result.threshold < 0
    words, at = all_that_is_read(result.analysis), f"{-result.threshold:g}"
    assert f"when credit <= {at}" in words["text"]
    assert f"when credit is at most {at}" in words["slides"]
    assert "credit ≤" in words["Threshold"]
    assert f"The best threshold is {at}" in words["Decide"]
    assert "Scores up to" in words["Calibration"]
    signed = r".{0,30}(?:[-−][3-8]\d\d\b|−credit).{0,30}"
    assert {name: left for name, text in words.items() if (left := re.findall(signed, text))} == {}


@pytest.mark.parametrize("first", ["credit", "score_a"])
def test_people_get_each_models_thresholds_as_the_file_has_them_and_programs_as_they_are_applied(first):
    rows = ROWS.assign(credit=(850 - 550 * ROWS.score_b).round()).drop(columns="score_b")
    scores = sorted(["credit", "score_a"], key=lambda name: name != first)
    result = evaluate(rows, score=scores, positive="ill", reverse_model="credit", goal="f1", group="site", time="day")
    applied = result.table("models").threshold
    assert applied["credit"] < 0 < applied["score_a"]
    book = openpyxl.load_workbook(io.BytesIO(workbook(result.analysis)))
    assert {row[0]: row[1] for row in list(book["Models"].values)[2:]} == applied.abs().to_dict()
    numbers = [cell for sheet in book for row in sheet.values for cell in row if isinstance(cell, int | float)]
    assert not [number for number in numbers if -1001 < number < -299]
    assert not re.search(r"[-−][3-8]\d\d\b", text_report(result.analysis).decode())
    assert ("score" in Listing(result.analysis).headings) == (first == "score_a")


def test_exports_call_the_classes_as_the_pages_do_and_programs_get_the_files_own():
    result = evaluate(pd.DataFrame({"is_fraud": ill.astype(int), "score": ROWS.score_a}))
    words = all_that_is_read(result.analysis)
    assert all("“fraud” cases" in words[name] for name in ("text", "record", "slides", "Threshold"))
    assert list(result.to_dict()["classes"]) == list(result.table("matrix").index) == ["0", "1"]
