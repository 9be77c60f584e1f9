import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import polars as pl
import pytest
from sklearn import metrics as sk

from cutline.analysis.labels import label_thresholds, with_label_thresholds
from cutline.analysis.switching import for_label
from cutline.components.reports.summary import summary
from cutline.components.reports.text import text_report
from cutline.metrics import InputError
from cutline.topics.labels.report import thresholds_table
from cutline.topics.labels.view import all_labels
from tests.support import analyse, read

NAMES = ["toxic", "threat", "spam", "never"]
RNG = np.random.default_rng(0)
TRUTH = RNG.random((400, 4)) < [0.4, 0.1, 0.25, 0]
SCORES = (1 / (1 + np.exp(1.5 - RNG.normal(TRUTH * [3, 1, 2, 0], [1, 1, 1, 0.1])))).round(4)
WEIGHTS = RNG.random(400) + 0.5


def labelled(**choices):
    columns = {f"true_{name}": TRUTH[:, index].astype(int) for index, name in enumerate(NAMES)}
    columns |= {f"prob_{name}": SCORES[:, index] for index, name in enumerate(NAMES)}
    return read(pl.DataFrame(columns | {"w": WEIGHTS}).write_csv(), **{"weight": ""} | choices)


@pytest.mark.parametrize("weight", ["", "w"])
def test_the_averages_are_those_of_scikit_learn(weight):
    report = summary(with_label_thresholds(analyse(labelled(weight=weight), goal="f1")))
    flags = np.greater_equal(SCORES, [report["labels"][name]["threshold"] for name in NAMES])
    weights = {"sample_weight": WEIGHTS if weight else None}
    wanted = {"exact_match": sk.accuracy_score(TRUTH, flags, **weights)}
    wanted["hamming_loss"] = sk.hamming_loss(TRUTH, flags, **weights)
    wanted["macro_roc_auc"] = sk.roc_auc_score(TRUTH[:, :3], SCORES[:, :3], **weights)
    for kind in ("macro", "micro", "weighted", "samples"):
        three = sk.precision_recall_fscore_support(TRUTH, flags, average=kind, zero_division=0, **weights)[:3]
        wanted |= dict(zip((f"{kind}_precision", f"{kind}_recall", f"{kind}_f1"), three, strict=True))
    assert {key: report["scores"][key] for key in wanted} == pytest.approx(wanted)
    matrices = [report["labels"][name]["matrix"] for name in NAMES]
    assert matrices == pytest.approx(sk.multilabel_confusion_matrix(TRUTH, flags, **weights))


def test_a_goal_sets_every_threshold_and_each_label_keeps_its_own():
    analysis = analyse(labelled(), goal="recall>=0.9")
    html = json.loads(all_labels(analysis).payload)["html"]
    (button,) = re.findall("data-set='([^']*)'", html)
    analysis = replace(analysis, settings=analysis.settings.updated(json.loads(button)))

    wanted = {"never": 0.5}
    for index, name in enumerate(NAMES[:3]):
        positives = np.sort(SCORES[TRUTH[:, index], index])[::-1]
        wanted[name] = positives[int(np.ceil(0.9 * len(positives))) - 1]
    assert label_thresholds(analysis) == label_thresholds(with_label_thresholds(analysis)) == wanted

    assert b"The thresholds are set for it." in text_report(analysis)
    assert b"The thresholds are not all set for it." in text_report(analyse(labelled(), goal="f1"))

    spam = for_label(analysis, "spam")
    assert spam.threshold == wanted["spam"]
    moved = replace(spam, settings=replace(spam.settings, threshold=0.77))
    assert dict(thresholds_table(moved).select("label", "threshold").rows()) == wanted | {"spam": 0.77}


def test_the_table_is_weakest_first():
    analysis = analyse(labelled())
    html = json.loads(all_labels(analysis).payload)["html"]
    assert re.findall('data-label="([^"]*)"', html) == ["threat", "spam", "toxic", "never"]
    truth, flags = TRUTH[:, 1], SCORES[:, 1] >= 0.5
    values = [score(truth, flags) for score in (sk.precision_score, sk.recall_score, sk.f1_score)]
    assert f"<td>{truth.sum()}</td>" + "".join(f"<td>{value:.3f}</td>" for value in values) in html
    assert re.search(rf"threat +0.5 +{truth.sum()} +{values[0]:.3f}", text_report(analysis).decode())


def test_a_goal_out_of_reach_names_the_label():
    text = "true_a,true_b,prob_a,prob_b\n1,1,.9,.1\n0,0,.2,.8\n1,0,.8,.7\n0,1,.1,.2\n"
    with pytest.raises(InputError, match=r'label "b".*precision'):
        with_label_thresholds(analyse(read(text), goal="precision>=0.9"))


def test_copied_thresholds_are_on_the_file_s_own_scale():
    rows = {f"true_{name}": TRUTH[:, at].astype(int) for at, name in enumerate(NAMES[:3])}
    rows |= {f"prob_{name}": SCORES[:, at] for at, name in enumerate(NAMES[:3])}
    frame = pl.DataFrame(rows | {"split": ["validation", "test"] * 200})
    analysis = with_label_thresholds(analyse(read(frame.write_csv()), goal="recall>=0.9", recalibrate="sigmoid"))
    html = str(all_labels(analysis).sections[0].html)
    copied, labels = json.loads(unescape(re.search('data-copy="(.*?)"', html)[1])), summary(analysis)["labels"]
    assert "recalibrated" in html
    for name, rule in thresholds_table(analysis).select("label", "rule").rows():
        flagged = int((frame[f"prob_{name}"][1::2] >= copied[name]).sum())
        assert flagged == sum(row[1] for row in labels[name]["matrix"])
        assert rule == f'flagged = df["prob_{name}"] >= {copied[name]}'
