import math

import pytest


def by_model(predictions):
    return {
        model.name: [None if math.isnan(value) else value for value in model.score.values]
        for model in predictions.models
    }


@pytest.mark.parametrize("names", ["score_forest,score_logistic", "model_a,model_b", "score_1,score_2"])
def test_score_columns_are_models_and_a_row_needs_only_one(names, read):
    predictions = read(f"y,{names}\n1,0.9,0.8\n0,0.2,\n1,,\n0,0.3,0.1\n")
    assert by_model(predictions) == dict(zip(names.split(","), [[0.9, 0.2, 0.3], [0.8, None, 0.1]], strict=True))
    assert predictions.dropped == 1


def test_files_are_joined_on_exact_ids(read, cases):
    truth = "id,y\n007,1\n7,0\n9007199254740993,1\n9007199254740992,0\n5,1\n"
    scores = "id,score\n9007199254740992,0.1\n7,0.2\n007,0.9\n9007199254740993,0.8\n6,0.1\n6,0.2\n8,0.3\n"
    predictions = read(truth, scores)
    assert cases(predictions) == [("1", 0.9), ("0", 0.2), ("1", 0.8), ("0", 0.1)]
    assert {entry.reason: entry.first_lines for entry in predictions.left_out} == {
        "the id is in a.csv but has no prediction": (6,),
        "the id is repeated in b.csv": (6, 7),
        "the id is in b.csv but has no truth": (8,),
    }
    assert cases(read(scores, truth)) == cases(predictions)


def test_a_file_for_each_model(read):
    files = "id,y,score\n1,1,0.9\n2,0,0.2\n", "id,y,score\n3,1,0.6\n2,0,0.3\n1,1,0.7\n"
    expected = {"score (a.csv)": [0.9, 0.2, None], "score (b.csv)": [0.7, 0.3, 0.6]}
    assert by_model(read(*files)) == by_model(read(*files, scores=("score",))) == expected
    assert read(*files).truth.tolist() == [1, 0, 1]


def test_a_submission_that_has_the_truths_name(read, refusal):
    files = "id,label\n1,1\n2,0\n3,1\n", "id,label\n2,1\n1,1\n3,0\n"
    assert refusal(*files).candidates == ("label (a.csv)", "label (b.csv)", "id")
    assert read(*files, truth="label (a.csv)").models[0].predicted.tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        ("id,y,score\n1,0,0.7\n2,0,0.3\n", 'has the truth "1" in one file and "0" in another'),
        ("id,score\n8,0.7\n9,0.3\n", '"id" in a.csv starts "1" and "2"; "id" in b.csv starts "8" and "9"'),
        ("proba\n0.7\n0.3\n", "no column in common"),
    ],
)
def test_files_that_do_not_belong_together_are_refused(second, cause, refusal):
    assert cause in str(refusal("id,y,score\n1,1,0.9\n2,0,0.2\n", second))


def test_a_long_file_is_paired_on_its_id(read):
    predictions = read("id,model,y,score\n1,a,1,0.9\n2,a,0,0.2\n2,b,0,0.3\n1,b,1,0.7\n3,b,1,0.6\n")
    assert by_model(predictions) == {"a": [0.9, 0.2, None], "b": [0.7, 0.3, 0.6]}
    assert (predictions.truth.tolist(), predictions.table["id"].to_list()) == ([1, 0, 1], [1, 2, 3])


def test_a_long_file_without_an_id_is_unpaired(read):
    predictions = read("model,y,score\na,1,0.9\na,0,0.2\nb,0,0.3\n")
    assert by_model(predictions) == {"a": [0.9, 0.2, None], "b": [None, None, 0.3]}


def test_a_cars_model_is_not_a_classifier(read):
    assert by_model(read("id,model,y,score\n1,Golf,1,0.9\n2,Polo,0,0.2\n3,,0,0.1\n")) == {"score": [0.9, 0.2, 0.1]}


def test_a_long_file_whose_truths_differ_is_refused(refusal):
    assert 'On line 3, "id" has a different truth' in str(refusal("id,model,y,score\n1,a,1,0.9\n1,b,0,0.2\n"))


def test_ids_may_have_different_names(read, refusal, cases):
    truth, scores = "order,zip,y\nA7,11,1\nB2,12,0\n", "order_no,score\nB2,0.2\nA7,0.9\n"
    for choice in (None, "order", "order_no", "order=order_no"):
        assert cases(read(truth, scores, id=choice)) == [("1", 0.9), ("0", 0.2)]
    error = refusal("n,y\n1,1\n2,0\n3,0\n", "k,score\n1,0.9\n2,0.2\n3,0.1\n")
    assert (error.field, error.candidates) == ("id", ("n=k",))


def test_ids_that_do_not_match_are_shown(refusal):
    assert 'starts "0001" and "0002"; "id" in b.csv starts "1" and "2"' in str(
        refusal("id,y\n0001,1\n0002,0\n", "id,score\n1,0.9\n2,0.2\n")
    )


@pytest.mark.parametrize(("later", "models"), [("0.25", ["score_a", "score_b"]), ("", ["score_a"])])
def test_a_model_that_starts_after_the_first_thousand_rows_is_not_dropped(later, models, read):
    text = "actual,score_a,score_b\n" + "1,0.9,\n0,0.2,\n" * 600 + f"1,0.8,{later}\n0,0.1,{later}\n" * 20
    assert [model.name for model in read(text).models] == models


def test_the_file_with_the_truth_has_a_model_if_its_column_is_named_as_the_others_are(read):
    def version(step):
        return "id,defaulted,credit_score\n" + "".join(
            f"{n},{n % 2},{700 - n % 2 * 50 + n * step % 70}\n" for n in range(60)
        )

    assert [len(read(*map(version, steps)).models) for steps in ([3, 11], [3, 11, 13])] == [2, 3]
    predicted = "id,p_default\n" + "".join(f"{n},{(n % 2 * 30 + n) / 100}\n" for n in range(60))
    assert [model.name for model in read(version(3), predicted).models] == ["p_default"]
