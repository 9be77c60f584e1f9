"""Files of real size whose column names point the wrong way. Each gives the clean file's matrix, or a question."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix

from cutline.predictions.errors import AmbiguousError, HalfError
from cutline.predictions.read import read_predictions
from cutline.predictions.sources import Source
from tests.support import analyse

ROWS = 400
rng = np.random.default_rng(7)
Y = (rng.random(ROWS) < 0.3).astype(int)
P = (1 / (1 + np.exp(-(rng.normal(size=ROWS) + 2 * Y - 1.2)))).round(4)
OTHER_P = (0.7 * P + 0.3 * rng.random(ROWS)).round(4)
HAT, ID = (P >= 0.5).astype(int), 1000 + np.arange(ROWS)
COIN, NOISE, GRADE = rng.integers(0, 2, ROWS), rng.random(ROWS).round(4), rng.integers(1, 6, ROWS)
WORDS = np.array(["no", "yes"])
KINDS = np.array(["ham", "spam"])
MATRIX = confusion_matrix(Y, HAT).tolist()
CELLS = {"actual": [0, 0, 1, 1], "predicted": [0, 1, 0, 1]}
COUNTS = np.ravel(MATRIX)


def csv(columns, **more):
    return pd.DataFrame(columns | more).to_csv(index=False)


def twice(columns, **runs):
    return csv({name: np.tile(values, 2) for name, values in columns.items()}, score=np.r_[P, OTHER_P], **runs)


def matrix(predictions):
    return np.array(analyse(predictions).point.matrix).tolist()


READ = {
    "a header that numbers the columns": csv({"0": P, "1": Y}),
    "scores on the training rows too": csv({"y": Y, "pred_train": OTHER_P, "pred_test": P}),
    "answers with a bracket": csv({"label": WORDS[Y], "prediction": np.where(COIN, WORDS[HAT], WORDS[HAT] + ")")}),
    "classes cut short": csv({"label": np.array(["negative", "positive"])[Y], "neg": 1 - P, "pos": P}),
    "an outcome beside the label": csv({"true_positive": Y & HAT, "label": Y, "prob": P}),
    "an outcome in words": csv({"is_fraud": Y, "score": P, "outcome": np.array(["TN", "FP", "FN", "TP"])[2 * Y + HAT]}),
    "a mark for right answers": csv({"label": Y, "score": P, "pred": HAT, "is_true": Y == HAT}),
    "a prediction called class": csv({"Probability": P, "Class": HAT, "churn": Y}),
    "a prediction called label": csv({"is_fraud": Y, "label": HAT, "fraud_score": P}),
    "a grade called outcome": csv({"sick": Y, "prob": P, "outcome": np.array(["wrong", "correct"])[1 * (Y == HAT)]}),
    "a grade named as the truth": csv({"dataset_label": Y, "predicted_label": HAT, "matched_ground_truth": Y == HAT}),
    "a grade in the truth's digits": csv({"diagnosis": Y, "prediction": HAT, "is_error_vs_actual": 1 * (Y != HAT)}),
    "a grade of the score": csv({"churned": Y, "prob": P, "true_match": Y == HAT}),
    "a grade in other words": csv(
        {"answer": WORDS[Y], "model_answer": WORDS[HAT], "verdict": np.array(["fail", "pass"])[1 * (Y == HAT)]}
    ),
    "a grade named as a prediction": csv({"y_true": Y, "y_pred": HAT, "pred_ok": 1 * (Y == HAT)}),
    "Spark's indexed label": csv({"label": 1 - Y, "indexedLabel": Y, "prediction": HAT}),
    "a truth in numbers and in names": csv({"true_name": KINDS[Y], "true_idx": Y, "pred_idx": HAT}),
    "a constant reference": csv({"reference": "see the guide", "human_label": WORDS[Y], "model_label": WORDS[HAT]}),
    "a truth that was never filled in": csv({"ground_truth": None, "label": Y, "score": P}),
    "a truth that the score is named after": csv({"female": COIN, "target_dropout": Y, "dropout_proba": P}),
    "the only column that fits the score": csv({"has_card": COIN, "Exited": Y, "probability": P}),
    "a score for something else": csv({"true_threat": Y, "prob_toxic": NOISE, "prob_threat": P}),
    "KNIME": csv({"Churn": WORDS[Y], "P (Churn=no)": 1 - P, "P (Churn=yes)": P, "Prediction (Churn)": WORDS[HAT]}),
    "the truth's name before the class's": csv({"churn": WORDS[Y], "churn_no_scores": 1 - P, "churn_yes_scores": P}),
    "SAS": csv({"BAD": Y, "P_BAD1": P, "P_BAD0": 1 - P, "I_BAD": HAT}),
    "a complement under another name": csv({"churn": Y, "prob_stay": 1 - P, "prob_churn": P}),
    "scores under the classes' names": csv({"label": Y, "prediction": HAT, "prob_spam": P, "prob_ham": 1 - P}),
    "labels in a language that we lack": csv({"nro": ID, "true": Y, "ennuste": HAT}),
    "a grade called true": csv({"is_fraud": Y, "prob": P, "pred": HAT, "true": Y == HAT}),
    "a grade called label": csv({"is_fraud": Y, "pred": HAT, "label": 1 * (Y == HAT)}),
    "a grade spelled as the prediction is": csv({"sick": Y == 1, "pred": HAT, "hit": 1 * (Y == HAT)}),
    "a decision on both sides": csv({"predicted_decision": WORDS[HAT], "actual_decision": WORDS[Y], "vip": COIN}),
    "a second task": csv({"label": Y, "pred": HAT, "true_age": ID % 60, "pred_age": ID % 59}),
    "response, beside the score's own truth": csv({"is_fraud": Y, "response": COIN, "fraud_score": P}),
    "a reference, beside a common truth": csv({"reference": ID // 2, "is_fraud": Y, "score": P}),
    "an id": csv({"actual": Y, "prediction_id": ID, "prediction": HAT}),
    "a version": csv({"actual": Y, "model_version": 3, "prediction": HAT}),
    "a threshold": csv({"actual": Y, "decision_threshold": 0.35, "model_score": P}),
    "tokens": csv({"expected": WORDS[Y], "output": WORDS[HAT], "output_tokens": 10 * GRADE}),
    "a share that is no score": csv({"actual": Y, "profit_margin": NOISE, "predicted": HAT}),
    "a score that marks the answer": csv({"label": WORDS[Y], "prediction": WORDS[HAT], "score": 1 * (Y == HAT)}),
    "the true class's probability": csv({"label": Y, "pred": HAT, "prob_true": np.where(Y, P, 1 - P), "prob": P}),
    "prediction_correct": csv(
        {"y": Y, "proba_0": 1 - P, "proba_1": P, "prediction": HAT, "prediction_correct": Y == HAT}
    ),
    "broom": csv({"y": Y, ".hat": NOISE / 50, ".fitted": P}),
    "a simulation's own chances": csv({"actual": Y, "true_probability": OTHER_P, "cnn": P}),
    "a spread": csv({"actual": Y, "pred_std": NOISE / 9, "pred_mean": P}),
    "an interval": csv({"actual": Y, "prob_lower": 0.8 * P, "prob": P, "prob_upper": 0.8 * P + 0.2}),
    "a percentile": csv({"actual": Y, "score_percentile": P.argsort().argsort() / ROWS, "churn_score": P}),
    "noise does not lead": csv({"actual": Y, "score_old": NOISE, "score_new": P}),
    "SPSS Modeler": csv({"churn": Y, "$R-churn": HAT, "$RC-churn": np.maximum(P, 1 - P)}),
    "columns for True and False": csv({"churn": Y == 1, "False": 1 - P, "True": P}),
    "R's X0 and X1": csv({"obs": Y, "X0": 1 - P, "X1": P}),
    "Orange": csv({"class": WORDS[Y], "Tree (no)": 1 - P, "Tree (yes)": P}),
    "numbers and names": csv({"label": Y, "pred": HAT, "pred_name": np.array(["ham", "spam"])[HAT]}),
    "PyTorch": csv({"label": [f"tensor({y})" for y in Y], "prob": [f"tensor({p})" for p in P]}),
    "German": csv({"Tatsächlich": Y, "Vorhersage": HAT, "Wahrscheinlichkeit": P}),
    "a label named for its subject": csv({"is_match": Y, "predicted_match": HAT, "probability": np.maximum(P, 1 - P)}),
    "a truth of hits and misses": csv({"home": COIN, "label": np.array(["miss", "hit"])[Y], "score": P}),
    "ids that read like a summary": csv(
        {"id": [f"F{at:04}" for at in range(ROWS - 2)] + ["Max", "TN"], "y": Y, "score": P}
    ),
    "a risk of loss": csv({"actual": Y, "prob_loss": P, "prob_loss_rank": P.argsort().argsort()}),
    "a p-value beside a feature": csv({"actual": Y, "p_value": P, "credit_score": 700 + GRADE}),
    "a tally with its index": csv({"": range(4)} | CELLS, count=COUNTS),
    "a tally with its shares": csv(CELLS, COUNT=COUNTS, PERCENT=COUNTS / 4),
}


@pytest.mark.parametrize("name", READ)
def test_the_values_overrule_a_name(name, read):
    predictions = read(READ[name])
    assert len(predictions.models) == 1 + (name == "noise does not lead")
    assert matrix(predictions) == matrix(read(READ[name], **vars(predictions.choices))) == MATRIX


ASKED = {
    "a feature called response": (csv({"sick": Y, "response": COIN, "score": P}), {"truth": "sick"}),
    "a feature called frequency": (csv({"actual": Y, "score": P + ID / 1e9, "frequency": GRADE}), {"count": ""}),
    "classes numbered anew": (csv({"label": 1 - Y, "idx": Y, "prediction": HAT}), {"truth": "idx"}),
    "a feature called gold": (csv({"churn": Y, "gold_member": COIN, "score": P}), {"truth": "churn"}),
    "a feature called class": (csv({"survived": Y, "class": GRADE, "prob": P}), {"truth": "survived"}),
    "the same, with labels": (csv({"survived": Y, "class": GRADE + 1, "pred": HAT}), {"truth": "survived"}),
    "an invoice's reference": (csv({"reference": ID // 2, "late": Y, "score": P}), {"truth": "late"}),
    "a grade called score": (
        csv({"answer": WORDS[Y], "response": WORDS[HAT], "score": 1 * (Y == HAT)}),
        {"truth": "answer"},
    ),
    "two labels": (csv({"is_fraud": Y, "label": HAT}), {"truth": "is_fraud"}),
    "a model of car": (csv({"label": Y, "prob": P, "model": WORDS[COIN]}), {"model": ""}),
    "runs, or months": (twice({"id": ID, "obs": Y}, month=np.repeat([2, 4], ROWS)), {"model": "month"}),
    "runs, or classes": (twice({"id": ID, "obs": Y}, level=np.repeat([0, 1], ROWS)), {"model": "level"}),
    "a feature called label, in a tally": (
        pd.DataFrame({"label": COIN, "churn": Y, "score": P.round(3)}).value_counts().to_csv(header=["case_count"]),
        {"truth": "churn"},
    ),
    "the same words in every row": (
        csv({"ground_truth": "see rubric", "rater": KINDS[Y], "prediction": KINDS[HAT]}),
        {"truth": "rater"},
    ),
    "a tally by any name": (csv(CELLS, customers=COUNTS, share=COUNTS / ROWS), {"count": "customers"}),
}


@pytest.mark.parametrize("name", ASKED)
def test_a_name_that_the_values_contradict_is_a_question(name, read, refusal):
    text, answer = ASKED[name]
    ((field, value),), error = answer.items(), refusal(text)
    assert (error.field, value in error.candidates) == (field, True)
    assert matrix(read(text, **answer)) == MATRIX


@pytest.mark.parametrize(
    ("columns", "row_id"),
    [
        ({"id": [f"Fold{at % 5}" for at in ID], ".row": ID}, ".row"),
        ({"clinic_id": ID % 4, "patient": ID}, "patient"),
        ({}, ""),
    ],
)
def test_runs_that_one_column_tells_apart_are_models(columns, row_id, read):
    text = twice(columns | {"truth": Y}, setup=np.repeat(["a", "b"], ROWS))
    first = read(text)
    for predictions in (first, read(text, **vars(first.choices))):
        assert ([model.name for model in predictions.models], predictions.choices.id) == (["a", "b"], row_id)
        assert matrix(predictions) == MATRIX
    assert read(text, model="").rows == 2 * ROWS


def for_each(column, values, gap=None):
    """A row for each case and value. The last value's rows give MATRIX."""
    truths, scores = np.c_[COIN, GRADE == 1, Y].ravel(), np.c_[NOISE, OTHER_P, P].ravel()
    if gap is not None:
        scores[gap] = np.nan
    return csv({"doc_id": ID.repeat(3), column: np.tile(values, ROWS), "y_true": truths, "score": scores})


