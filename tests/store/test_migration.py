"""From each earlier format to the current one. `test_store.py` has the numbers that each fixture must give."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from cutline.store import datasets, links, owners, working_copies
from cutline.store.errors import DamageError
from cutline.store.files import home, rows_folder
from tests.driving import ROOT

KILLED = """
import os, signal
from cutline.store import links, migration

original, calls = migration.{name}, []

def kill_on_third_call(*arguments):
    calls.append(1)
    if len(calls) == 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return original(*arguments)

migration.{name} = kill_on_third_call
links.listing()
"""


@pytest.fixture(autouse=True)
def stored(request, private_home):
    shutil.copytree(Path(__file__).with_name(f"format_{getattr(request, 'param', 1)}"), home())


def query(text, *values):
    with closing(sqlite3.connect(home() / "cutline.sqlite")) as database, database:
        return database.execute(text, values).fetchall()


@pytest.mark.parametrize("name", ["checksum_of_file", "checksum_of"])
def test_a_kill_halfway_leaves_format_1_whole(name):
    before = query("SELECT * FROM links"), query("SELECT * FROM datasets")
    assert subprocess.run([sys.executable, "-c", KILLED.format(name=name)], cwd=ROOT).returncode == -signal.SIGKILL
    assert query("PRAGMA user_version") == [(1,)]
    assert (query("SELECT * FROM links"), query("SELECT * FROM datasets")) == before
    assert sorted(datasets.load(link.dataset).rows for link in links.listing()) == [3, 3, 4, 4]


@pytest.mark.parametrize(("stored", "version"), [(1, 1), (2, 2)], indirect=["stored"])
def test_a_kill_in_the_last_step_leaves_the_earlier_format_whole(version):
    def dump():
        with closing(sqlite3.connect(home() / "cutline.sqlite")) as database:
            return list(database.iterdump())

    copies = "INSERT INTO working_copies (id, dataset, visited) SELECT 'copy ' || id, dataset, ? FROM links"
    query(copies, time.time())
    before, made = dump(), query("SELECT id, title, settings FROM links ORDER BY created")
    script = KILLED.format(name="_dataset_cut_from")
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == -signal.SIGKILL
    assert (query("PRAGMA user_version"), dump()) == ([(version,)], before)
    opened = [links.find(link.id) for link in links.listing()]
    assert [(link.id, link.snapshot.title, link.snapshot.settings) for link in opened] == [
        (link, title, json.loads(settings)) for link, title, settings in made
    ]
    assert all(datasets.load(each.dataset).rows for each in (*opened, *working_copies.listing()))


@pytest.mark.parametrize("stored", [2], indirect=True)
def test_a_copy_that_was_shared_in_format_2_lasts():
    ((copy,),) = query("SELECT id FROM working_copies")
    assert working_copies.find(copy).expires is None


def test_a_copy_goes_to_the_first_browser_that_opens_it():
    ((dataset,),) = query("SELECT dataset FROM links WHERE title = 'Confidence'")
    query("INSERT INTO working_copies VALUES ('old', ?, ?)", dataset, time.time())
    for visitor in ("", "first", "second"):
        assert datasets.load(working_copies.visit("old", visitor).dataset).rows == 4
    assert [owners.owns(who, "old") for who in ("first", "second")] == [True, False]


def test_a_variation_still_goes_with_its_original_and_only_links_with_rows_keep_columns():
    ((original, dataset),) = query("SELECT id, dataset FROM links WHERE title = 'Two models'")
    query("UPDATE links SET shows_rows = 1")
    query("INSERT INTO links VALUES ('v', ?, ?, 'digest', 'Mine', '', '{}', '', 0, 0)", dataset, original)
    assert (links.find(original).snapshot.columns, links.find("v").snapshot.columns) == (("id", "comment"), ())
    links.delete(original)
    assert links.find("v") is None


def test_one_missing_file_holds_up_no_other_link():
    ((dataset,),) = query("SELECT dataset FROM links WHERE title = 'Confidence'")
    (rows_folder() / f"{dataset}.parquet").unlink()
    with pytest.raises(DamageError):
        datasets.load(dataset)
    assert all(datasets.load(link.dataset).rows for link in links.listing() if link.dataset != dataset)
