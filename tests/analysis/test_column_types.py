"""A column has one type in filters, sorting, groups and weak spots, and is shown as the file has it."""

import numpy as np
import polars as pl
import pytest

from cutline.analysis import options
from cutline.analysis import spare_columns as surveying
from cutline.analysis.filter_options import Span, Values, options_for
from cutline.analysis.group_columns import lacks_groups, likeliest_column, suitable_columns
from cutline.analysis.saved_decision import decision_of
from cutline.analysis.spare_columns import ID, OTHER_OUTPUT, spare_columns
from cutline.components.reports.summary import summary
from cutline.components.reports.tables import csv_of
from cutline.components.shell.messages import in_page_words
from cutline.metrics import InputError
from cutline.predictions.errors import AmbiguousError
from cutline.predictions.sources import Source
from cutline.store import datasets, working_copies
from cutline.topics.rows.calls import rows_table
from cutline.topics.rows.listing import Listing
from tests.support import analyse, read


def with_column(name, cells, **choices):
    rows = (f'{at % 2},{(at % 9 + 1) / 10},"{cell}"\n' for at, cell in enumerate(cells))
    return read(f"actual,score,{name}\n" + "".join(rows), **choices)


@pytest.mark.parametrize("name", ["amount", "balance"])
@pytest.mark.parametrize(
    "cells",
    [
        ["$999.50", "$1,005.80", "", "($15.00)"],
        ["999,50 €", "1.005,80 €", "", "-15,00 €"],
        ["USD 999.50", "USD 1005.80", "", "USD -15.00"],
    ],
)
def test_money_is_a_number_everywhere_and_is_shown_as_written(name, cells):
    predictions = with_column(name, cells)
    assert predictions.table[name].to_list() == [999.5, 1005.8, None, -15]
    assert [analyse(predictions, where=(f"{name}>={least}",)).rows for least in ("1000", "$1,000.00")] == [1, 1]
    listing = Listing(analyse(predictions, cell="all", sort=f"-{name}"))
    shown = listing.table(listing.first(3), [name], as_written=True)
    assert shown[name].to_list() == [cells[1], cells[0], cells[3]]
    assert Listing(analyse(predictions, cell="all", search=cells[1])).count == 1


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("price", ["$1,200", "$15"], [1200, 15]),
        ("price", ["$5", "€7"], None),
        ("seat", ["A 12", "B 7"], None),
        ("app", ["1.1", "1.10", "1.9"], None),
        ("app_version", ["1.10", "1.11"], None),
        ("price", ["9.5", "9.50", "1.99"], [9.5, 9.5, 1.99]),
        ("rate", ["1.10", "1.20"], [1.1, 1.2]),
    ],
)
def test_what_only_looks_like_a_number_stays_text(name, cells, expected):
    assert with_column(name, cells).table[name].to_list() == (expected or cells)


def test_versions_are_told_apart():
    predictions = with_column("version", ["1.1", "1.10", "1.10", "1.2"])
    assert options_for(predictions, "version") == Values(("1.1", "1.10", "1.2"))
    assert analyse(predictions, where=("version=1.10",)).rows == 2


@pytest.mark.parametrize("waiting", ["", "pending"])
def test_rows_with_no_truth_have_the_types_of_the_rest(waiting):
    known = "".join(f"2026-0{n % 3 + 1}-05,{n % 2},0.{n + 10},{n},1.1{'0' * (n % 2)}\n" for n in range(30))
    predictions = read(f"date,actual,score,days,app\n{known}2026-04-05,,0.9,{waiting},1.10\n")
    assert options_for(predictions, "days") == Span(0, 29)
    assert predictions.unlabelled.table.frame(["days", "app"]).rows() == [(None, "1.10")]
    assert summary(analyse(predictions, where=("days<=9",), period="month"))["rows"] == 10


def test_many_blank_amounts_are_asked_about():
    cells = ["10", "100", "30", "300", *[""] * 8]
    with pytest.raises(AmbiguousError, match="blank in 8 of 12 rows"):
        with_column("amount", cells, amount="amount")
    assert with_column("amount", cells).amounts is None
    assert with_column("amount", cells, blank_amounts="zero").amounts[4:6].tolist() == [0, 0]
    assert with_column("amount", cells, blank_amounts="unknown").amounts[4:6].tolist() == [20, 200]


@pytest.mark.parametrize("descends", [False, True])
def test_a_sort_that_looks_at_few_rows_agrees_with_a_whole_one(descends, monkeypatch):
    monkeypatch.setattr("cutline.topics.rows.listing._SAMPLE_ROWS", 150)
    ages = pl.Series(np.random.default_rng(0).choice([*range(30), np.nan], 400), nan_to_null=True)
    predictions = with_column("age", ages.cast(pl.String).fill_null(""))
    first = Listing(analyse(predictions, cell="all", sort="-" * descends + "age")).first(25)
    whole = ages.to_frame("age").with_row_index().sort("age", descending=descends, maintain_order=True, nulls_last=True)
    assert first.tolist() == whole["index"].head(25).to_list()


