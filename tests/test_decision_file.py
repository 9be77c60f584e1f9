"""What a decision file remembers, and which edits of it are refused."""

import json
from pathlib import Path

import pandas as pd
import pytest

import cutline
from cutline.commands.dispatch import run

RELEASED = Path(__file__).parent / "combinations/released"
ORDERS = pd.read_csv(RELEASED / "orders.csv")
ONE_MODEL = ORDERS.drop(columns="p_fraud_tree")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "decision.json"


def edited(path, name, old, new):
    text = (RELEASED / name).read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("name", "key", "slip"),
    [
        ("sigmoid.json", "slope", "slop"),
        ("band.json", "review_from", "review_form"),
        ("band.json", "cost_review", "cost_reveiw"),
        ("band.json", "review_limit", "reviews_limit"),
        ("band.json", "amount", "amounts"),
        ("band.json", "in_money", "in_mony"),
        ("restated.json", "where", "wher"),
    ],
)
def test_a_misspelt_key_is_refused(path, name, key, slip):
    with pytest.raises(cutline.InputError, match=f'unknown key, "{slip}".*Did you mean "{key}"'):
        cutline.evaluate(ORDERS, decision=edited(path, name, f'"{key}":', f'"{slip}":'))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("sigmoid.json", '"slope": ', '"slope": -', "slope of 0 or more"),
        ("plain.json", '"roles":', '"threshold": 0.2, "roles":', 'unknown key, "threshold"'),
        ("plain.json", '"truth":', '"no_truth": true, "truth":', "roles cannot be read"),
        ("per_group.json", '"by_group":', '"review_by_group": {"west": 0.1}, "by_group":', "not in by_group"),
    ],
)
def test_an_edit_that_cannot_apply_is_refused(path, name, old, new, cause):
    with pytest.raises(cutline.InputError, match=cause):
        cutline.evaluate(ORDERS, decision=edited(path, name, old, new))


@pytest.mark.parametrize("score", [["p_fraud_forest", "p_fraud_tree"], "p_fraud_tree"])
def test_a_long_file_with_two_scores(path, score):
    rows = ORDERS.reset_index(names="id")
    long = pd.concat([rows.assign(model="old"), rows.assign(model="new", p_fraud_forest=rows["p_fraud_forest"] ** 2)])
    then = cutline.evaluate(long, score=score, model="model", goal="f1")
    then.to_decision(path)
    assert cutline.evaluate(long, decision=path).matrix == then.matrix


@pytest.mark.parametrize(
    "options", [{"report_on": "validation"}, {"where": "split!=test"}, {"choose_on": "test", "report_on": "validation"}]
)
def test_parts_chosen_by_hand_apply_where_the_data_has_them(path, options):
    rows = ONE_MODEL.rename(columns={"split": "stage"})
    options = {name: value.replace("split", "stage") for name, value in options.items()}
    then = cutline.evaluate(rows, split="stage", goal="f1", **options)
    then.to_decision(path)
    tested = rows.query("stage == 'test'")
    assert cutline.evaluate(rows, decision=path).matrix == then.matrix
    for later, anew in ((rows, {"report_on": "test"}), (tested, {}), (tested.drop(columns="stage"), {})):
        assert cutline.evaluate(later, decision=path, **anew).to_dict()["rows"] == len(tested)


def test_weights_that_only_the_new_data_has_are_used(path):
    cutline.evaluate(ONE_MODEL).to_decision(path)
    doubled = cutline.evaluate(ONE_MODEL.assign(sample_weight=2.0), decision=path)
    assert doubled.matrix == [[2 * cell for cell in row] for row in cutline.evaluate(ONE_MODEL).matrix]


def test_groups_with_no_positives_are_no_strangers(path):
    barren = ONE_MODEL.query("actual == 'ok'").assign(region="west")
    rows = pd.concat([ONE_MODEL, barren, barren], ignore_index=True)
    then = cutline.evaluate(rows, goal="f1", per_group=True)
    saved = json.loads(then.to_decision(path))
    assert cutline.evaluate(rows.query("region != 'east'"), decision=path).to_dict()["groups"]["west"]["rows"]
    del saved["policy"]["other_groups"], saved["roles"]["expected_truths"]
    path.write_text(json.dumps(saved | {"version": 1}))
    assert cutline.evaluate(rows, decision=path).matrix == then.matrix


def test_a_truth_that_the_decision_never_saw_is_asked_about(path, tmp_path, capsys):
    def with_truths(*values):
        return ONE_MODEL.drop(columns="split").assign(actual=[*values, *ONE_MODEL["actual"][len(values) :]])

    cutline.evaluate(with_truths("lost"), no_truth="lost").to_decision(path)
    assert cutline.evaluate(with_truths("lost", "lost"), decision=path).to_dict()["rows"] == 238
    later = with_truths("lost", "disputed")
    later.to_csv(file := tmp_path / "later.csv", index=False)
    command = ["report", str(file), "--decision", str(path), "--format", "json"]
    assert run(command) == 2
    assert '"disputed", which the decision never saw' in (refusal := capsys.readouterr().err)
    assert "--no-truth" in refusal
    for answer, rows in (("disputed", 238), ("", 239)):
        assert run([*command, "--no-truth", answer]) == 0
        assert json.loads(capsys.readouterr().out)["rows"] == rows
