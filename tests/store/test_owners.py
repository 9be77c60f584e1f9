import time

import pytest

from cutline.store import housekeeping, links, owners, working_copies
from cutline.store.errors import StoreError
from cutline.store.files import home, rows_folder
from tests.support import read

SNAPSHOT = links.Snapshot("Title", "Note", {})


def test_an_upload_is_its_owner_s_alone():
    copy = working_copies.keep(read(), owner="ann")
    working_copies.visit(copy.id, "bob")
    assert [owners.owns(who, copy.id) for who in ("ann", "bob", "")] == [True, False, False]
    assert [len(working_copies.owned_by(who)) for who in ("ann", "bob")] == [1, 0]


def test_a_handed_over_copy_goes_to_its_key_and_not_to_its_first_visitor():
    query = working_copies.hand_over(read())
    working_copies.visit(query["data"], "bob")
    assert not owners.claim(query["data"], "bob")
    assert owners.claim(query["owner"], "ann")
    assert [owners.owns(who, query["data"]) for who in ("ann", "bob")] == [True, False]
    assert query["owner"].encode() not in (home() / "cutline.sqlite").read_bytes()


def test_work_is_carried_one_way_and_for_a_short_time(monkeypatch):
    copy, link = working_copies.keep(read(), owner="laptop"), links.share(read(), SNAPSHOT, "laptop")
    own = working_copies.keep(read(), owner="phone")
    key = owners.key_for_work_of("laptop")
    later = working_copies.keep(read(), owner="laptop")
    assert owners.claim(key, "phone")
    assert [owners.owns("phone", item) for item in (copy.id, link, later.id)] == [True, True, False]
    assert not owners.owns("laptop", own.id)
    start = time.time()
    monkeypatch.setattr(time, "time", lambda: start + owners.CARRYING_MINUTES * 60 + 1)
    assert not owners.claim(key, "latecomer")


def test_a_deleted_copy_does_not_come_back():
    query = working_copies.hand_over(read())
    working_copies.delete(query["data"])
    with pytest.raises(StoreError, match="has been deleted"):
        working_copies.replace(query["data"], read(positive="0"))
    assert (working_copies.listing(), list(rows_folder().iterdir())) == ([], [])
    assert not owners.claim(query["owner"], "ann")


def test_variations_are_bounded_in_number_and_size(monkeypatch):
    monkeypatch.setattr(links, "MOST_VARIATIONS", 3)
    original = parent = links.find(links.share(read(), SNAPSHOT))
    with pytest.raises(StoreError, match="too long"):
        links.share_variation(original, links.Snapshot("Big", "", {"shelf": "x" * 20_000}))
    for _ in range(3):
        parent = links.find(links.share_variation(parent, SNAPSHOT))
    for full in (original, parent):
        with pytest.raises(StoreError, match="can have 3 variations"):
            links.share_variation(full, SNAPSHOT)
    links.delete(original.id)
    housekeeping.tidy()
    assert links.listing() == []