def test_an_index_other_scores_and_their_errors_are_no_weak_spots_and_names_are_no_groups():
    rng, rows = np.random.default_rng(0), 3000
    truth, shared = rng.integers(0, 2, rows), rng.normal(size=rows)
    score, other = (1 / (1 + np.exp(1 - 2 * truth - shared - rng.normal(0, 0.5, rows))) for _ in range(2))
    columns = {
        "": rng.integers(0, 10 * rows, rows),
        "first": [f"name {number}" for number in rng.zipf(1.3, rows) % 900],
        "actual": truth,
        "score": score,
        "v_decile_score": np.ceil(10 * other).astype(int),
        "score_text": np.where(other > 0.5, "High", "Low"),
        "xgb": other,
        "AbsError": abs(truth - other),
        "credit_score": rng.integers(300, 850, rows),
        "error_count": rng.poisson(3, rows),
        "plan": rng.choice(["a", "b"], rows),
        "sex": rng.choice(["F", "M"], rows),
    }
    analysis = analyse(
        read(
            pl.DataFrame(columns).to_pandas().to_csv(index=False),
            truth="actual",
            scores=("score",),
            id="",
            predicted=(),
        )
    )
    others = dict.fromkeys(["v_decile_score", "score_text", "xgb", "AbsError"], OTHER_OUTPUT)
    assert spare_columns(analysis).left_out == {"column 1": ID, **others}
    assert suitable_columns(analysis)[:5] == ["sex", "plan", "credit_score", "error_count", "first"]


@pytest.mark.parametrize("repeats", [1, 50])
@pytest.mark.parametrize("keeps_the_file", [True, False])
def test_a_csv_of_stored_rows_has_the_cells_of_the_file(keeps_the_file, repeats):
    text = "actual,score,price,version,rate\n" + '1,.9,"$1,005.80",1.10,-0.50\n0,.2,-$5.00,1.1,1e-3\n' * repeats
    copy = working_copies.keep(read(text), [Source("a.csv", text.encode())] * keeps_the_file)
    analysis = analyse(datasets.load(copy.dataset))
    _, first, second, *_ = csv_of(rows_table(analysis, as_written=True)).decode().splitlines()
    assert (first.partition("catch,")[2], second.partition("pass,")[2]) == ('"$1,005.80",1.10,-0.50', "-$5.00,1.1,1e-3")
    assert rows_table(analysis)["price"].to_list() == [1005.8, -5] * repeats


def test_a_threshold_in_percent_keeps_its_meaning_and_so_does_its_decision(tmp_path):
    def report(header="actual,probability_percent", **given):
        text = f"{header}\n1,90\n1,55\n0,58\n0,0.7\n"
        return options.analyse(options.Origin([Source("a.csv", text.encode())]), given)

    for threshold in (0.6, 60):
        analysis = report(threshold=threshold)
        (tmp_path / "decision.json").write_text(decision_of(analysis).text)
        for found in map(summary, (analysis, report(decision=tmp_path / "decision.json"))):
            assert (found["threshold"], np.ravel(found["matrix"]).tolist()) == (threshold, [2, 0, 1, 1])
    with pytest.raises(InputError, match="another name") as refusal:
        report("actual,risk", decision=tmp_path / "decision.json")
    assert "--" not in in_page_words(refusal.value)


def test_sites_come_before_the_parts_of_a_split():
    rows = [f"{n % 2},0.{n % 97:02},{'test' if n < 100 else 'validation'},{'ABC'[n % 3]}" for n in range(200)]
    predictions = read("\n".join(["actual,score,split,site", *rows]))
    assert lacks_groups(analyse(predictions))
    assert suitable_columns(analyse(predictions)) == ["site", "split"]
    assert not lacks_groups(analyse(predictions, group="split"))


@pytest.mark.parametrize(
    ("spare", "likeliest", "unread"),
    [
        (["basket", "plan", "sex"], "sex", {"basket", "plan"}),
        (["basket", "verdict", "items", "plan", "device"], "plan", {"basket", "device"}),
        (["verdict", "basket"], "basket", set()),
    ],
)
def test_a_large_file_opens_on_the_same_groups_without_being_read_whole(monkeypatch, spare, likeliest, unread):
    monkeypatch.setattr(surveying, "_SLOW_CELLS", 0)
    rng, rows = np.random.default_rng(0), 500
    truth = rng.integers(0, 2, rows)
    columns = {name: rng.choice(["a", "b"], rows) for name in ("plan", "sex", "device")}
    columns |= {"basket": rng.uniform(5, 90, rows), "items": rng.integers(1, 9, rows)}
    columns["verdict"] = np.where(truth, "x", "y")  # the truth in other words
    text = pl.DataFrame({"actual": truth, "score": rng.random(rows)} | {name: columns[name] for name in spare})
    sources = [Source("a.csv", text.write_csv().encode())]
    stored = datasets.load(working_copies.keep(read(text.write_csv(), groups=()), sources).dataset)
    analysis = analyse(stored)
    assert likeliest_column(analysis) == likeliest
    assert set(spare) - set(stored.table._held) == unread
    assert suitable_columns(analysis)[0] == likeliest