@pytest.mark.parametrize("gap", [None, 0])
def test_a_row_for_each_case_and_label_is_many_labels(gap, read):
    text = for_each("label", ["art", "law", "sport"], gap)
    first = read(text)
    for predictions in (first, read(text, **vars(first.choices))):
        assert (predictions.rows, list(predictions.labels)) == (ROWS, ["art", "law", "sport"])
        sport, art = predictions.labels["sport"], predictions.labels["art"]
        assert confusion_matrix(sport.truth, sport.models[0].score.values >= 0.5).tolist() == MATRIX
        assert np.isnan(art.models[0].score.values).sum() == (gap is not None)
        assert predictions.table.columns == ("doc_id",)
    assert read(text, positive="law").choices.positive == "law"


def test_other_rows_of_one_id_are_a_question_or_cases(read, refusal):
    text = for_each("finding", ["cyst", "mass", "scar"])
    assert refusal(text).candidates == ("finding", "")
    assert (len(read(text, model="finding").labels), read(text, model="").rows) == (3, 3 * ROWS)
    assert read(for_each("visit", [1, 2, 3])).rows == 3 * ROWS


def test_an_answer_that_is_no_class_is_wrong_for_its_model_alone(read):
    text = csv({"actual": KINDS[Y], "pred_svm": KINDS[HAT], "pred_llm": np.where(ID % 10, KINDS[Y], "invalid")})
    predictions = read(text)
    assert (predictions.classes, matrix(predictions)) == (("ham", "spam"), MATRIX)
    assert ((predictions.models[1].predicted == Y) == (ID % 10 > 0)).all()
    assert any('"invalid", which is never the truth, in 40 rows' in note for note in predictions.notes)
    assert read(text, predicted=("pred_llm",)).classes == ("ham", "invalid", "spam")


