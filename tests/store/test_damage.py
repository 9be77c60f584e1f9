"""Damage gives a plain message, and never a number."""

import sqlite3
from contextlib import closing

import pytest

from cutline.predictions.sources import Source
from cutline.store import datasets, links, working_copies
from cutline.store.errors import DamageError, StoreError
from cutline.store.files import home, rows_folder
from tests.support import SMALL, read

MANY = "actual,score\n" + "".join(f"{row % 2},{row * 7919 % 10007 / 10007}\n" for row in range(5000))
SNAPSHOT = links.Snapshot("Title", "", {"threshold": "0.3"})


def zero_the_middle(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(min(4096, path.stat().st_size // 4)))


def refusal(job):
    with pytest.raises(StoreError, match="damaged") as caught:
        job()
    assert str(home()) not in str(caught.value)
    assert "unharmed" not in str(caught.value)


@pytest.mark.parametrize("harm", [zero_the_middle, lambda path: path.unlink(), lambda path: path.write_bytes(b"")])
def test_a_damaged_file_of_rows(harm):
    link = links.find(links.share(read(MANY), SNAPSHOT))
    assert datasets.load(link.dataset).rows == 5000
    (path,) = rows_folder().iterdir()
    whole = links.find(links.share(read(), SNAPSHOT))
    harm(path)
    refusal(lambda: datasets.load(link.dataset))
    assert datasets.load(whole.dataset).rows == 10
    assert links.delete(link.id)


def test_a_damaged_source_gives_no_column():
    text = SMALL.replace("\n", ",x\n")
    copy = working_copies.keep(read(text, keep=("x",)), [Source("predictions.csv", text.encode())])
    zero_the_middle(next(rows_folder().glob("*.source")))
    predictions = datasets.load(copy.dataset)
    assert predictions.rows == 10
    with pytest.raises(DamageError):
        predictions.table["x"]


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE links SET settings = replace(settings, '0.3', '0.7')",
        "UPDATE links SET shows_rows = 1",
        """UPDATE datasets SET description = replace(description, '"positive": 1', '"positive": 0')""",
    ],
)
def test_a_damaged_record(change):
    link = links.share(read(), SNAPSHOT)
    with closing(sqlite3.connect(home() / "cutline.sqlite")) as database, database:
        database.execute(change)
    refusal(lambda: datasets.load(links.find(link).dataset))
    assert links.delete(link)


def test_a_damaged_database():
    link = links.share(read(), SNAPSHOT)
    (home() / "cutline.sqlite").write_bytes(b"not a database" * 100)
    refusal(lambda: links.find(link))
    assert len(list(rows_folder().iterdir())) == 1
