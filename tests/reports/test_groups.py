import json
import re
from dataclasses import replace
from html import unescape

import numpy as np
import polars as pl
import pytest
from scipy.stats.contingency import relative_risk
from sklearn.metrics import confusion_matrix, f1_score, roc_auc_score

from cutline.analysis.group_columns import refuse_unusable_groups
from cutline.analysis.policy import Cut
from cutline.analysis.switching import switched
from cutline.components.live.panel import encode
from cutline.components.reports.document import html_report
from cutline.components.reports.summary import json_report, summary
from cutline.metrics import InputError
from cutline.topics.groups.charts import tick_labels
from cutline.topics.groups.gaps import gap_words
from cutline.topics.groups.view import audit
from tests.simulations.groups import ALIKE, RATIOS, UNLIKE, gaps, ratio_coverage
from tests.support import analyse, flags_of, read


@pytest.fixture(scope="module")
def frame():
    rng, rows = np.random.default_rng(0), 3000
    region, truth = rng.choice(["east", "north", "south"], rows), rng.random(rows) < 0.3
    signal = np.where(region == "east", 0.8, 2.2)
    return pl.DataFrame(
        {
            "actual": truth.astype(int),
            "score": (1 / (1 + np.exp(1 - rng.normal(signal * truth, 1)))).round(4),
            "region": region,
            "sex": pl.Series(rng.choice(["f", "m", ""], rows)).replace("", None),
            "age": rng.integers(18, 80, rows),
            "seen": np.datetime64("2026-01-01T00:00", "ms") + rng.integers(0, 10**10, rows),
            "part": rng.choice(["train", "validation", "test"], rows),
        }
    )


@pytest.fixture(scope="module")
def predictions(frame):
    return read(frame.write_csv(), split="")


def matrix_of(rows, threshold=0.5):
    return confusion_matrix(rows["actual"], rows["score"] >= threshold, labels=[0, 1]).tolist()


def shown(analysis):
    """The page's HTML with its slots, and its numbers where the slider rests."""
    panel = audit(analysis.steady)
    cursor = json.loads(encode(panel.cursor(analysis)))
    html = json.loads(panel.payload)["html"] + "".join(cursor["slots"].values())
    return html, {name: values[0] for name, values in cursor["columns"].items()}


def names_on(html):
    return [unescape(name) for name in re.findall('data-group="([^"]*)"', html)]


def test_the_page_shows_each_groups_numbers_and_the_ends_of_the_gap(frame, predictions):
    html, at_rest = shown(analyse(predictions, reference="north"))
    recalls = {}
    for place, name in enumerate(names_on(html)):
        own = frame.filter(region=name)
        (tn, fp), (fn, tp) = matrix_of(own)
        recalls[name] = tp / (tp + fn)
        wanted = {"tn": tn, "fp": fp, "missed": fn, "caught": tp, "recall": recalls[name], "fpr": fp / (fp + tn)}
        wanted |= {"precision": tp / (tp + fp), "flagged_share": (tp + fp) / len(own)}
        assert {key: at_rest[f"g{place}.{key}"] for key in wanted} == pytest.approx(wanted, abs=6e-4)
        fixed = (f"{len(own):,}", f"{own['actual'].mean():.3f}", f"{roc_auc_score(own['actual'], own['score']):.3f}")
        assert "".join(f"<td>{text}</td>" for text in fixed) in html
    assert (at_rest["recall.lowest"], at_rest["recall.highest"]) == ("east", max(recalls, key=recalls.get))
    assert at_rest["recall.gap"] == round(100 * np.ptp(list(recalls.values())), 1)
    assert (at_rest["recall.real"], at_rest["recall.chance"], at_rest["fpr.chance"]) == (1, 0, 1)
    assert at_rest["g0.recall.ratio"] == round(recalls["east"] / recalls["north"], 3)
    assert at_rest["recall.standard"] == round(recalls["north"], 3)


