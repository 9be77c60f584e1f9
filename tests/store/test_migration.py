"""From format 1 to format 2. `test_store.py` has the numbers that each fixture must give."""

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
def format_1(private_home):
    shutil.copytree(Path(__file__).with_name("format_1"), home())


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
