import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk

from cutline import evaluate
from cutline.analysis.model_names import short_names
from cutline.analysis.switching import switched
from cutline.components.reports.summary import summary
from cutline.metrics import InputError
from cutline.topics.models.pair import marked_in_use
from tests.simulations.ranking import PLAIN, UNEVEN, called_behind, called_better
from tests.support import analyse, read

NOISES = {"score_a": 1.2, "score_b": 1.0, "score_c": 0.3, "score_d": 0.32}


@pytest.fixture(scope="module")
def rows():
    random = np.random.default_rng(3)
    truth = random.random(1500) < 0.3
    signal = random.normal(1.8 * truth)
    scores = {name: 1 / (1 + np.exp(1 - random.normal(signal, noise))) for name, noise in NOISES.items()}
    return pd.DataFrame({"actual": truth.astype(int), **scores}).round(4)


def verdicts(report):
    return {place["model"]: place["verdict"] for place in report["ranking"]}


def test_the_best_is_named_wherever_it_stands_and_is_in_the_pair(rows):
    report = evaluate(rows).to_dict()
    areas = {name: sk.roc_auc_score(rows.actual, rows[name]) for name in NOISES}
    best, second, *_ = order = sorted(areas, key=areas.get, reverse=True)
    assert [(place["model"], place["value"]) for place in report["ranking"]] == [
        (name, pytest.approx(areas[name])) for name in order
    ]
    assert list(verdicts(report).values()) == ["best", "close", "behind", "behind"]
    assert report["ranked_by"]["words"].endswith(f"{second} is not shown to be worse.")
    assert report["comparison"]["models"] == [best, second]
    assert evaluate(rows, in_use="score_b").to_dict()["comparison"]["models"] == [best, "score_b"]


@pytest.mark.parametrize(("key", "reference"), [("kappa", sk.cohen_kappa_score), ("mcc", sk.matthews_corrcoef)])
def test_a_metric_of_the_matrix_is_scikit_learn_s_for_two_classes_and_many(rows, key, reference):
    found = {place["model"]: place["value"] for place in evaluate(rows, rank_by=key).to_dict()["ranking"]}
    assert found == pytest.approx({name: reference(rows.actual, rows[name] >= 0.5) for name in NOISES})
    classes = pd.DataFrame({f"pred_{name[-1]}": np.digitize(rows[name], [0.3, 0.6]) for name in NOISES})
    classes["actual"] = classes.pop("pred_c")
    report = evaluate(classes, rank_by=key).to_dict()
    assert verdicts(report)["pred_d"] == "best"
    assert verdicts(report)["pred_a"] == "behind"
    for place in report["ranking"]:
        assert place["value"] == pytest.approx(reference(classes.actual, classes[place["model"]]))
        assert place["interval"][0] < place["value"] < place["interval"][1]


def test_a_goal_gives_the_metric_and_each_model_its_threshold(rows):
    report = evaluate(rows, goal="recall>=0.9").to_dict()
    assert report["ranked_by"]["metric"] == "fpr"
    for place in report["ranking"]:
        fpr, recall, _ = sk.roc_curve(rows.actual, rows[place["model"]], drop_intermediate=False)
        assert place["value"] == pytest.approx(fpr[recall >= 0.9].min())
    costs = evaluate(rows, goal="cost", cost_fn=5, cost_review=0.5).to_dict()
    assert [place["value"] for place in costs["ranking"]] == sorted(
        model["scores"]["cost"] for model in costs["models"].values()
    )


def test_two_models_have_one_verdict_in_the_ranking_and_in_the_pair(rows):
    report = evaluate(rows[["actual", "score_a", "score_b"]]).to_dict()
    assert report["ranking"][1]["p_value"] == report["comparison"]["p_value"]


