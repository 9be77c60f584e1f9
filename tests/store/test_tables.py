"""A working copy keeps the whole table, and a link only its own columns."""

import gzip
import io

import polars as pl
import pytest

from cutline.components.reports.summary import json_report
from cutline.components.shell.rights.exposure import identifying
from cutline.predictions.read import read_predictions
from cutline.predictions.schema import Choices
from cutline.predictions.sources import Source
from cutline.store import datasets, links, working_copies
from cutline.store.files import home, rows_folder
from tests.support import analyse, read

TEXT = """id,actual,score,amount,day,split,desk,payroll,remark
a1,1,.9,10,2026-01-05,test,x,7001,PRIVATE-1
a2,0,.6,20,2026-01-06,test,y,7002,PRIVATE-2
a3,1,,30,2026-01-07,test,x,7003,PRIVATE-3
a4,,.7,40,2026-02-08,test,x,7004,PRIVATE-4
a5,0,.2,50,2026-02-09,test,x,7005,PRIVATE-5
a6,1,.4,60,,test,y,7006,PRIVATE-6
a7,1,.8,70,2026-02-10,train,y,7007,PRIVATE-7
a8,0,.1,80,2026-02-11,train,x,7008,PRIVATE-8
"""
SAID = Choices(amount="amount", time="day")


def written(method):
    file = io.BytesIO()
    getattr(pl.read_csv(TEXT.encode()), method)(file)
    return file.getvalue()


def joined():
    frame = pl.read_csv(TEXT.encode())
    return [
        Source("truth.csv", frame.drop("score").write_csv().encode()),
        Source("scores.csv", frame.select("id", "score").reverse().write_csv().encode()),
    ]


SOURCES = {
    "csv": lambda: [Source("p.csv", TEXT.encode())],
    "gzip": lambda: [Source("p.csv.gz", gzip.compress(TEXT.encode()))],
    "excel": lambda: [Source("p.xlsx", written("write_excel"))],
    "json lines": lambda: [Source("p.jsonl", written("write_ndjson"))],
    "frame": lambda: [Source("data frame", pl.read_csv(TEXT.encode(), try_parse_dates=True))],
    "joined": joined,
}


def whole(predictions):
    parts = (predictions, predictions.unlabelled)
    return [part.table.frame(part.table.columns).to_dicts() for part in parts]


@pytest.mark.parametrize("kind", SOURCES)
def test_every_column_and_number_comes_back_and_roles_can_change(kind):
    sources = SOURCES[kind]()
    before = read_predictions(sources, SAID)
    copy = working_copies.keep(before, sources, SAID)
    stored = datasets.find(copy.dataset)
    after = stored.load()
    assert sorted(after.table["payroll"]) == [7001, 7002, 7005, 7006, 7007, 7008]
    assert whole(after) == whole(before)
    assert json_report(analyse(after, where=("desk=x",))) == json_report(analyse(before, where=("desk=x",)))
    assert (stored.choices, after.choices, after.roles) == (SAID, before.choices, before.roles)

    regrouped = Choices(groups=("desk",))
    copy = working_copies.replace(copy.id, read_predictions(stored.sources, regrouped), stored.sources, regrouped)
    assert datasets.find(copy.dataset).sources == stored.sources
    assert datasets.load(copy.dataset).groups["desk"].names == ("x", "y")
    working_copies.delete(copy.id)
    assert list(rows_folder().iterdir()) == []


def test_many_labels_come_back():
    before = read("true_cat,true_dog,score_cat,score_dog\n1,0,.9,.2\n0,1,.3,.8\n1,1,.6,.4\n0,0,.1,.7\n")
    after = datasets.load(working_copies.keep(before).dataset)
    assert list(after.labels) == ["cat", "dog"]
    assert json_report(analyse(after)) == json_report(analyse(before))


def test_a_link_outlives_its_file_and_keeps_no_trace_of_the_other_columns():
    sources = SOURCES["csv"]()
    copy = working_copies.keep(read_predictions(sources, SAID), sources, SAID)
    owned = datasets.load(copy.dataset)
    wanted = json_report(analyse(owned, where=("desk=x",)))
    snapshot = links.Snapshot("Title", "", {}, columns=("desk",))
    link, twin = (links.find(links.share(owned, snapshot, origin=copy.dataset)) for _ in range(2))
    working_copies.delete(copy.id)

    shared = datasets.load(link.dataset)
    assert link.dataset == twin.dataset
    assert (shared.table.columns, shared.unlabelled.table.columns) == (("desk",), ("desk",))
    assert json_report(analyse(shared, where=("desk=x",))) == wanted
    left = b"".join(path.read_bytes() for path in home().rglob("*") if path.is_file())
    assert not any(word in left for word in (b"PRIVATE", b"payroll", b"remark"))
    assert not list(rows_folder().glob("*.source"))


def test_ids_and_free_text_are_told_from_columns_that_are_safe_to_filter_on():
    rows = "".join(
        f"{n},{n % 2},0.{n + 100},{'xy'[n % 3 > 0]},{n % 40},{n * 7},word {n // 9 * 9 + min(n % 9, 6)}\n"
        for n in range(200)
    )
    predictions = read("id,actual,score,desk,age,badge,remark\n" + rows)
    assert identifying(predictions, ["id", "score", "desk", "age", "badge", "remark"]) == ["badge", "id", "remark"]
