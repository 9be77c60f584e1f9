import json
import subprocess
import sys

import duckdb
import pytest

from cutline.commands.dispatch import run
from cutline.store import links, working_copies
from tests.driving import ROOT
from tests.support import SMALL, read


@pytest.fixture
def cutline(tmp_path, capsys):
    """Runs the command on a file with this text; returns its status, output and errors."""

    def call(command, text=SMALL):
        (tmp_path / "p.csv").write_text(text)
        status = run([str(tmp_path / "p.csv") if word == "FILE" else word for word in command.split()])
        return status, *capsys.readouterr()

    return call


def test_text_and_json(cutline):
    assert "the truth is actual\nFlag as 1 when score >= 0.45" in cutline("report FILE --threshold 0.45")[1]
    report = json.loads(cutline("report FILE --format json --threshold -1e-3")[1])
    assert (report["threshold"], report["matrix"]) == (-0.001, [[0, 7], [0, 3]])


def test_a_goal_sets_the_threshold_of_each_model(cutline):
    text = "actual,a,b\n0,.1,10\n1,.4,30\n0,.3,40\n1,.8,50\n"
    report = json.loads(cutline("report FILE --score a --score b --goal cost --cost-fn 5 --format json", text)[1])
    assert {name: model["threshold"] for name, model in report["models"].items()} == {"a": 0.4, "b": 30}
    assert (report["threshold"], report["scores"]["cost"], report["comparison"]["auc_difference"]) == (0.4, 0, 0.25)


@pytest.mark.parametrize(
    ("options", "areas"), [("", [0, 0.25]), ("--reverse", [1, 0.75]), ("--reverse-model b", [0, 0.75])]
)
def test_each_model_can_be_reversed(cutline, options, areas):
    text = "actual,a,b\n1,.1,10\n0,.4,30\n1,.3,40\n0,.8,50\n"
    report = json.loads(cutline(f"report FILE --score a --score b --format json {options}", text)[1])
    assert [model["scores"]["roc_auc"] for model in report["models"].values()] == areas


@pytest.mark.parametrize(
    ("command", "text", "cause"),
    [
        ("report missing.csv", SMALL, "does not exist"),
        ("report FILE --threshold high", SMALL, "not a valid float"),
        ("report FILE --truth nope", SMALL, "Say which with --truth"),
        ("report FILE --cost-fp -1", SMALL, "cannot be negative"),
        ("report FILE --prevalence 5", SMALL, "between 0 and 1"),
        ("report FILE --goal precision>=0.9", "actual,score\n0,.9\n1,.7\n", "precision>=0.5 can be met"),
        ("report FILE --threshold 0.3", "actual,predicted\n1,1\n0,1\n", "labels only"),
        ("report FILE --goal f1", "actual,predicted\na,b\nb,c\nc,c\n", "--goal needs --positive"),
        ("report FILE --reverse --threshold 650", "actual,score\n1,500\n0,700\n", "give --threshold -650"),
        ("report FILE --reverse --confidence", "actual,predicted,score\n1,1,.9\n0,0,.8\n", "--reverse cannot apply"),
        ("report FILE --reverse-model other", SMALL, 'no model "other" to reverse'),
        ("FILE", "", "is empty"),
        ("delete nothing", "", "Nothing is stored"),
    ],
)
def test_a_refusal_is_one_message_with_status_2(cutline, command, text, cause):
    status, output, errors = cutline(command, text)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert cause in errors


def test_a_rival_that_points_backwards_is_named(cutline):
    text = "actual,a,b\n" + "".join(f"{row % 2},{row % 2 + row / 50},{row / 50 - row % 2}\n" for row in range(60))
    reports = [cutline(f"report FILE --score a --score b {options}", text)[1] for options in ("", "--reverse-model b")]
    assert ["ROC AUC of b is under 0.5" in report for report in reports] == [True, False]


def test_names_cannot_steer_the_terminal(cutline):
    output = cutline("report FILE", "actual,score\nbad\x1b[2J,.9\nok,.1\nok,.2\nok,.1\n" + "ok,.2\n" * 60)[1]
    assert "bad\N{REPLACEMENT CHARACTER}[2J" in output


def test_the_operator_lists_and_deletes(cutline):
    copy = working_copies.keep(read())
    link = links.share(read(), links.Snapshot("Launch review", "", {}))
    assert all(text in cutline("list")[1] for text in (copy.id, link, "Launch review"))
    assert [cutline(f"delete {each}")[0] for each in (link, copy.id)] == [0, 0]
    assert cutline("list")[1] == "Nothing is stored.\n"


def test_a_warehouse_s_counts_give_the_same_report_as_its_rows(cutline, tmp_path):
    rows = (ROOT / "examples/loans.csv").read_text()
    query = cutline("sql loans --truth actual --score score_new --group region")[1]
    with duckdb.connect() as database:
        database.read_csv(ROOT / "examples/loans.csv").create("loans")
        counted = database.sql(query).df().to_csv(index=False)
    raw, boiled = (json.loads(cutline("report FILE --score score_new --format json", t)[1]) for t in (rows, counted))
    assert boiled["rows"] < raw["rows"]
    assert boiled["scores"] == pytest.approx(raw["scores"])
    assert boiled["groups"]["west"]["matrix"] == raw["groups"]["west"]["matrix"]


def test_a_report_loads_no_dashboard_library():
    heavy = {"streamlit", "pandas", "scipy", "sklearn", "plotly", "jinja2", "sqlglot"}
    script = f"import sys, cutline.commands.report; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "set()\n"
