"""One list decides which columns a link holds, and its filter which rows. Every door is tried on what was stored."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from cutline.analysis.conditions import filter_columns
from cutline.components.reports.document import html_report
from cutline.components.reports.summary import json_report, summary
from cutline.components.shell.export.extract import Extractor
from cutline.metrics import InputError
from cutline.predictions.schema import ROLES
from cutline.store import datasets, links
from cutline.store.cutting import cut_down
from cutline.store.files import home, rows_folder
from cutline.topics.rows.calls import rows_table
from tests.support import analyse, read

ROWS = 240
COLUMN_OF = {
    "truth": "actual",
    "scores": "score",
    "predicted": "verdict",
    "weight": "heft",
    "count": "tally",
    "amount": "paid_sum",
    "time": "paid_on",
    "split": "stage",
    "groups": "branch",
    "cluster": "patron",
    "id": "ticket",
    "model": "scorer",
    "keep": "memo",
}
NEEDED = {"truth", "scores", "predicted", "weight", "count", "split", "model"}


def table():
    rng, place = np.random.default_rng(0), np.arange(ROWS)
    truth = rng.random(ROWS) < 0.4
    score = np.round(rng.random(ROWS) * 0.6 + 0.35 * truth, 4)
    return pl.DataFrame(
        {
            "ticket": [f"TICKET-{row}" for row in place],
            "actual": [None if row % 17 == 0 else int(truth[row]) for row in place],
            "score": score,
            "verdict": (score > 0.5).astype(int),
            "heft": 1 + place % 3,
            "tally": 1 + place % 2,
            "paid_sum": 7_654_000 + place,
            "paid_on": [f"2019-0{1 + row % 5}-11" for row in place],
            "stage": np.array(["train", "validation", "test", "test"])[rng.integers(4, size=ROWS)],
            "branch": np.array(["SOUTHERN", "NORTHERN", "EASTERN"])[place % 3],
            "patron": [f"PATRON-{row // 4}" for row in place],
            "scorer": "only",
            "memo": [f"MEMO-{row}" for row in place],
            "age": rng.integers(18, 90, ROWS),
        }
    )


def with_roles(*fields, frame=None):
    fields = {"truth", "scores", *fields}
    said = {field: (COLUMN_OF[field],) if ROLES[field].is_repeated else COLUMN_OF[field] for field in fields}
    none = {field: () if role.is_repeated else "" for field, role in ROLES.items()}
    return read((table() if frame is None else frame).write_csv(), **none | said)


def opened(analysis, chosen=None, *, page="", shows_rows=True, parent=None):
    """The link, and what its recipient gets."""
    extractor = Extractor(analysis, page, shows_rows)
    extract = extractor.extract(extractor.usual if chosen is None else chosen)
    snapshot = links.Snapshot("Title", "", extract.settings.spelled(), page, shows_rows, extract.columns)
    if parent:
        made = links.share_variation(parent, snapshot, "", extract.predictions, origin=parent.dataset + extract.key)
    else:
        made = links.share(extract.predictions, snapshot, origin="upload" + extract.key)
    link = links.find(made)
    stored = cut_down(datasets.load(link.dataset), link.snapshot.columns)
    shared = analyse(stored)
    return link, replace(shared, settings=shared.settings.updated(link.snapshot.settings))


def all_that_leaves(link, shared):
    """The downloads, the report, and the stored rows themselves, from which every page is made."""
    stored = datasets.find(link.dataset)
    frames = [rows_table(shared), *(pl.read_parquet(rows_folder() / name) for name in stored.files)]
    texts = [*(frame.write_csv() for frame in frames), str(stored.description), str(link.snapshot)]
    return "".join(texts) + json_report(shared).decode() + html_report(shared).decode()


def numbers(analysis):
    found = summary(analysis)
    return str([found[key] for key in ("matrix", "scores", "intervals", "threshold")])


@pytest.mark.parametrize("as_variation", [False, True], ids=["link", "variation"])
@pytest.mark.parametrize("role", ROLES)
def test_a_column_is_needed_and_said_to_be_or_can_be_taken_off_the_list(role, as_variation):
    column, own, parent = COLUMN_OF[role], analyse(with_roles(role)), None
    if as_variation:
        parent, own = opened(own, table().columns)
    extractor = Extractor(own, "", shows_rows=True)
    assert (column in extractor.required, column in extractor.optional) == (role in NEEDED, role not in NEEDED)
    if role in NEEDED:
        return
    cell = str(table()[column][1])
    assert cell in rows_table(opened(own, [column], parent=parent)[1]).write_csv()

    link, shared = opened(own, [], parent=parent)
    assert cell not in all_that_leaves(link, shared)
    assert column not in [*rows_table(shared).columns, *filter_columns(shared.predictions)]
    assert column not in Extractor(shared, "", shows_rows=True).optional
    assert summary(shared)["matrix"] == summary(own)["matrix"]
    assert summary(shared)["intervals"]["recall"] == summary(own)["intervals"]["recall"]
    with pytest.raises(InputError, match="There is no column"):
        summary(replace(shared, settings=replace(shared.settings, where=(f"{column}={cell}",))))


def test_an_amount_that_is_also_the_weight_is_not_offered_as_if_it_could_stay_behind():
    extractor = Extractor(analyse(read(table().write_csv(), weight="paid_sum", amount="paid_sum")), "", shows_rows=True)
    assert "paid_sum" not in extractor.optional
    assert "paid_sum" in extractor.words


def test_without_rows_amounts_and_dates_go_into_totals_only_and_can_be_left_out():
    own = analyse(with_roles("amount", "time", "groups", "id", "keep"))
    _, shared = opened(own, shows_rows=False)
    assert summary(shared)["amounts"] == summary(own)["amounts"]
    assert filter_columns(shared.predictions) == ("branch",)
    _, bare = opened(own, ["ticket"], shows_rows=False)
    for part in (bare.predictions, bare.predictions.unlabelled):
        assert (part.amounts, part.times, part.groups, part.table.columns) == (None, None, {}, ())


@pytest.mark.parametrize(
    ("settings", "page", "column"),
    [
        ({"share_fn": 1.0}, "", "paid_sum"),
        ({"goal": "amount_recall>=0.5"}, "", "paid_sum"),
        ({}, "trend", "paid_on"),
        ({}, "groups", "branch"),
        ({"goal": "f1", "per_group": True}, "", "branch"),
        ({"where": ("age>=30",)}, "", "age"),
    ],
)
def test_what_the_view_rests_on_cannot_be_left_out(settings, page, column):
    own = analyse(with_roles("amount", "time", "groups"), **settings)
    assert Extractor(own, page, shows_rows=False).required == ("actual", "score", column)
    assert summary(opened(own, [], page=page, shows_rows=False)[1])["matrix"] == summary(own)["matrix"]


@pytest.mark.parametrize("as_variation", [False, True], ids=["link", "variation"])
def test_a_link_holds_only_the_rows_within_its_filter(as_variation):
    own, parent = analyse(with_roles("groups", "id", "time", "amount")), None
    if as_variation:
        parent, own = opened(own)
    own = replace(own, settings=replace(own.settings, where=("branch=SOUTHERN",)))
    link, shared = opened(own, parent=parent)
    assert numbers(shared) == numbers(own)

    unfiltered = replace(shared, settings=replace(shared.settings, where=()))
    held = [*rows_table(unfiltered)["ticket"], *shared.predictions.unlabelled.table["ticket"]]
    assert sorted(held) == sorted(table().filter(branch="SOUTHERN")["ticket"])
    assert "NORTHERN" not in all_that_leaves(link, unfiltered)
    assert "SOUTHERN" in unfiltered.predictions.name
    if parent:
        links.delete(parent.id)
        assert list(rows_folder().iterdir()) == []
    else:
        assert b"NORTHERN" not in b"".join(path.read_bytes() for path in home().rglob("*") if path.is_file())


@pytest.mark.parametrize(
    "settings",
    [
        {"where": ("stage=test",), "goal": "f1"},
        {"where": ("stage!=train", "age<50")},
        {"where": ("branch=SOUTHERN",), "goal": "recall>=0.8"},
        {"where": ("age>=40",), "group": "age"},
        {"where": ("branch=SOUTHERN",), "recalibrate": "isotonic", "goal": "f1"},
        {"where": ("branch=SOUTHERN",), "recalibrate": "sigmoid", "all_parts": True},
        {"where": ("branch=SOUTHERN",), "per_group": True, "goal": "f1"},
    ],
)
def test_fewer_rows_change_no_number(settings):
    own = analyse(with_roles("groups", "split"), **settings)
    _, shared = opened(own, page="groups")
    assert shared.predictions.rows < own.predictions.rows
    for key in ("matrix", "scores", "calibration", "groups"):
        assert str(summary(shared).get(key)) == str(summary(own).get(key))
    assert shared.best == own.best


def test_a_grouping_from_another_page_can_be_left_behind():
    own = analyse(with_roles(), group="branch", reference="NORTHERN")
    assert opened(own, shows_rows=False)[1].group_columns == ("branch",)
    assert "NORTHERN" not in all_that_leaves(*opened(own, [], shows_rows=False))
    by_id = analyse(with_roles(), group="ticket")
    assert opened(by_id, shows_rows=False)[1].predictions.table.columns == ()
    with pytest.raises(InputError, match="picks out single cases"):
        opened(by_id, page="groups", shows_rows=False)


def test_a_pin_keeps_its_column_and_names_no_group_outside_the_filter():
    whole = analyse(with_roles(), group="branch", per_group=True, goal="f1")
    pin = whole.as_pin._replace(name="Each")
    own = analyse(whole.predictions, where=("age>=30", "branch!=EASTERN", "branch=SOUTHERN"), pins=(pin,), held=pin)
    link, shared = opened(own, [])
    assert summary(shared)["pins"][0]["matrix"] == summary(own)["pins"][0]["matrix"]
    assert "NORTHERN" not in all_that_leaves(link, shared)
    assert "branch" in Extractor(analyse(whole.predictions, pins=(pin,)), "", shows_rows=False).required


def test_scores_keep_their_scale_where_those_within_the_filter_look_like_probabilities():
    wide = table().with_columns(score=pl.when(branch="SOUTHERN").then("score").otherwise(pl.col("score") * 900 - 300))
    own = analyse(with_roles("groups", frame=wide), where=("branch=SOUTHERN",), reverse=True, threshold=-0.5)
    assert numbers(opened(own)[1]) == numbers(own)