def test_labels_by_any_name_may_also_say_unsure(read):
    text = csv({"file": ID, "true": KINDS[Y], "result": np.where(ID % 10, KINDS[HAT], "unsure"), "site": WORDS[COIN]})
    assert read(text).choices.predicted == ("result",)


def test_a_constant_model_of_a_long_file_does_not_lead(read):
    columns = {"id": np.tile(ID, 2), "model": np.repeat(["dummy", "forest"], ROWS), "y": np.tile(Y, 2)}
    assert matrix(read(csv(columns, score=np.r_[np.full(ROWS, 0.3), P]))) == MATRIX


@pytest.mark.parametrize(("name", "is_percent"), [("probability", True), ("risk_pct", True), ("score", False)])
def test_bare_percentages_are_fractions_unless_their_units_are_kept(name, is_percent, read):
    text = csv({"actual": Y, name: (percent := (100 * P).round(2))})
    assert read(text).models[0].score.values == pytest.approx(percent / 100 if is_percent else percent)
    kept = read(text, keeps_percent=True)
    assert kept.models[0].score.values.tolist() == percent.tolist()
    assert not is_percent or (analyse(kept).threshold, matrix(read(text))) == (50, MATRIX)


def test_parts_that_only_the_name_explains(read):
    split = read(csv({"y": Y, "score": P, "_PartInd_": ID % 3})).split
    assert (split.training, split.validation, split.test) == (("1",), "0", "2")
    assert read(csv({"y": Y[:20], "score": P[:20], "file": [f"test_{at}.png" for at in range(20)]})).split is None
    places = np.array(["dev", "test"])[COIN]
    assert read(csv({"y": Y, "score": P, "env": places})).split is None
    assert read(csv({"y": Y, "score": P, "subset": places})).split.validation == "dev"