@pytest.mark.parametrize("columns", [("sex", ""), ("age", ""), ("region", "sex"), ("sex", "age"), ("seen", "")])
def test_a_groups_filter_selects_exactly_its_rows(predictions, columns):
    analysis = analyse(predictions, group=columns[0], crossed=columns[1], where=("region=east", "region=north"))
    html, groups = shown(analysis)[0], summary(analysis)["groups"]
    buttons = re.findall(r"data-group=\"([^\"]*)\"><th><button [^>]*data-set='([^']*)'", html)
    assert [name for name, _ in buttons] == list(groups)
    for name, changes in buttons:
        assert analyse(predictions, where=tuple(json.loads(changes)["where"])).point.matrix == groups[name]["matrix"]


def test_a_small_group_is_named_and_the_groups_used_are_counted():
    sizes = {"a": (60, 40), "b": (70, 30), "c": (80, 20), "tiny": (0, 23)} | {f"z{n}": (2, 1) for n in range(41)}
    text = "".join(f"1,.9,{name}\n" * tp + f"1,.1,{name}\n" * fn + f"0,.1,{name}\n" for name, (tp, fn) in sizes.items())
    analysis = analyse(read("actual,score,region\n" + text))
    gap = summary(analysis)["gaps"]["recall"]
    assert (gap["lowest"], gap["highest"], gap["groups_used"], gap["verdict"]) == ("tiny", "c", 4, "real")
    assert gap_words("recall", gap).startswith(
        "Recall runs from 0.000 in “tiny” to 0.800 in “c”, among the 4 of 45 groups with enough evidence; "
        "the groups differ by more than chance (p < 0.001)."
    )
    assert names_on(shown(analysis)[0])[:4] == ["a", "b", "c", "tiny"]
    assert names_on(shown(analyse(analysis.predictions, group_sort="recall@0.5"))[0])[:2] == ["tiny", "a"]
    assert len(names_on(shown(analyse(analysis.predictions, group_sort="recall@x", group_page=9))[0])) == 5


def test_counts_are_tested_as_rows_and_weights_as_what_they_are_worth(frame, predictions):
    counted = frame.group_by("actual", "region", score=pl.col("score").ge(0.5) * 0.9).len("n").write_csv()
    assert summary(analyse(read(counted, count="n")))["gaps"] == summary(analyse(predictions))["gaps"]
    weighted = summary(analyse(read(frame.write_csv(), weight="age", split="")))["gaps"]["recall"]
    assert (weighted["lowest"], weighted["verdict"]) == ("east", "real")
    assert weighted["p_value"] > summary(analyse(read(frame.write_csv(), split="")))["gaps"]["recall"]["p_value"]


def test_grouping_by_the_split_shows_every_part(frame):
    report = summary(analyse(read(frame.write_csv(), split="part"), group="part"))
    assert report["matrix"] == matrix_of(frame.filter(part="test"))
    wanted = {name: matrix_of(own) for (name,), own in frame.group_by("part")}
    assert {name: group["matrix"] for name, group in report["groups"].items()} == wanted


def test_each_groups_threshold_is_chosen_on_validation_and_counted_on_test(frame):
    analysis = analyse(read(frame.write_csv(), split="part"), goal="recall>=0.9", per_group=True)
    report, total = summary(analysis), np.zeros((2, 2))
    for (name,), own in frame.group_by("region"):
        positives = own.filter(part="validation", actual=1)["score"].sort(descending=True)
        threshold = positives[int(np.ceil(0.9 * len(positives))) - 1]
        assert report["groups"][name]["threshold"] == threshold
        assert report["groups"][name]["matrix"] == matrix_of(own.filter(part="test"), threshold)
        total += report["groups"][name]["matrix"]
    assert report["matrix"] == analysis.point.matrix == total.tolist()
    assert flags_of(analysis).sum() == total[:, 1].sum()
    one = np.array(matrix_of(frame.filter(part="test"), analysis.best.threshold))
    more = total - one
    assert (report["per_group"]["more_misses"], report["per_group"]["more_false_alarms"]) == (more[1, 0], more[0, 1])
    html = shown(analysis)[0]
    assert f"<th>False alarms</th><td>{one[0, 1]}</td><td>{total[0, 1]:.0f}</td>" in html
    assert "may be unlawful" in html


