import json
import math

import pytest

from cutline.predictions.errors import AmbiguousError
from cutline.predictions.read import from_counts

NO_YES = [("0", 0.25), ("1", 0.75), ("0", 0.625)]


def json_lines(records):
    return "\n".join(map(json.dumps, records))


def rows(header, row):
    """The three cases of NO_YES, laid out as some tool would."""
    values = [{"y": y, "p": p, "q": 1 - p, "hat": int(p > 0.5), "most": max(p, 1 - p)} for y, p in NO_YES]
    return header + "\n" + "".join(row.format(**each) + "\n" for each in values)


LAYOUTS = {
    "scikit-learn": rows("y_test,y_pred,y_proba", "{y},{hat},{p}"),
    "numbered by pandas": rows("0,1,truth", "{q},{p},{y}"),
    "H2O": rows("predict,p1,p0,response", "{hat},{p},{q},{y}"),
    "tidymodels": rows(".pred_class,.pred_1,.pred_0,churn", "{hat},{p},{q},{y}"),
    "Spark": rows("label,rawPrediction,probability,prediction", '{y}.0,"[-3,3]","[{q},{p}]",{hat}.0'),
    "NumPy vector": rows("target,proba", "{y},[{q} {p}]"),
    "SageMaker": rows("y,probability,probabilities,labels", "{y},{most},\"[{p}, {q}]\",\"['1', '0']\""),
    "a feature named like a score": rows("y,credit_score,probability", "{y},700,{p}"),
    "a feature named like the truth": rows("obs,gold_member,truth,score", "{p}1,{hat},{y},{p}"),
    "a version in the name": rows("y,score_v0", "{y},{p}"),
    "a no in the name": rows("y,no_show_risk", "{y},{p}"),
    "for and against": rows("is_fraud,p_not_fraud,p_fraud", "{y},{q},{p}"),
    "BigQuery ML": json_lines(
        {"predicted_left_probs": [{"label": 1, "prob": p}, {"label": 0, "prob": 1 - p}], "left": y} for y, p in NO_YES
    ),
    "Hugging Face, every class": json_lines(
        {"gold": y, "output": [{"label": f"LABEL_{at}", "score": s} for s, at in sorted([(p, 1), (1 - p, 0)])]}
        for y, p in NO_YES
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_tools_layout_gives_the_same_cases(name, read, cases):
    predictions = read(LAYOUTS[name])
    assert (cases(predictions), len(predictions.models)) == (NO_YES, 1)
    again = read(LAYOUTS[name], **vars(predictions.choices))
    assert (cases(again), again.choices) == (NO_YES, predictions.choices)


def test_the_score_column_follows_the_positive_class(read, cases):
    text = "actual,p_on_time,p_late\nlate,0.1,0.9\non time,0.8,0.2\n"
    assert cases(read(text, positive="LATE")) == [("late", 0.9), ("on time", 0.2)]
    assert cases(read(text, positive=" On Time")) == [("late", 0.1), ("on time", 0.8)]


def test_classes_that_differ_only_in_signs_keep_their_own_columns(read):
    predictions = read("class,>5,<=5\n<=5,0.1,0.9\n>5,0.8,0.2\n<=5,0.3,0.7\n")
    assert {predictions.classes[at]: each.column for at, each in predictions.models[0].class_scores.items()} == {
        ">5": ">5",
        "<=5": "<=5",
    }


def test_a_class_that_first_appears_late_or_never_keeps_its_column(read):
    predictions = read("truth,ant,bee,cow\n" + "ant,0.8,0.1,0.1\n" * 1500 + "bee,0.1,0.2,0.7\n")
    assert [each.column for each in predictions.models[0].class_scores.values()] == ["ant", "bee", "cow"]
    assert (predictions.classes, predictions.positive) == (("ant", "bee", "cow"), None)


def test_a_file_sorted_by_its_truth_keeps_its_predicted_labels(read):
    text = "y,pred\n" + "".join(f"{y},{y if at % 9 else (y + 1) % 4}\n" for y in range(4) for at in range(1100))
    assert read(text).models[0].predicted[[0, 1, -1]].tolist() == [1, 0, 3]
    assert read("y,pred\n" + "0,0\n" * 1100 + "1,1\n2,2\n").models[0].predicted[-1] == 2


def test_sorted_scores_that_begin_with_whole_numbers_are_scores(read):
    predictions = read("y,prediction\n" + "0,0\n" * 1500 + "".join(f"1,0.{at}\n" for at in range(10, 99)))
    assert predictions.models[0].score.values[-1] == 0.98


def test_logits_become_probabilities(read):
    predictions = read('label,logits\n0,"[2,-1,0]"\n1,"[0,3,-1]"\n2,"[-1,0,1]"\n')
    first = math.exp(2) / (math.exp(2) + math.exp(-1) + 1)
    assert predictions.models[0].class_scores[0].values[0] == pytest.approx(first)
    assert "softmax" in predictions.notes[0]


def test_a_vector_is_matched_to_text_classes_by_the_predicted_labels(read, refusal):
    with_labels = 'actual,probs,pred\nant,"[0.1,0.9]",ant\nbee,"[0.8,0.2]",bee\nbee,"[0.7,0.3]",bee\n'
    assert read(with_labels).models[0].class_scores[0].element == 1
    assert "sorted order does not fit" in str(refusal(with_labels, predicted=""))


@pytest.mark.parametrize(
    "text",
    [
        "y,prediction_label,prediction_score\n0,0,0.9\n1,1,0.8\n0,1,0.6\n0,0,0.7\n",
        "y,prediction_label,prediction_score\n0,0,90\n1,1,80\n0,1,60\n0,0,70\n",
        "inst#,actual,predicted,error,prediction\n1,2:no,2:no,,0.9\n2,1:yes,1:yes,,0.8\n3,2:no,1:yes,+,0.6\n4,2:no,2:no,,0.7",
        "gold,label,score\n0,LABEL_0,0.9\n1,LABEL_1,0.8\n0,LABEL_1,0.6\n0,LABEL_0,0.7\n",
    ],
    ids=["PyCaret", "percent", "Weka", "Hugging Face"],
)
def test_confidence_in_the_predicted_label_is_recognised(text, read):
    (model,) = read(text).models
    assert (model.score, model.confidence.values.tolist()) == (None, [0.9, 0.8, 0.6, 0.7])
    assert model.predicted.tolist() == [0, 1, 1, 0]


def test_confidence_without_its_label_is_left_out(read):
    predictions = read("y,pred,confidence\n0,0,0.9\n1,1,0.8\n1,,0.6\n0,0,0.7\n")
    assert [(entry.reason, entry.first_lines) for entry in predictions.left_out] == [
        ("the predicted label is missing", (4,))
    ]


@pytest.mark.parametrize(
    ("labels", "said"),
    [("0011", "imply a threshold of 0.5."), ("0111", "imply a threshold of 0.3."), ("0101", "match no threshold")],
)
def test_the_threshold_that_the_files_labels_imply(labels, said, read):
    text = "y,pred,score\n" + "".join(map("{},{},{}\n".format, "0101", labels, [0.21, 0.34, 0.62, 0.9]))
    assert said in read(text).notes[-1]


@pytest.mark.parametrize(
    ("text", "positive", "why"),
    [
        ("y,p_no\nno,0.9\nyes,0.1\n", "no", "names it"),
        ("y,score\nno,0.9\nyes,0.1\n", "yes", "conventional"),
        ("y,score\nant,0.9\nbee,0.1\n", "ant", "higher scores"),
        ("y,score\nant,0.1\nbee,0.9\n", "bee", "higher scores"),
        ("y,score\n1,0.1\n2,0.9\n", "2", "higher scores"),
        ("y,pred\nant,ant\nbee,ant\nbee,bee\n", "ant", "rarer"),
        ("y,p_spam\nham,0.1\nham,0.3\n", "spam", "names it"),
    ],
)
def test_the_positive_class(text, positive, why, read):
    predictions = read(text)
    assert predictions.classes[predictions.positive] == predictions.choices.positive == positive
    assert why in predictions.positive_reason


def test_one_score_among_three_classes_is_one_against_the_rest(read, cases):
    expected = [("not bee", 0.1), ("bee", 0.9), ("not bee", 0.3)]
    assert cases(read("y,score\nant,0.1\nbee,0.9\ncow,0.3\n", positive="bee")) == expected
    assert cases(read("y,p_bee\nant,0.1\nbee,0.9\ncow,0.3\n")) == expected


@pytest.mark.parametrize(
    ("text", "field", "candidates"),
    [
        ("pred,p0,p1\n0,0.8,0.2\n1,0.1,0.9\n", "truth", ("pred", "p0", "p1")),
        ("label,score\nLABEL_1,0.99\nLABEL_0,0.97\n", "truth", ("label", "score")),
        ("sick,smoker,score\n1,0,0.9\n0,0,0.2\n0,1,0.3\n", "truth", ("sick", "smoker")),
        ("gold_member,target,score\n1,0,0.9\n0,0,0.2\n0,1,0.3\n", "truth", ("target", "gold_member")),
        ("y,left,right\n1,0.9,0.4\n0,0.2,0.3\n", "scores", ("left", "right")),
        ("y,p_cat,p_dog\n1,0.9,0.1\n0,0.2,0.8\n", "scores", ("p_cat", "p_dog")),
        ("y,score\nant,0.1\nbee,0.9\ncow,0.3\n", "positive", ("ant", "bee", "cow")),
        ("y,pred\nant,ant\nbee,ant\n", "positive", ("ant", "bee")),
        ("y,pred,score\n1,1,0.9\n0,0,0.7\n", "is_confidence", ("confidence", "score")),
    ],
)
def test_two_equal_readings_are_a_question(text, field, candidates, refusal):
    error = refusal(text)
    assert isinstance(error, AmbiguousError)
    assert (error.field, error.candidates[: len(candidates)]) == (field, candidates)


def test_a_weight_is_applied_or_passed_over_with_a_note(read):
    applied, passed = (read(f"y,score,{name}\n1,0.9,80\n0,0.2,70\n") for name in ("sample_weight", "weight"))
    assert (applied.weights.tolist(), passed.weights) == ([80, 70], None)
    assert ("weighted by" in applied.notes[0], "was not used as a weight" in passed.notes[0]) == (True, True)


def test_a_count_is_guessed_only_for_a_tally(read):
    assert read("y,score,n\n1,0.9,7\n0,0.9,3\n").counts.tolist() == [7, 3]
    repeated = read("y,score,n\n1,0.9,7\n1,0.9,3\n0,0.1,3\n")
    assert (repeated.counts, "was not used as a count" in repeated.notes[0]) == (None, True)


def test_groups(read):
    text = "y,score,region,age\n" + "".join(f"{at % 2},0.5,{['r10', 'r9', ''][at % 3]},{at}\n" for at in range(1, 41))
    assert {name: group.names for name, group in read(text).groups.items()} == {"region": ("r9", "r10", "(missing)")}
    bands = read(text, groups=("age",)).groups["age"]
    assert bands.names == ("1 to 10", "11 to 20", "21 to 30", "31 to 40")
    assert bands.codes.tolist() == sorted([0, 1, 2, 3] * 10)


def test_typed_counts():
    typed = from_counts(5, 6, 7, 8, negative="ok", positive="bad")
    cells = zip(typed.truth, typed.models[0].predicted, typed.counts, strict=True)
    found = {(typed.classes[truth], typed.classes[said]): count for truth, said, count in cells}
    assert found == {("ok", "ok"): 5, ("ok", "bad"): 6, ("bad", "ok"): 7, ("bad", "bad"): 8}
    assert typed.classes[typed.positive] == "bad"


def test_a_minus_sign_is_part_of_the_class(read, cases):
    assert cases(read("y,p-1,p1\n-1,0.8,0.2\n1,0.3,0.7\n")) == [("-1", 0.2), ("1", 0.7)]


def test_a_feature_that_did_not_decide_the_labels_is_no_score(read):
    (model,) = read("y,credit_score,pred\n1,700,1\n0,650,0\n0,720,0\n1,600,1\n").models
    assert (model.score, model.predicted.tolist()) == (None, [1, 0, 0, 1])


@pytest.mark.parametrize(("stem", "row"), [("p_", "0.5,0.3,0.19,0.01"), ("logit_", "2,-1,0.5,3")])
def test_a_class_that_is_never_the_truth_keeps_its_score(stem, row, read):
    text = "y," + ",".join(f"{stem}{at}" for at in range(4)) + "".join(f"\n{y},{row}" for y in range(3))
    assert list(read(text).models[0].class_scores) == [0, 1, 2, 3]


@pytest.mark.parametrize("labels", ["abab", "abcc"])
def test_a_pipeline_s_own_label_is_not_taken_for_the_truth(read, refusal, labels):
    text = "label,score\n" + "".join(
        f"{label},{score}\n" for label, score in zip(labels, (0.99, 0.98, 0.6, 0.7), strict=True)
    )
    error = refusal(text)
    assert (error.field, "looks like a model's predicted label" in str(error)) == ("truth", True)
    assert read(text, truth="label", positive="a").rows == 4
    assert read(text.replace("0.6", "0.1"), positive="a").rows == 4


def test_a_tally_under_any_name_is_asked_about(read, refusal):
    text = "y,score,customers\n0,0.1,900\n1,0.1,10\n0,0.8,20\n1,0.8,70\n"
    error = refusal(text)
    assert (error.field, error.candidates) == ("count", ("customers", ""))
    assert (read(text, count="customers").counts.sum(), read(text, count="").counts) == (1000, None)
    assert read("y,score,age\n0,0.1,30\n1,0.2,41\n0,0.7,25\n1,0.8,70\n").counts is None


def test_a_placeholder_among_probabilities_is_a_missing_score(read):
    scored = "y,score\n" + "".join(f"{row % 2},{row / 20}\n" for row in range(20))
    assert [read(f"{scored}0,{odd}\n").dropped for odd in (-1, 999, -0.3, 2)] == [1, 1, 0, 0]
    assert read("y,score\n0,-1\n1,1\n0,0\n").dropped == 0


@pytest.mark.parametrize("name", ["amount_eur", "Amount (USD)", "txn_amount_gbp"])
def test_an_amount_may_name_its_currency(name, read):
    assert read(f"actual,score,{name}\n1,.9,10.5\n0,.2,3\n").amounts.tolist() == [10.5, 3]
