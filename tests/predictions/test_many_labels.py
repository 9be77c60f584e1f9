"""Each layout of many labels gives the same truth and the same outputs."""

import io
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest

NAMES = ["severe_toxic", "threat", "toxic"]
rng = np.random.default_rng(3)
Y = (rng.random((60, 3)) < 0.35).astype(int)
P = np.clip(0.35 * Y + 0.6 * rng.random((60, 3)), 0, 1).round(3)
HAT = (P >= 0.5).astype(int)
ID = {"id": np.arange(100, 160)}


def each(pattern, values):
    return {pattern.format(name): values[:, at] for at, name in enumerate(NAMES)}


def sets(values, order=1):
    return [[name for name, has in zip(NAMES, row, strict=True) if has][::order] for row in values]


def joined(values, separator, order=1):
    return [separator.join(names) for names in sets(values, order)]


def csv(*parts, **columns):
    return pd.DataFrame({name: cells for part in (*parts, columns) for name, cells in part.items()}).to_csv(index=False)


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(file := io.BytesIO())
    return file.getvalue()


SCORED = {
    "columns": [csv(each("true_{}", Y), each("prob_{}", P), each("pred_{}", HAT))],
    "bare truths": [csv(ID, each("{}_score", P), each("{}", Y == 1), female=Y[::-1, 0])],
    "bare scores": [csv(each("gt_{}", Y), each("{}", P))],
    "two files": [csv(ID, each("{}", Y)), csv({"id": ID["id"][::-1]}, each("{}", P[::-1]))],
    "sets and columns": [csv(ID, each("p_{}", P), tags=joined(Y, "|"))],
    "lists and a vector": [csv(labels=sets(Y), probs=P.tolist())],
    "indicator vectors": [parquet(y_true=Y.tolist(), y_prob=P.tolist())],
    "a pipeline": [
        "\n".join(
            json.dumps(
                {"gold": gold, "output": [{"label": n, "score": p} for p, n in sorted(zip(row, NAMES, strict=True))]}
            )
            for gold, row in zip(sets(Y), P.tolist(), strict=True)
        )
    ],
}
PREDICTED = {
    "sets": [csv(ID, actual=joined(Y, ","), predicted=joined(HAT, ", ", -1))],
    "spaces": [csv(ID, true_tags=joined(Y, " "), pred_tags=joined(HAT, " ", -1))],
    "bits": [csv(actual=[" ".join(map(str, row)) for row in Y], predicted=[" ".join(map(str, row)) for row in HAT])],
    "lists": [parquet(y_true=sets(Y), y_pred=sets(HAT, -1))],
    "vectors": [csv(y_true=list(map(str, Y)), y_pred=HAT.tolist())],
    "columns": [csv(each("is_{}", Y), each("predicted_{}", HAT))],
}


@pytest.mark.parametrize("name", SCORED)
def test_a_score_for_each_label(name, read):
    first = read(*SCORED[name])
    for predictions in (first, read(*SCORED[name], **vars(first.choices))):
        labels = predictions.labels.values()
        assert list(predictions.labels) in (NAMES, ["0", "1", "2"])
        assert np.array_equal([label.truth for label in labels], Y.T)
        assert np.array_equal([model.score.values for label in labels for model in label.models], P.T)


@pytest.mark.parametrize("name", PREDICTED)
def test_a_prediction_for_each_label(name, read):
    first = read(*PREDICTED[name])
    for predictions in (first, read(*PREDICTED[name], **vars(first.choices))):
        labels = predictions.labels.values()
        assert np.array_equal([label.truth for label in labels], Y.T)
        assert np.array_equal([model.predicted for label in labels for model in label.models], HAT.T)


@pytest.mark.parametrize(
    ("layout", "truth"), [("columns", "true_toxic"), ("bare truths", "toxic"), ("two files", "toxic")]
)
def test_naming_one_truth_pairs_it_with_its_score(layout, truth, read):
    predictions = read(*SCORED[layout], truth=truth)
    (model,) = predictions.models
    assert (predictions.labels, model.score.values.tolist()) == ({}, P[:, 2].tolist())