def test_the_model_that_shrinks_the_shared_rows_is_named_and_can_be_left_out(rows):
    analysis = analyse(read(rows.assign(score_b=rows.score_b[:400]).to_csv(index=False)), model="score_b")
    assert summary(analysis)["ranked_by"]["notes"][-1] == "Without score_b there would be 1,100 more."
    without = summary(type(analysis)(analysis.dataset, switched(analysis, analysis.without_model("score_b"))))
    assert (without["comparison"]["rows"], set(verdicts(without))) == (1500, set(NOISES) - {"score_b"})


def test_models_on_different_rows_get_an_unpaired_test(rows):
    apart = rows[["actual"]].assign(score_a=rows.score_a[:750], score_c=rows.score_c[750:])
    report = evaluate(apart).to_dict()
    assert verdicts(report) == {"score_c": "best", "score_a": "behind"}
    assert (report["comparison"]["rows"], report["comparison"]["p_value"] < 0.01) == (0, True)


def test_ties_do_not_hide_a_win_on_both_counts(rows):
    forest = rows[["actual", "score_a"]].assign(score_forest=(0.6 * rows.actual + 0.5 * rows.score_c).round(0))
    lead = evaluate(forest, score=["score_a", "score_forest"], match="recall").to_dict()["comparison"]["lead"]
    assert lead["caught"] < -20 < 0 < lead["false_alarms"]
    assert (lead["verdict"], lead["ahead"]) == ("better", "score_forest")


@pytest.mark.parametrize(
    ("options", "words"), [({"rank_by": "prevalence"}, "cannot be ranked"), ({"in_use": "score_z"}, "no model")]
)
def test_an_unknown_metric_or_model_is_refused(rows, options, words):
    with pytest.raises(InputError, match=words):
        evaluate(rows, **options).to_dict()


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["score (churn_v1_final.csv)", "score (churn_v2_final.csv)"], ["v1", "v2"]),
        (["p (run-1.9.csv)", "p (run-1.10.csv)"], ["1.9", "1.10"]),
        (["score (preds.csv)", "score (preds_new.csv)"], ["preds", "preds_new"]),
        (["score_old", "score_new"], []),
        (["p (a_v1.csv)", "p (a_v2.csv)", "v1"], []),
    ],
)
def test_models_are_named_by_what_differs_in_their_files_names(names, short):
    assert list(short_names(tuple(names)).values()) == short


@pytest.mark.parametrize(("design", "models", "power"), [(PLAIN, 2, 1), (UNEVEN, 8, 0.4)])
def test_equal_models_are_seldom_called_behind_and_a_worse_one_often(design, models, power):
    measures = ["ROC AUC", "at 90% recall"]
    assert max(called_behind(design, [0.6] * models, 120 // models, measures).values()) <= 0.1
    assert called_behind(design, [0.6, 2], 10, measures)["ROC AUC"] >= power


def test_equal_models_on_clustered_rows_are_seldom_called_better():
    assert called_better(UNEVEN, [0.6, 0.6], 40) <= 0.1 < 0.5 < called_better(UNEVEN, [2, 0.6], 10)


def test_the_verdict_says_how_the_model_in_use_stands(rows):
    best, close, *_ = verdicts(evaluate(rows).to_dict())
    for in_use, words in [
        ("score_b", "and beats score_b (in use) by more than chance."),
        (close, f"{close} (in use) is not shown to be worse."),
        (best, f"{best} (in use) is best"),
    ]:
        assert words in evaluate(rows, in_use=in_use).to_dict()["ranked_by"]["words"]
    alone = evaluate(rows.drop(columns=close), in_use="score_b").to_dict()["ranked_by"]["words"]
    assert alone.endswith("beats score_b (in use) and every other model by more than chance.")


def test_marking_a_model_in_use_puts_one_of_the_pair_on_the_slider(rows):
    best, *_ = verdicts(evaluate(rows).to_dict())
    for before, after in [("score_a", "score_b"), (best, best)]:
        analysis = analyse(read(rows.to_csv(index=False)), model=before)
        settings = switched(analysis, marked_in_use(analysis, "score_b"))
        assert (settings.model, settings.rival) == (after, "score_b")
