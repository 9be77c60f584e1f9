"""Numbers that look like classes and are not: another numbering of them, or the ranks of a model's choices."""

import numpy as np
import pandas as pd
import pytest

ROWS = 400
rng = np.random.default_rng(7)


def csv(columns):
    return pd.DataFrame(columns).to_csv(index=False)


TWELVE = rng.integers(0, 12, ROWS)
MOSTLY_RIGHT = np.where(rng.random(ROWS) < 0.8, TWELVE, 0)
AS_TEXT = np.argsort(sorted(range(12), key=str))  # each class's place where 10 comes before 2
CHANCES = 0.4 * rng.dirichlet([1, 1, 1], ROWS).T + 0.6 * (np.arange(3)[:, None] == MOSTLY_RIGHT % 3)


@pytest.mark.parametrize(
    ("columns", "field"),
    [
        ({"actual": TWELVE + 1, "predicted": MOSTLY_RIGHT}, "predicted"),
        ({"label": TWELVE, "pred": AS_TEXT[MOSTLY_RIGHT]}, "predicted"),
        ({"actual": TWELVE + 1, "pred_a": MOSTLY_RIGHT + 1, "pred_b": MOSTLY_RIGHT}, "predicted"),
        ({"label": TWELVE % 3, "p0": CHANCES[1], "p1": CHANCES[2], "p2": CHANCES[0]}, "scores"),
    ],
)
def test_classes_that_the_model_numbers_differently_are_a_question(columns, field, read, refusal):
    question = refusal(csv(columns))
    assert (question.field, "number their classes differently" in str(question)) == (field, True)
    assert read(csv(columns), **{field: question.candidates}).rows == ROWS


@pytest.mark.parametrize(("classes", "rows"), [(3, 12), (3, 400), (40, 100)])
def test_no_numbering_is_found_for_a_useless_model(classes, rows, read):
    for seed in range(20):
        actual, predicted = np.random.default_rng(seed).integers(0, classes, (2, rows))
        assert read(csv({"actual": actual, "predicted": predicted})).rows == rows


CHOICES, ORDERED = np.argsort(-CHANCES, axis=0), -np.sort(-CHANCES, axis=0)


def top_k(label, score, k):
    pairs = [{label.format(at + 1): CHOICES[at], score.format(at + 1): ORDERED[at]} for at in range(k)]
    return csv({"target": TWELVE % 3} | {name: cells for pair in pairs for name, cells in pair.items()})


@pytest.mark.parametrize("names", [("top{}", "top{}_prob"), ("top{}_pred", "top{}_score"), ("Top-{}", "Top-{} conf")])
@pytest.mark.parametrize("k", [1, 3])
def test_the_first_of_the_top_choices_is_the_prediction(names, k, read):
    (model,) = read(top_k(*names, k)).models
    assert (model.predicted.tolist(), model.confidence.column) == (CHOICES[0].tolist(), names[1].format(1))


@pytest.mark.parametrize(("label", "score", "k"), [("pred_{}", "prob_{}", 3), ("class_{}", "score_{}", 2)])
def test_scores_by_rank_are_not_taken_for_scores_by_class(label, score, k, read, refusal):
    text = top_k(label, score, k)
    assert "choices in order, and not for classes" in str(refusal(text))
    (model,) = read(text, predicted=(label.format(1),), scores=(score.format(1),), is_confidence=True).models
    assert model.predicted.tolist() == CHOICES[0].tolist()
