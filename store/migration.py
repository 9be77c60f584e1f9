"""From each format to the next. A new store takes every step, so there is one way to reach the current format."""

import hashlib
import json
import sqlite3
from typing import Any

from .files import checksum_of, checksum_of_file, rows_folder

_FORMAT_1 = (
    """CREATE TABLE datasets (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL, bytes INTEGER NOT NULL)""",
    """CREATE TABLE working_copies (
        id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets, visited REAL NOT NULL)""",
    """CREATE TABLE links (
        id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets,
        parent TEXT REFERENCES links ON DELETE CASCADE, owner_digest TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL, note TEXT NOT NULL, settings TEXT NOT NULL, page TEXT NOT NULL,
        shows_rows INTEGER NOT NULL, created REAL NOT NULL)""",
)

_FORMAT_2 = (
    "ALTER TABLE datasets DROP COLUMN bytes",
    "ALTER TABLE datasets ADD COLUMN checksum TEXT NOT NULL DEFAULT ''",
    # Two readings of one upload share its source, which then has a row for each.
    """CREATE TABLE files (
        dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE,
        name TEXT NOT NULL, bytes INTEGER NOT NULL, checksum TEXT NOT NULL, PRIMARY KEY (dataset, name))""",
    # An item is a working copy or a link. Owners and keys are digests.
    "CREATE TABLE owners (owner TEXT NOT NULL, item TEXT NOT NULL, PRIMARY KEY (owner, item))",
    "CREATE TABLE keys (key TEXT NOT NULL, item TEXT NOT NULL, expires REAL, PRIMARY KEY (key, item))",
    "INSERT INTO keys SELECT owner_digest, id, NULL FROM links",
    "ALTER TABLE working_copies ADD COLUMN is_unclaimed INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE working_copies ADD COLUMN columns_used TEXT NOT NULL DEFAULT '[]'",
    "UPDATE working_copies SET is_unclaimed = 1",
    """CREATE TABLE new_links (
        id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets,
        parent TEXT REFERENCES links ON DELETE CASCADE,
        title TEXT NOT NULL, note TEXT NOT NULL, settings TEXT NOT NULL, page TEXT NOT NULL,
        shows_rows INTEGER NOT NULL, created REAL NOT NULL,
        author TEXT NOT NULL, columns TEXT NOT NULL, checksum TEXT NOT NULL)""",
    """INSERT INTO new_links
        SELECT id, dataset, parent, title, note, settings, page, shows_rows, created, '', '[]', '' FROM links""",
    "DROP TABLE links",
    "ALTER TABLE new_links RENAME TO links",
    "CREATE INDEX variations ON links (parent)",
)

_FORMAT_3 = (
    "ALTER TABLE working_copies ADD COLUMN title TEXT NOT NULL DEFAULT ''",
    # How it was left. A headline is the two lines that My work shows.
    "ALTER TABLE working_copies ADD COLUMN page TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE working_copies ADD COLUMN settings TEXT NOT NULL DEFAULT '{}'",
    "ALTER TABLE working_copies ADD COLUMN headline TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE working_copies ADD COLUMN has_goal INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE links ADD COLUMN source TEXT NOT NULL DEFAULT ''",  # the working copy that it was made from
    "ALTER TABLE links ADD COLUMN headline TEXT NOT NULL DEFAULT '[]'",
    "ALTER TABLE links ADD COLUMN history TEXT NOT NULL DEFAULT ''",
    "CREATE INDEX sources ON links (source)",
    # A history is an item too, with owners and keys.
    """CREATE TABLE histories (
        id TEXT PRIMARY KEY, key TEXT NOT NULL, title TEXT NOT NULL,
        decision TEXT NOT NULL, checksum TEXT NOT NULL, changed REAL NOT NULL)""",
    """CREATE TABLE checks (
        history TEXT NOT NULL REFERENCES histories ON DELETE CASCADE,
        cases TEXT NOT NULL, counts TEXT NOT NULL, checksum TEXT NOT NULL, PRIMARY KEY (history, cases))""",
)

# Format 1 stored each reason as its sentence.
_REASONS_1 = {
    "You chose it.": "CHOSEN",
    "Its name says so.": "NAME",
    "Its name says which class it is for.": "CLASS_IN_NAME",
    "A prediction column is named after it.": "ECHOED",
    "It is the only column whose values fit.": "VALUES",
    "Every file has it.": "IN_EVERY_FILE",
    "Its name says so, and no two rows are otherwise alike.": "TALLY",
    "There are more than two classes.": "MANY_CLASSES",
    "It is the conventional positive class.": "CONVENTIONAL",
    "A guess: it is the class with the higher scores.": "HIGHER_SCORES",
    "A guess: it is the rarer class.": "RARER",
}


def _to_format_1(database: sqlite3.Connection) -> None:
    for statement in _FORMAT_1:
        database.execute(statement)


def _to_format_2(database: sqlite3.Connection) -> None:
    """The files of rows stay as they are. Only records change."""
    for statement in _FORMAT_2:
        database.execute(statement)
    for dataset, old in database.execute("SELECT id, description FROM datasets").fetchall():
        path = rows_folder() / f"{dataset}.parquet"
        try:
            description = _description_2(json.loads(old), path.name)
            file = (dataset, path.name, path.stat().st_size, checksum_of_file(path))
        except (ValueError, KeyError, FileNotFoundError):
            continue  # left without a checksum, it opens as damaged, and holds up nothing else
        text, columns = json.dumps(description), json.dumps(list(description["labelled"]["columns"]))
        database.execute("INSERT INTO files VALUES (?, ?, ?, ?)", file)
        database.execute(
            "UPDATE datasets SET description = ?, checksum = ? WHERE id = ?", (text, checksum_of(text), dataset)
        )
        database.execute("UPDATE links SET columns = ? WHERE dataset = ? AND shows_rows", (columns, dataset))
    database.create_function("checksum_of", 1, checksum_of)
    database.execute("UPDATE links SET checksum = checksum_of(dataset || settings || columns || shows_rows)")


def _description_2(fields: dict[str, Any], file: str) -> dict[str, Any]:
    columns = fields.pop("details")
    if (predicted := fields["choices"]["predicted"]) is not None:
        fields["choices"]["predicted"] = [predicted] if predicted else []
    # The one reason that is not in the table quotes the score column's name.
    fields["positive_reason"] = _REASONS_1.get(fields["positive_reason"], "NAMED_BY_SCORE")
    for role in fields["roles"]:
        role["why"] = _REASONS_1[role["why"]]
    return {
        "labelled": {"file": file, "fields": fields, "columns": columns},
        "unlabelled": None,
        "sources": [],
        "choices": {},
    }


def _to_format_3(database: sqlite3.Connection) -> None:
    """Only records change. A link's source can be told from its dataset: the copy's own, or a digest of that."""
    for statement in _FORMAT_3:
        database.execute(statement)
    database.create_function("cut_from", 2, _dataset_cut_from)
    database.execute(
        """UPDATE links SET source = copy.id FROM working_copies copy
        WHERE parent IS NULL AND links.dataset IN (copy.dataset, cut_from(copy.dataset, links.columns))"""
    )


def _dataset_cut_from(dataset: str, columns: str) -> str:
    """As format 2 named a link's rows."""
    return hashlib.sha256(f'["{dataset}", {columns}]'.encode()).hexdigest()[:32]


STEPS = (_to_format_1, _to_format_2, _to_format_3)
FORMAT_VERSION = len(STEPS)