def test_scores_that_may_be_something_else_are_a_question(refusal):
    assert refusal(csv({"actual": Y, "score": GRADE, "churn_probability": P})).field == "scores"
    assert refusal(csv({"actual": Y, "confidence": np.maximum(P, 1 - P)})).field == "is_confidence"
    assert refusal(csv({"actual": Y, "amount": 90 * NOISE, "visits": GRADE})).field == "scores"


def test_a_perfect_or_a_useless_model_is_still_read(read):
    assert read(csv({"label": Y, "score": (NOISE + 2 * Y) / 3, "smoker": COIN})).choices.truth == "label"
    assert read(csv({"label": Y, "score": NOISE, "smoker": COIN})).choices.truth == "label"
    assert read(csv({"actual": COIN, "score": P, "smoker": Y})).choices.truth == "actual"


def test_a_score_that_flags_nothing_is_kept(read):
    predictions = read(csv({"actual": HAT, "prob": P / 3, "pred": 0}))
    assert predictions.models[0].score.column == "prob"


def test_counts_that_happen_to_run_on_are_counts(read):
    assert matrix(read(csv(CELLS, n=[4, 5, 6, 7]))) == [[4, 5], [6, 7]]


def test_many_interleaved_models_are_paired_on_their_cases(read):
    case, model = np.divmod(np.arange(ROWS), 25)
    predictions = read(csv({"row": range(ROWS), "case_id": case, "model": model, "y": case % 2, "score": P}))
    assert (predictions.rows, len(predictions.models)) == (16, 25)


