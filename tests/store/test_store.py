import os
import shutil
import sqlite3
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from cutline.analysis.decision_file import parse_decision
from cutline.analysis.policy import Pin
from cutline.analysis.saved_decision import decision_of
from cutline.analysis.settings import DEFAULTS
from cutline.components.reports.summary import json_report, summary
from cutline.store import datasets, histories, housekeeping, links, owners, working_copies
from cutline.store.errors import StoreError
from cutline.store.files import home, rows_folder
from cutline.topics.check.checks import decision_key
from cutline.topics.check.history import checks_in, checks_of_link
from cutline.topics.rows.calls import Calls
from tests.support import analyse, read

SNAPSHOT = links.Snapshot("Title", "Note", {"threshold": "0.3"})
SHAPES = [
    (
        "id,actual,score_a,score_b,region,w,0,secret\n007,1,.9,,n,2,x,a\n8,0,.2,.3,,1,y,b\n9,,.2,.1,s,1,z,c\n",
        {"weight": "w", "keep": ("0",)},
    ),
    ('actual,probability\n0,"[.7,.2,.1]"\n1,"[.2,.7,.1]"\n2,"[.5,.1,.4]"\n', {}),
    ("target,prediction_label,prediction_score\n1,1,.9\n1,0,.6\n0,0,.95\n0,1,.7\n", {}),
    ("actual,predicted,n\nyes,yes,5\nno,yes,2\nno,no,9\n", {"count": "n"}),
]


def stored_files():
    return sorted(path.name for path in rows_folder().iterdir())


def files_of(*records):
    return sorted({name for record in records for name in datasets.find(record.dataset).files})


@pytest.mark.parametrize(("text", "choices"), SHAPES)
def test_every_shape_comes_back_whole(text, choices):
    before = read(text, **choices)
    after = datasets.load(working_copies.keep(before).dataset)
    assert json_report(analyse(after)) == json_report(analyse(before))
    assert Calls(analyse(after)).table().equals(Calls(analyse(before)).table())
    assert (after.choices, after.roles, after.left_out) == (before.choices, before.roles, before.left_out)


def test_a_link_holds_no_other_column_and_only_its_user_can_read_it():
    link = links.share(read("actual,score,salary\n1,.9,PRIVATE-A\n0,.1,PRIVATE-B\n"), SNAPSHOT)
    assert len(bytes.fromhex(link)) == 16
    for path in [home(), *home().rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0
        assert path.is_dir() or b"PRIVATE" not in path.read_bytes()


def test_a_copy_expires_without_visits_and_its_link_does_not(monkeypatch):
    start = time.time()
    visited, forgotten = (working_copies.keep(read()) for _ in range(2))
    link = links.find(links.share(read(), SNAPSHOT, origin=forgotten.dataset))
    monkeypatch.setattr(time, "time", lambda: start + 6 * 86400)
    assert working_copies.visit(visited.id) == visited
    monkeypatch.setattr(time, "time", lambda: start + 8 * 86400)
    assert [bool(working_copies.visit(copy.id)) for copy in (visited, forgotten)] == [True, False]
    housekeeping.tidy()
    assert stored_files() == files_of(visited, link)
    assert datasets.load(link.dataset).rows == 10


def test_a_corrected_reading_replaces_the_first():
    first = working_copies.keep(read())
    second = working_copies.replace(first.id, read(positive="0"))
    assert (second.id, stored_files()) == (first.id, files_of(second))


def test_a_variation_gains_no_rows_and_goes_with_its_original():
    original = links.share(read(), SNAPSHOT)
    wanted = links.Snapshot("Mine", "", {}, shows_rows=True, columns=("salary",))
    variation = links.find(links.share_variation(links.find(original), wanted, "viewer"))
    assert (variation.snapshot.shows_rows, variation.snapshot.columns) == (False, ())
    assert links.owned_by("viewer") == [variation]
    assert links.delete(original)
    assert (links.listing(), stored_files()) == ([], [])


def test_at_the_cap_new_data_is_refused_and_links_stay(monkeypatch):
    link = links.share(read(), SNAPSHOT)
    files = stored_files()
    monkeypatch.setenv("CUTLINE_MAX_GB", "0.000003")
    with pytest.raises(StoreError, match="storage is full"):
        working_copies.keep(read())
    assert stored_files() == files
    assert datasets.load(links.find(link).dataset).rows == 10


def test_saves_and_deletions_at_once():
    def save(extra):
        working_copies.delete(working_copies.keep(read()).id)
        return links.share(read("actual,score\n0,.1\n" + "1,.9\n" * extra), SNAPSHOT)

    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(save, range(1, 25)))
    assert [datasets.load(links.find(link).dataset).rows for link in made] == list(range(2, 26))
    assert len(stored_files()) == 24


def test_a_newer_format_is_refused_untouched():
    working_copies.keep(read())
    with closing(sqlite3.connect(home() / "cutline.sqlite")) as database:
        database.execute("PRAGMA user_version = 999")
    with pytest.raises(StoreError, match="newer Cutline"):
        housekeeping.tidy()
    assert len(stored_files()) == 1