def test_only_the_label_that_lacks_a_truth_or_a_score_leaves_the_row_out(read):
    predictions = read("a,b,p_a,p_b\n1,0,.9,.1\n-1,1,.2,.8\n0,1,.3,\n1,1,.1,.7\n,,.5,.5\n1,,,.5\n")
    scores = [np.nan_to_num(label.models[0].score.values, nan=-1).tolist() for label in predictions.labels.values()]
    assert (predictions.dropped, scores) == (2, [[0.9, -1, 0.3, 0.1], [0.1, 0.8, -1, 0.7]])


@pytest.mark.parametrize(
    "text",
    [
        'y_true,y_prob\n"[0, 0, 1]","[0.1, 0.2, 0.7]"\n"[1, 0, 0]","[0.6, 0.3, 0.1]"\n"[0, 1, 0]","[0.1, 0.8, 0.1]"\n',
        "y_true,y_pred\n[0. 0. 1.],[0. 0. 1.]\n[1. 0. 0.],[1. 0. 0.]\n[0. 1. 0.],[1. 0. 0.]\n",
        "y_true,y_pred\n[0 0 1],2\n[1 0 0],0\n[0 1 0],0\n",
        "true_0,true_1,true_2,predicted\n0,0,1,2\n1,0,0,0\n0,1,0,0\n",
        "y_0,y_1,y_2,p_0,p_1,p_2\n0,0,1,.1,.2,.7\n1,0,0,.6,.3,.1\n0,1,0,.1,.8,.1\n",
    ],
)
def test_one_hot_truth_is_one_class_for_each_case(text, read):
    predictions = read(text)
    assert (predictions.labels, predictions.classes, predictions.truth.tolist()) == ({}, ("0", "1", "2"), [2, 0, 1])


@pytest.mark.parametrize(
    "classes", [["Portland, ME", "Portland, OR", "Salem, OR", "elsewhere"], ["very good", "good", "bad", "very bad"]]
)
def test_a_separator_within_a_class_s_name_makes_no_set(classes, read):
    assert len(read(csv(actual=classes * 2, predicted=classes[::-1] * 2)).classes) == 4


def test_a_row_of_empty_sets_is_a_case_and_a_blank_line_is_not(read):
    predictions = read('actual,predicted\n"a,b",a\n,\n\nb,nan\na,"b,a"\n,\n')
    assert predictions.labels["a"].truth.tolist() == [1, 0, 0, 1, 0]
    assert (list(predictions.labels), predictions.table["actual"].null_count()) == (["a", "b"], 2)


def test_predicted_sets_beside_one_true_label(read):
    labels = read('actual,predicted\na,"a,b"\nb,b\nc,"c,a"\n').labels
    assert labels["a"].models[0].predicted.tolist() == [1, 0, 1]


def test_a_sorted_file_shows_its_many_labels_only_further_down(read):
    sets = read("actual,predicted\n" + "a,a\n" * 1200 + 'b,b\n"a,b","b,a"\n').labels
    assert sets["b"].truth[-3:].tolist() == sets["b"].models[0].predicted[-3:].tolist() == [0, 1, 1]
    assert list(read("a,b,p_a,p_b\n" + "0,0,.1,.2\n" * 1200 + "1,1,.9,.8\n").labels) == ["a", "b"]


def test_unnamed_scores_in_another_order_than_the_labels_are_refused(read, refusal):
    def file(order):
        return csv(labels=list(map(json.dumps, sets(Y))), scores=list(map(json.dumps, P[:, order].tolist())))

    assert read(file([0, 1, 2])).labels["toxic"].models[0].score.values.tolist() == P[:, 2].tolist()
    assert 'while "toxic", "threat" and "severe_toxic" would' in str(refusal(file([2, 1, 0])))
