"""Readings are weighed: values that names leave open are used, and what nothing settles is a question."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from cutline.predictions.errors import AmbiguousError
from tests.predictions.test_misleading_names import (
    COIN,
    GRADE,
    HAT,
    ID,
    KINDS,
    MATRIX,
    NOISE,
    OTHER_P,
    ROWS,
    WORDS,
    P,
    Y,
    csv,
    matrix,
)

PROSE = [f"I would say that this is case {at}" for at in ID // 2]
TREES = np.array(["ash", "fir", "oak"])
TREE = Y + COIN
GUESSED_TREE = np.where(NOISE < 0.8, TREE, HAT)

READ = {
    "free text called response": csv({"response": PROSE, "harmful": Y, "score": P}),
    "a reference of one number": csv({"reference": 7, "human_label": Y, "pred": HAT}),
    "a reference that always says yes": csv({"reference": "yes", "human_label": KINDS[Y], "judge_pred": KINDS[HAT]}),
    "a feature called risk": csv({"risk_taking": GRADE, "label": Y, "pred": HAT}),
    "the one flag that is predicted": csv({"urban": COIN, "approved": Y, "owner": GRADE > 3, "predicted": HAT}),
    "a truth named as a group": csv({".pred_spam": P, ".pred_class": KINDS[HAT], "group": KINDS[Y]}),
    "a pair that adds up to 1": csv({"visited": COIN, "left_v2": Y, "NoLeave": 1 - P, "Leave": P}),
    "a pair in the other order": csv({"y": Y, "p_cat": P, "p_dog": 1 - P}),
    "an outcome named after its forecast": csv({"team": WORDS[COIN], "prob1": P, "prob1_outcome": Y}),
    "a test set's scores": csv({"y_test_score": Y, "prediction": P}),
    "a confidence beside the probability": csv({"y": Y, "confidence": np.maximum(P, 1 - P), "probability": P}),
    "a score and its decile": csv({"y": Y, "score": (10 * P).astype(int), "probability": P}),
    "a useless feature called score": csv({"CreditScore": 600 + ID % 97, "True_Label": Y, "XGB_Label": HAT}),
    "labels named for their algorithm": csv({"True_Label": Y, "XGB_Label": HAT, "card": COIN, "age": 90 * NOISE}),
}


@pytest.mark.parametrize("name", READ)
def test_values_settle_what_names_leave_open(name, read):
    first = read(READ[name])
    assert matrix(first) == matrix(read(READ[name], **vars(first.choices))) == MATRIX
    assert len(first.models) == 1


ASKED = {
    "two columns of one kind": (csv({"topic": KINDS[Y], "class_label": KINDS[HAT]}), "truth"),
    "names that we do not know": (csv({"oikea": Y, "ennuste": HAT}), "truth"),
    "a common truth and another": (csv({"late": Y, "churn": HAT}), "truth"),
    "a feature that the score fits": (csv({"label": COIN, "smoker": Y, "score": P}), "truth"),
    "a hint that nothing bears out": (csv({"late": Y, "default": COIN, "score": NOISE}), "truth"),
    "a fair feature called score": (csv({"CreditScore": 600 + 90 * OTHER_P, "y": Y, "XGB_Label": COIN}), "scores"),
    "only features": (csv({"y": Y, "height": 170 + 9 * P, "width": 9 * NOISE}), "scores"),
    "a score that all but gives the labels": (csv({"y": Y, "whale": 0.9 * P + 0.1 * NOISE, "pred": HAT}), "scores"),
}


@pytest.mark.parametrize("name", ASKED)
def test_a_question_offers_readings_that_work_and_every_column(name, read, refusal):
    text, field = ASKED[name]
    question = refusal(text)
    assert question.field == field
    assert sorted(question.candidates) == sorted(text.split()[0].split(","))
    assert len({str(matrix(read(text, **vars(reading)))) for reading in question.readings}) == 2


def test_with_nothing_named_two_features_are_no_reading(refusal):
    assert refusal(csv({"smoker": Y, "urban": COIN, "tar": P})).field == "truth"


def test_a_weak_model_on_many_rows_is_not_called_chance(read):
    random = np.random.default_rng(1)
    truth = (random.random(11_000) < 0.08).astype(int)
    score = random.normal(size=11_000) + 0.29 * truth  # an AUC of 0.58
    assert read(csv({"late": truth, "score": score})).choices.truth == "late"
    assert read(csv({"label": truth, "score": score, "big": score + random.normal(size=11_000) > 0})).rows == 11_000


def test_a_sorted_file_is_weighed_on_rows_from_all_through_it(read):
    frame = pd.concat([pd.DataFrame({"urban": COIN, "late": Y, "score": P})] * 5).sample(frac=1, random_state=0)
    found = read(frame.sort_values("late", kind="stable").to_csv(index=False))
    assert matrix(found) == (5 * np.array(MATRIX)).tolist()


@pytest.mark.parametrize("odd", [0.5, "void"])
def test_a_few_odd_truths_are_left_out_and_counted(odd, read):
    found = read(csv({"won": [odd] * 3 + Y[3:].tolist(), "prob": P}))
    assert (matrix(found), found.unlabelled) == (confusion_matrix(Y[3:], HAT[3:]).tolist(), None)
    assert [(entry.count, entry.first_lines) for entry in found.left_out] == [(3, (2, 3, 4))]


def test_soft_labels_do_not_yield_to_a_flag(refusal):
    assert refusal(csv({"target": OTHER_P, "smoker": Y, "prediction": P})).field == "truth"


def test_numbers_and_letters_in_a_task_s_name_are_no_classes(read):
    tasks = csv({"part_0_gt": TREE, "part_0_pred": GUESSED_TREE, "part_1_gt": Y, "part_1_pred": COIN})
    assert read(tasks, truth="part_0_gt").models[0].predicted.tolist() == GUESSED_TREE.tolist()
    calls = csv({"owl_A1_true": Y, "owl_A1_proba": P, "owl_P1_true": COIN, "owl_P1_proba": NOISE})
    assert list(read(calls).labels) == ["owl_A1", "owl_P1"]


def test_columns_that_hold_the_truth_s_classes_are_models(read):
    assert read(csv({"M1_LR": HAT, "M2": COIN, "y_true": Y})).choices.predicted == ("M1_LR", "M2")
    found = read(csv({"actual": TREES[TREE], "mine": TREES[GUESSED_TREE], "humidity": NOISE}))
    assert (found.choices.predicted, found.choices.scores) == (("mine",), ())


@pytest.mark.parametrize("order", [np.arange(ROWS), np.argsort(NOISE)])
def test_stacked_models_with_two_columns_that_name_them(order, read):
    names = {"run_id": np.repeat(["a", "b"], ROWS), "model_type": np.repeat(["SVM", "Random forest"], ROWS)}
    found = read(csv(names, y=np.r_[Y, Y[order]], score=np.r_[P, OTHER_P[order]]), id="")
    assert {model.name for model in found.models} == {"SVM", "Random forest"}


@pytest.mark.parametrize(("column", "parts"), [("Set", ["T", "V"]), ("rows", ["analysis", "assessment"])])
def test_parts_that_are_known_as_a_pair(column, parts, read):
    split = read(csv({"y": Y, "score": P, column: np.array(parts)[COIN]})).split
    assert (split.training, split.validation) == ((parts[0],), parts[1])
    assert read(csv({"y": Y, "score": P, "period": np.array(["reference", "analysis"])[COIN]})).split is None


def test_a_segment_that_counts_the_rows_is_no_group(read):
    assert [bool(read(csv({"y": Y, "score": P, "Segment": ID % size})).groups) for size in (4, 90)] == [True, False]


def test_patients_with_as_many_visits_each_are_clusters(read):
    found = read(csv({"patient_id": ID // 4, "visit": ID % 4, "y": Y[: ROWS // 4].repeat(4), "score": P}))
    assert (found.rows, found.clusters.count) == (ROWS, ROWS // 4)


def test_exactly_is_said_of_every_row(read):
    def says_exactly(last):
        text = csv({"label": np.r_[np.tile(Y, 3), last], "score": np.r_[np.tile((NOISE + 2 * Y) / 3, 3), 0.99]})
        return any("exactly" in note for note in read(text).notes)

    assert [says_exactly(1), says_exactly(0)] == [True, False]


@pytest.mark.parametrize("rows", [12, 36, ROWS])
@pytest.mark.parametrize(("truth", "calls"), [("answer", "response"), ("fraud", "label"), ("defaulted", "target")])
def test_a_model_s_own_calls_are_never_the_truth_in_silence(rows, truth, calls, read):
    text = csv({truth: Y[:rows], calls: HAT[:rows], "score": P[:rows]})
    try:
        found = read(text)
    except AmbiguousError as question:
        found = read(text, **vars(question.readings[0]))
    assert matrix(found) == confusion_matrix(Y[:rows], HAT[:rows]).tolist()


def test_a_truth_that_the_score_is_named_after_yields_only_to_more_than_chance(read):
    few = {
        "urban": [1, 0, 1, 1, 0, 0],
        "target_churn": [1, 0, 1, 0, 0, 1],
        "churn_proba": [0.9, 0.1, 0.8, 0.3, 0.2, 0.4],
    }
    assert read(csv(few)).choices.truth == "target_churn"
    with pytest.raises(AmbiguousError, match="left"):
        read(csv({"left": Y[:36], "target_churn": HAT[:36], "churn_proba": P[:36]}))


def test_a_perfect_model_beside_an_unrelated_flag_is_no_question(read):
    assert read(csv({"label": Y, "urban": COIN, "score": (NOISE + 2 * Y) / 3})).choices.truth == "label"


@pytest.mark.parametrize("name", ["score_v{}", "score_{}"])
@pytest.mark.parametrize("count", [2, 4])
def test_numbered_scores_that_all_rise_with_the_truth_are_models(name, count, read):
    random = np.random.default_rng(0)
    scores = {name.format(at): random.normal(1.5 * Y) for at in range(count)}
    for chosen in (None, tuple(scores)):
        assert [model.name for model in read(csv({"y": Y} | scores), scores=chosen).models] == list(scores)


def test_a_warehouse_s_buckets_are_clusters_and_no_group(read):
    buckets = [f"bucket {at}" for at in ID % 5]
    found = read(csv({"y": Y, "score": P, "cluster_bucket": buckets, "case_count": GRADE}))
    assert (found.clusters.count, dict(found.groups)) == (5, {})


def test_a_question_stands_in_a_file_too_wide_to_read_again(refusal):
    flags = {f"x{at}": np.roll(COIN, at + 1) for at in range(130)}
    frame = pd.concat([pd.DataFrame({"label": COIN, "sick": Y, "score": P} | flags)] * 3)
    assert refusal(frame.to_csv(index=False)).candidates[:2] == ("sick", "label")


def test_a_sorted_file_of_very_many_classes_keeps_a_score_for_each(read):
    truth = np.arange(130).repeat(10)
    scores = {f"p_c{at}": np.where(truth == at, 0.871, 0.001) for at in range(130)}
    found = read(csv({"label": [f"c{at}" for at in truth]} | scores))
    assert len(found.classes) == len(found.models[0].class_scores) == 130


def test_models_own_labels_are_not_many_truths(read):
    full = {"y_full": HAT, "y_full_prob": P, "y_short": 1 * (OTHER_P >= 0.5), "y_short_prob": OTHER_P}
    found = read(csv(full, hospital_death=Y))
    assert (found.choices.truth, len(found.models), matrix(found)) == ("hospital_death", 2, MATRIX)
