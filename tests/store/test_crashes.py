"""A save that is killed, or that runs out of room, in a process of its own."""

import signal
import subprocess
import sys

import pytest

from cutline.store import datasets, housekeeping, links
from cutline.store.files import rows_folder
from tests.driving import ROOT
from tests.support import read

SAVE = """
import os, pathlib, resource, signal, sys
from cutline.store import files, links
from cutline.store.errors import StoreError
from tests.support import read

predictions = read("actual,score\\n" + "".join(f"{{row % 2}},{{row / 7919}}\\n" for row in range({rows})))

def kill_after(owner, name):
    original = getattr(owner, name)
    setattr(owner, name, lambda *args, **options: (original(*args, **options), os.kill(os.getpid(), signal.SIGKILL)))

def fill_disk_at(size):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

{fault}
try:
    links.share(predictions, links.Snapshot("New", "x" * 100_000, {{}}))
except StoreError as error:
    sys.exit(str(error))
"""


def save_with(fault, rows=10):
    kept = links.share(read(), links.Snapshot("Kept", "", {}))
    script = SAVE.format(fault=fault, rows=rows)
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    (link,) = links.listing()
    assert (link.id, datasets.load(link.dataset).rows) == (kept, 10)
    housekeeping.tidy()
    assert [path.name for path in rows_folder().glob("*.parquet")] == list(datasets.find(link.dataset).files)
    assert links.find(links.share(read(), link.snapshot))
    return done


@pytest.mark.parametrize("step", ["files.Drafts, 'add_frame'", "pathlib.Path, 'rename'", "links, '_insert'"])
def test_a_kill_at_any_step(step):
    assert save_with(f"kill_after({step})").returncode == -signal.SIGKILL


@pytest.mark.parametrize("rows", [50_000, 10], ids=["while writing rows", "while writing the record"])
def test_a_full_disk(rows):
    assert save_with("fill_disk_at(60_000)", rows).stderr.startswith("Cutline could not use its storage folder")
    assert not list(rows_folder().glob("*.draft"))