def test_a_partly_labelled_truth_past_an_empty_column_is_the_truth(read):
    text = csv({"id": ID, "score": P, "": None, "actual": np.where(ID % 3, None, Y), "smoker": COIN})
    assert read(text).choices.truth == "actual"


def test_ids_that_recur_as_customers_do_are_no_question(read):
    assert read(csv({"customer_id": ID // 2, "y": Y, "score": P})).rows == ROWS
    images = {"patient_id": ID // 4, "image": [f"{at}.png" for at in ID], "y": ID // 4 % 2, "score": P}
    assert read(csv(images)).rows == ROWS


def test_files_are_joined_on_their_id_and_not_on_their_index(read):
    order = np.argsort(NOISE)
    scores = csv({"index": range(ROWS), "CustomerID": ID[order], "score": P[order]})
    assert matrix(read(csv({"index": range(ROWS), "customer_id": ID, "label": Y}), scores)) == MATRIX


def test_numbered_classes_are_no_scores_for_rows_without_a_truth(refusal):
    assert "which stands for no truth" in str(refusal(csv({"true_class": -1, "pred_class": GRADE})))


def test_a_truth_with_blanks_for_no_is_refused(refusal):
    assert "If an empty cell means the other class" in str(refusal(csv({"actual": np.array(["", "x"])[Y], "score": P})))


@pytest.mark.parametrize(
    "text", ["actual,0,1,All\n0,9,2,11\n1,3,5,8\n", ",Predicted a,Predicted b\nActual a,9,2\nActual b,3,5\n"]
)
def test_a_finished_matrix_is_named_as_one(text, refusal):
    assert "looks like a confusion matrix" in str(refusal(text))


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (csv({"id": ID, "prob": P, "label": HAT}), "truth"),
        (csv({"id": ID, "score": P, "flagged": HAT}), "truth"),
        (csv({"id": ID, "senior": COIN, "churn_pred": HAT, "churn_proba": P}), "truth"),
        (csv({"id": ID, "actual": Y}), "predicted"),
        (csv({"id": ID, "actual": Y, "income": 900 * NOISE}), "scores"),
    ],
    ids=["label", "flagged", "only a feature", "truth", "a feature"],
)
def test_half_a_file_is_named_as_one(text, field, refusal):
    error = refusal(text)
    assert (type(error), error.field) == (HalfError, field)


def test_a_score_that_is_noise_beside_one_that_is_not_is_a_question(refusal):
    error = refusal(csv({"y": Y, "score": NOISE, "model_output_v2": P}))
    assert (error.field, error.candidates) == ("scores", ("model_output_v2", "score", "y"))


def test_a_guessed_truth_is_checked_after_a_join(refusal):
    truths, scores = csv({"id": ID, "churn": Y, "label": COIN}), csv({"id": ID[::-1], "probability": P[::-1]})
    assert refusal(truths, scores).candidates == ("churn", "label", "id", "probability")


@pytest.mark.parametrize("name", ["score", "xgb"])
def test_the_score_chosen_as_the_weight_is_not_replaced_in_silence(name, refusal):
    error = refusal(csv({"actual": Y, name: P, "tenure": 30 * OTHER_P}), weight=name)
    assert (error.field, "was chosen as the weight" in str(error)) == ("scores", True)


def test_a_score_that_is_mostly_text_is_refused_for_that(refusal):
    text = csv({"actual": Y, "score": np.where(ID % 5 < 3, "timeout", P.astype(str)), "ratio": OTHER_P})
    assert '60% of its first cells are not numbers, such as "timeout"' in str(refusal(text))


@pytest.mark.parametrize(
    ("columns", "models"),
    [
        ({"score_logit": P, "score_forest": OTHER_P}, ["score_logit", "score_forest"]),
        ({"score_a": P, "pred_a": HAT, "pred_b": COIN}, ["score_a", "pred_b"]),
        ({"forest_prob": P, "baseline_pred": COIN}, ["forest_prob", "baseline_pred"]),
        ({"pred_logit": HAT, "pred_tree": COIN}, ["pred_logit", "pred_tree"]),
        ({"rf_no": 1 - P, "rf_yes": P, "lr_no": 1 - OTHER_P, "lr_yes": OTHER_P}, ["rf", "lr"]),
        ({"xgb": P, "lgbm": OTHER_P}, ["xgb", "lgbm"]),
        ({"baseline_score": 0.3, "forest_score": P}, ["forest_score", "baseline_score"]),
        ({"pred_majority": 0, "pred_tree": HAT}, ["pred_tree", "pred_majority"]),
        ({"lr_score": OTHER_P, "rf_score": P, "predicted": HAT}, ["rf_score", "lr_score"]),
        ({"prob": P, "pred": HAT, "pred_at_30": 1 * (P >= 0.3)}, ["prob"]),
    ],
)
def test_no_model_is_dropped_and_none_is_doubled(columns, models, read):
    first = read(csv({"actual": Y} | columns))
    for predictions in (first, read(csv({"actual": Y} | columns), **vars(first.choices))):
        assert [model.name for model in predictions.models] == models
        assert not any(model.score and model.score.is_logit for model in predictions.models)


def test_a_prediction_that_is_named_as_the_score_is_takes_neither_role(read):
    text = csv({"Exited": Y, "churn_probability": P, "churn": HAT})
    for predictions in (read(text), read(text, truth="Exited")):
        assert (predictions.choices.truth, predictions.choices.scores) == ("Exited", ("churn_probability",))


def test_three_classes_with_their_numbers_names_and_confidence(read):
    kinds, truth = np.array(["ant", "bee", "cow"]), Y + COIN
    said = np.where(NOISE < 0.8, truth, HAT)
    columns = {"true_label": kinds[truth], "pred_idx": said, "pred_label": kinds[said], "confidence": 0.4 + P / 2}
    (model,) = read(csv(columns, margin=OTHER_P, true_prob=NOISE)).models
    assert (model.confidence.column, model.predicted.tolist()) == ("confidence", said.tolist())


def test_a_weak_model_is_seldom_questioned_and_a_feature_called_label_nearly_always(read):
    def is_asked(seed, is_swapped):
        rng = np.random.default_rng(seed)
        truth, *features = rng.integers(0, 2, (11, 200))
        score = rng.normal(size=200) + (1.5 if is_swapped else 0.2) * truth
        named = {"label": features.pop(), "sick": truth} if is_swapped else {"label": truth}
        try:
            read(csv(named | {f"x{at}": cells for at, cells in enumerate(features)}, score=score))
        except AmbiguousError:
            return True
        return False

    assert [sum(is_asked(seed, is_swapped) for seed in range(30)) for is_swapped in (False, True)] == [0, 30]


def test_among_judges_the_person_is_the_truth(read):
    predictions = read(csv({"small": KINDS[COIN], "large": KINDS[HAT], "human": KINDS[Y]}))
    assert (predictions.choices.truth, {model.name for model in predictions.models}) == ("human", {"small", "large"})


def test_a_dictionary_in_a_cell_is_named_as_the_cause(refusal):
    text = csv({"actual": KINDS[Y], "probs": [str({"ham": 1 - p, "spam": p}) for p in P.tolist()]})
    assert '"probs" holds a dictionary in each cell' in str(refusal(text))


@pytest.mark.parametrize(
    "columns",
    [
        {"train_prob": np.where(COIN, np.nan, OTHER_P), "test_prob": np.where(COIN, P, np.nan)},
        {"prob": P, "holdout": COIN == 1},
    ],
)
def test_training_rows_are_not_counted_however_they_are_marked(columns, read):
    assert matrix(read(csv({"y": Y} | columns))) == confusion_matrix(Y[COIN == 1], HAT[COIN == 1]).tolist()


def test_a_comma_in_an_answer_makes_no_set_of_labels(read):
    answers = np.where(COIN, WORDS[HAT], [f"{word}, it is" for word in WORDS[HAT]])
    assert not read(csv({"label": WORDS[Y], "prediction": answers})).labels


def test_a_solution_s_other_columns_are_not_its_truth():
    solution = csv({"id": ID, "Survived": Y, "Usage": np.array(["Public", "Private"])[COIN]})
    files = {"solution.csv": solution, "submission.csv": csv({"id": ID, "Survived": HAT})}
    assert matrix(read_predictions([Source(name, text.encode()) for name, text in files.items()])) == MATRIX


def test_a_useless_score_beside_a_good_one_by_any_name_is_a_question(refusal):
    assert refusal(csv({"risk_score": NOISE, "default": Y, "pd": P})).candidates[:2] == ("pd", "risk_score")


def test_a_log_probability_does_not_start_where_nothing_is_flagged(read):
    assert analyse(read(csv({"label": Y, "logprob": np.log(P)}))).threshold < 0


def test_files_of_different_cases_are_told_what_to_do(refusal):
    assert "put their rows in one file" in str(refusal(*(csv({"y": Y[at::2], "p": P[at::2]}) for at in (0, 1))))