def test_a_stale_draft_is_removed_and_a_stranger_s_file_is_not():
    housekeeping.tidy()
    for name in (f"{'a' * 32}.draft", "mine.parquet"):
        (rows_folder() / name).touch()
        os.utime(rows_folder() / name, (0, 0))
    (rows_folder() / f"{'b' * 32}.draft").touch()
    housekeeping.tidy()
    assert stored_files() == [f"{'b' * 32}.draft", "mine.parquet"]


def test_format_1_opens():
    """Never write this fixture again: it stands for what users have stored."""
    shutil.copytree(Path(__file__).with_name("format_1"), home())
    opened = {}
    for link in links.listing():
        settings = DEFAULTS.updated(link.snapshot.settings)
        opened[link.snapshot.title] = analyse(datasets.load(link.dataset), **vars(settings))
    matrices = {title: summary(analysis)["matrix"] for title, analysis in opened.items()}
    assert matrices.pop("Three classes").tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert matrices == {
        "Two models": [[1, 3], [0, 2.5]],
        "Confidence": [[1, 1], [1, 1]],
        "Counted labels": [[9, 2], [0, 5]],
    }
    models = opened["Two models"]
    assert (models.settings.pins, models.settings.goal, models.dropped) == ((Pin("Strict", 0.8),), "recall>=0.9", 1)
    assert Calls(models).table().select("id", "region", "comment").row(0) == ("007", "north", "first")
    assert owners.claim("0" * 32, "me")
    assert [link.snapshot.note for link in links.owned_by("me")] == ["A note"]


def test_the_lists_in_format_1_s_settings_open():
    """As links hold them. Like the fixture, these texts never change."""
    stored = {
        "shelf": '[["late","old",true,-640.0,[["Today",-620.0]]]]',
        "called": '[["1","fraud"]]',
        "other_prevalences": '[["lost",0.002]]',
    }
    settings = DEFAULTS.updated(stored)
    assert settings.shelf[0]._asdict() == {
        "positive": "late",
        "model": "old",
        "reverse": True,
        "threshold": -640,
        "pins": (Pin("Today", -620),),
        "review_from": None,
    }
    assert (settings.called, settings.other_prevalences) == ((("1", "fraud"),), (("lost", 0.002),))


def test_format_2_opens():
    """Never write this fixture again either. Its working copy was last visited far in the future, so as to last."""
    shutil.copytree(Path(__file__).with_name("format_2"), home())
    opened = {}
    for link in map(links.find, (link.id for link in links.listing())):
        settings = DEFAULTS.updated(link.snapshot.settings)
        opened[link.snapshot.title] = analyse(datasets.load(link.dataset), **vars(settings))
    matrices = {title: summary(analysis)["matrix"] for title, analysis in opened.items()}
    assert matrices.pop("Three classes").tolist() == [[1, 0, 0], [0, 1, 0], [1, 0, 0]]
    assert matrices == {"Filtered": [[1, 0], [1, 1]], "Variation": [[1, 0], [0, 2]], "Many labels": [[1, 1], [1, 1]]}
    filtered = opened["Filtered"]
    assert (filtered.names, summary(filtered)["amounts"]) == (("0", "fraud"), [[50, 0], [60, 10]])
    assert filtered.predictions.unlabelled.table["id"].to_list() == ["a4"]
    assert [(link.author, link.snapshot.columns) for link in links.owned_by("ann")] == [
        ("Ann", ("id", "split", "desk"))
    ]

    assert owners.claim("0" * 32, "me")
    (copy,) = working_copies.owned_by("me")
    stored = datasets.find(copy.dataset)
    assert stored.load().table["payroll"].to_list() == [7001, 7002, 7005, 7006, 7007, 7008]
    assert (stored.choices.amount, stored.sources[0].name) == ("amount", "payments.csv")


def test_format_3_opens():
    """Nor this one. Its working copy was last visited in 1970, and lasts by its title, its goal and its links."""
    shutil.copytree(Path(__file__).with_name("format_3"), home())
    housekeeping.tidy()
    shared = {link.snapshot.title: links.find(link.id) for link in links.listing()}
    opened = {
        title: analyse(datasets.load(link.dataset), **vars(DEFAULTS.updated(link.snapshot.settings)))
        for title, link in shared.items()
    }
    assert {title: summary(analysis)["matrix"] for title, analysis in opened.items()} == {
        "With its history": [[5, 1], [1, 4]],
        "Variation": [[2, 0], [0, 1]],
        "Recalibrated": [[3, 1], [1, 3]],
    }
    first, recalibrated = opened["With its history"], opened["Recalibrated"]
    assert (first.predictions.clusters.count, first.predictions.table.as_written["amount"][0]) == (6, "$1,000.50")
    assert recalibrated.two_class.score.calibrator == recalibrated.predictions.fits[0].calibrator

    (copy,) = working_copies.owned_by("ann")
    assert (copy.title, copy.expires, copy.left.page) == ("Fraud desk", None, "decide")
    left = analyse(datasets.load(copy.dataset), **vars(DEFAULTS.updated(copy.left.settings)))
    key = decision_key(decision_of(left))
    history = histories.find("ann", key)
    assert decision_key(parse_decision(history.decision)) == key
    checks = checks_in(history.checks)
    assert [[(each.value, each.met) for each in check.limits] for check in checks.values()] == [
        [(0.6, False), (7, False)],
        [(1, True), (5, True)],
    ]
    assert checks_of_link(shared["With its history"].snapshot.history, key) == checks