def test_a_group_without_positives_keeps_the_common_threshold():
    analysis = analyse(read("actual,score,region\n1,.3,a\n0,.2,a\n0,.4,b\n0,.6,b\n"), goal="f1", per_group=True)
    assert analysis.policy.by_group == {"a": Cut(0.3)}
    assert (analysis.point.matrix, list(summary(analysis)["per_group"]["unmet"])) == ([[2, 1], [0, 1]], ["b"])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"per_group": True}, "needs a goal"),
        ({"per_group": True, "goal": "f1", "group": "age"}, "bands"),
        ({"reference": "west"}, "no group"),
        ({"crossed": "region"}, "two different"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(predictions, settings, words):
    with pytest.raises(InputError, match=words):
        refuse_unusable_groups(analyse(predictions, **settings))


def test_the_page_counts_three_actions_in_each_group_at_its_own_threshold(frame, predictions):
    analysis = analyse(predictions, goal="f1", per_group=True, review_from=0.2)
    panel = audit(analysis.steady)
    found = panel.resting_columns(analysis)
    for place, name in enumerate(names_on(json.loads(panel.payload)["html"])):
        own, threshold = frame.filter(region=name), analysis.policy.by_group[name].flag_from
        assert found[f"g{place}.reviewed"] == own["score"].is_between(0.2, threshold, closed="left").sum() > 0
        assert found[f"g{place}.caught"] == len(own.filter(pl.col("score") >= 0.2, actual=1))
        assert found[f"g{place}.fp"] == len(own.filter(pl.col("score") >= threshold, actual=0))


def test_with_reviews_the_costs_of_groups_periods_and_models_agree_with_the_whole(frame):
    text = frame.with_columns(pl.col("seen").dt.date(), rival=pl.col("score") ** 2).write_csv()
    predictions = read(text, split="", scores=("score", "rival"), time="seen", amount="age")
    report = summary(analyse(predictions, review_from=0.3, cost_review=0.25, cost_fn=0, share_fn=1))
    missed, alarms = frame.filter(pl.col("score") < 0.3, actual=1), frame.filter(pl.col("score") >= 0.5, actual=0)
    cost = missed["age"].sum() + len(alarms) + 0.25 * frame["score"].is_between(0.3, 0.5, closed="left").sum()
    totals = [sum(each["scores"]["cost"] for each in report[key].values()) for key in ("groups", "periods")]
    assert [report["scores"]["cost"], report["models"]["score"]["scores"]["cost"], *totals] == pytest.approx([cost] * 4)


def test_many_classes_have_the_same_picker():
    rng = np.random.default_rng(0)
    truth, site = rng.integers(0, 4, 900), rng.choice(["x", "y"], 900)
    predicted = np.where(rng.random(900) < np.where(site == "y", 0.5, 0.1), rng.integers(0, 4, 900), truth)
    analysis = analyse(read(pl.DataFrame({"actual": truth, "predicted": predicted, "clinic": site}).write_csv()))
    (html, at_rest), own = shown(analysis), site == "y"
    assert (names_on(html), at_rest["accuracy.lowest"], at_rest["accuracy.real"]) == (["x", "y"], "y", 1)
    assert at_rest["g1.accuracy"] == round(np.mean(truth[own] == predicted[own]), 3)
    assert f"<td>{f1_score(truth[own], predicted[own], average='macro'):.3f}</td>" in html


def test_reports_on_many_classes_and_groups_grow_with_the_rows():
    rng = np.random.default_rng(0)
    truth, predicted = rng.integers(0, 300, (2, 6000))
    frame = pl.DataFrame({"actual": truth, "predicted": predicted, "region": np.arange(6000) % 1000})
    analysis = analyse(read(frame.write_csv(), groups=("region",)))
    text = json_report(analysis)
    assert len(text) < 4_000_000
    assert json.loads(text)["groups"]["7"]["cells"] == sorted(
        [*pair, 1] for pair in np.c_[truth, predicted][7::1000].tolist()
    )
    assert b"The smallest 500 groups are not listed" in html_report(analysis)


def test_long_names_stay_apart_on_a_chart():
    names = ["North America East", "North America West", *(f"{'a' * 40}{mark}{'z' * 40}" for mark in "12")]
    labels = tick_labels(names)
    assert (labels[:2], len(set(labels))) == (names[:2], 4)


@pytest.mark.parametrize("name", ALIKE)
def test_like_groups_are_seldom_called_different(name):
    assert gaps(*ALIKE[name], 2000).is_real.mean() <= 0.05


@pytest.mark.parametrize("name", UNLIKE)
def test_unlike_groups_are_mostly_called_different(name):
    assert gaps(*UNLIKE[name], 500).is_real.mean() >= 0.75


def test_a_threshold_for_each_group_leaves_the_goal_s_best_for_any_other(frame):
    analysis = analyse(read(frame.write_csv()), goal="recall>=0.8")
    html = unescape("".join(section.html for section in audit(analysis).sections))
    assert (
        json.loads(re.search(r"data-set='(.*?)'>A threshold for each", html)[1])["threshold"] == analysis.best.threshold
    )


def test_no_filter_moves_a_group_s_threshold_or_takes_a_group_from_the_rule(predictions):
    start = analyse(predictions, goal="recall>=0.8", per_group=True)
    typed = analyse(predictions, goal="recall>=0.8", per_group=True, where=("region=east",))
    clicked = replace(start, settings=switched(start, {"where": ["age>=50"]}))
    assert len(start.policy.group_cuts) > 1
    assert start.policy == typed.policy == clicked.policy
    assert replace(clicked, settings=switched(clicked, {"held": None})).policy != start.policy


def test_with_a_reference_the_headlines_compare_against_it_and_ratios_have_intervals():
    cells = {"black": (532, 1369), "white": (461, 505), "hispanic": (129, 103), "tiny": (1, 9)}  # misses and catches
    rows = [f"1,.1,{name},{fn}\n1,.9,{name},{tp}\n0,.1,{name},50\n" for name, (fn, tp) in cells.items()]
    predictions = read("actual,score,race,n\n" + "".join(rows), count="n")
    analysis = analyse(predictions, group="race", reference="white", group_metric=("fnr",))
    report = summary(analysis)
    assert [report["gaps"]["fnr"][end] for end in ("lowest", "highest")] == ["black", "hispanic"]
    assert gap_words("fnr", report["reference_gaps"]["fnr"]).startswith(
        "False negative rate is 0.280 in “black” against 0.477 in “white”, a ratio of 0.586 (0.532 to 0.647)"
    )
    peer = relative_risk(532, 1901, 461, 966).confidence_interval()
    assert report["groups"]["black"]["ratio_intervals"]["fnr"] == pytest.approx(tuple(peer), abs=0.001)
    assert report["groups"]["white"]["ratio_intervals"] == {"fnr": None}
    at_rest = shown(analysis)[1]
    assert (at_rest["fnr.lowest"], at_rest["fnr.highest"], at_rest["fnr.gap"]) == ("black", "white", 19.7)
    assert "recall.gap" not in at_rest
    assert "fnr" in summary(analyse(predictions, group="race"))["gaps"]


def test_against_a_reference_like_groups_are_seldom_called_different_and_ratios_cover():
    assert all(gaps(*ALIKE[name], 2000, reference=1).is_real.mean() <= 0.05 for name in list(ALIKE)[:4])
    assert gaps(*UNLIKE["2 groups of 200, at 0.6 and 0.75"], 500, reference=1).is_real.mean() >= 0.75
    assert min(ratio_coverage(*population, 2000) for population in RATIOS.values()) >= 0.93


def test_a_heading_sorts_the_groups_of_every_page():
    text = "".join(f"1,.1,g{n:02}\n" * n + f"1,.9,g{n:02}\n0,.1,g{n:02}\n" * (50 - n) for n in range(45))
    analysis = analyse(read("actual,score,region\n" + text))
    for wanted in (["g44", "g43"], ["g00", "g01"]):
        (changes,) = re.findall("data-set='([^']*)'>Misses", shown(analysis)[0])
        analysis = replace(analysis, settings=analysis.settings.updated(json.loads(changes)))
        assert names_on(shown(analysis)[0])[:2] == wanted
