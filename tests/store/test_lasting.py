"""What keeps work from expiring, and what a decision's history keeps."""

import os
import sqlite3
import time
from contextlib import closing

import pytest

from cutline.predictions.sources import Source
from cutline.store import datasets, histories, housekeeping, links, owners, working_copies
from cutline.store.errors import StoreError
from cutline.store.files import home, rows_folder
from cutline.store.working_copies import Headline, Left
from tests.support import SMALL, read

HEADLINE = Headline("Threshold 0.3", "Catches 100%")
SNAPSHOT = links.Snapshot("Title", "", {}, headline=HEADLINE)
REASONS = {
    "title": lambda copy: working_copies.rename(copy.id, "Fraud"),
    "goal": lambda copy: working_copies.leave(copy, Left("decide", {"goal": "f1"}, HEADLINE)),
    "link": lambda copy: links.share(read(), SNAPSHOT, source=copy.id),
}


@pytest.fixture
def wait(monkeypatch):
    def days_pass(days):
        then = time.time() + days * 86400
        monkeypatch.setattr(time, "time", lambda: then)
        housekeeping.tidy()

    return days_pass


@pytest.mark.parametrize("reason", REASONS)
def test_work_with_a_title_a_goal_or_a_link_lasts_and_the_rest_says_when_it_expires(reason, wait):
    kept, other = (working_copies.keep(read(), owner="ann") for _ in range(2))
    working_copies.leave(other, Left("", {"threshold": "0.3"}, HEADLINE))
    REASONS[reason](kept)
    assert working_copies.find(kept.id).expires is None
    assert working_copies.find(other.id).expires == pytest.approx(time.time() + 7 * 86400, abs=60)
    wait(400)
    (copy,) = working_copies.owned_by("ann")
    assert (copy.id, datasets.load(copy.dataset).rows) == (kept.id, 10)


@pytest.mark.parametrize("reason", REASONS)
def test_work_that_loses_its_reason_to_last_gets_a_full_week(reason, wait):
    copy = working_copies.keep(read())
    made = REASONS[reason](copy)
    wait(400)
    {
        "title": lambda: working_copies.rename(copy.id, ""),
        "goal": lambda: working_copies.leave(working_copies.find(copy.id), Left("", {}, HEADLINE)),
        "link": lambda: links.delete(made),
    }[reason]()
    wait(6)
    assert working_copies.find(copy.id)
    wait(2)
    assert working_copies.find(copy.id) is None


def test_a_corrected_reading_keeps_the_title_and_the_view():
    copy, left = working_copies.keep(read()), Left("decide", {"goal": "f1", "pins": '[["A",0.8]]'}, HEADLINE)
    working_copies.leave(copy, left)
    working_copies.rename(copy.id, "Fraud")
    again = working_copies.replace(copy.id, read(positive="0"))
    assert (again.title, again.left) == ("Fraud", left)


def test_a_full_store_refuses_and_removes_nothing(monkeypatch, wait):
    copy = working_copies.keep(read())
    working_copies.rename(copy.id, "Fraud")
    histories.add("ann", "key", "Fraud", "{}", "october", "[1]")
    wait(400)
    monkeypatch.setenv("CUTLINE_MAX_GB", "0.000001")
    for save in (lambda: working_copies.keep(read()), lambda: histories.add("ann", "key", "", "{}", "may", "[2]")):
        with pytest.raises(StoreError, match="storage is full"):
            save()
    assert datasets.load(working_copies.find(copy.id).dataset).rows == 10
    assert histories.find("ann", "key").checks == {"october": "[1]"}


@pytest.mark.parametrize("is_path", [False, True])
def test_an_upload_is_on_the_disk_whole_before_it_is_acknowledged(is_path, monkeypatch, tmp_path):
    synced = {}
    monkeypatch.setattr(os, "fsync", lambda file: synced.update({os.fstat(file).st_ino: os.fstat(file).st_size}))
    (tmp_path / "p.csv").write_text(SMALL)
    working_copies.keep(read(), [Source("p.csv", tmp_path / "p.csv" if is_path else SMALL.encode())])
    stored = [rows_folder(), *rows_folder().iterdir()]
    assert [synced.get(path.stat().st_ino) for path in stored] == [path.stat().st_size for path in stored]
    assert len(stored) == 3


def test_a_history_is_its_owner_s_and_a_file_checked_again_replaces_its_check(wait):
    for owner, cases, counts in (("ann", "oct", "[1]"), ("ann", "nov", "[2]"), ("bob", "oct", "[3]")):
        histories.add(owner, "key", "Fraud", "{}", cases, counts)
    histories.add("ann", "key", "Another name", "{}", "oct", "[4]")
    wait(400)
    (history,) = histories.owned_by("ann")
    assert (history.title, list(history.checks.items())) == ("Fraud", [("nov", "[2]"), ("oct", "[4]")])
    assert owners.claim(owners.key_for_work_of("ann"), "phone")
    histories.remove_check(history.id, "nov")
    assert histories.find("phone", "key").checks == {"oct": "[4]"}
    assert histories.delete(history.id)
    assert [owners.has_work(who) for who in ("ann", "bob")] == [False, True]


@pytest.mark.parametrize("change", ["UPDATE checks SET counts = '[7]'", "UPDATE histories SET decision = '[]'"])
def test_a_damaged_history_gives_no_numbers(change):
    histories.add("ann", "key", "Fraud", "{}", "oct", "[1]")
    with closing(sqlite3.connect(home() / "cutline.sqlite")) as database, database:
        database.execute(change)
    history = histories.find("ann", "key")
    assert (history.is_damaged, history.checks, history.decision) == (True, {}, "")
