"""An import is all or nothing, and other writers get their turn while it runs."""

import gzip
import subprocess
import sys

import pytest
from import_samples import A, import_pages, json_lines, ratings_of, stream
from samples import sample_pages

from likelier.common.errors import BadInput, StoreError
from likelier.profile.formats import streams
from likelier.service import Library, imports
from likelier.service.imports import extraction, stage

# Kills itself with the pages stored, either before the last transaction or at the very end of it.
KILLED = """
import os, signal, sys
from likelier.profile.formats import streams
from likelier.service import Library
from likelier.service.imports import commit
from likelier.store import imports
kill = lambda *_: os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
setattr(*{"before": (commit, "commit"), "inside": (imports, "finish")}[sys.argv[3]], kill)
Library(sys.argv[1]).imports.add(sys.argv[2])
"""


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(extraction, "BATCH_PAGES", 10)
    monkeypatch.setattr("likelier.common.processes.usable_cores", lambda: 1)
    monkeypatch.setattr("likelier.store.imports._SLICE", 7)
    monkeypatch.setattr(imports, "_SWEEP_PAGES", 25)


def stored(library):
    """Hidden pages included."""
    db = library._context.db
    assert db.value("PRAGMA integrity_check") == "ok"
    return db.value("SELECT count(*) FROM pages")


def visible(library):
    return list(library.pages.table()), library.pages.count(), library.pages.search("the"), library.imports.history()


@pytest.mark.parametrize("moment", ["before", "inside"])
def test_a_killed_import_shows_nothing_and_can_be_run_again(library, tmp_path, moment):
    file = tmp_path / "pages.jsonl"
    file.write_text(json_lines(sample_pages()), encoding="utf-8")
    assert subprocess.run([sys.executable, "-c", KILLED, library.path, file, moment], check=False).returncode
    assert stored(library) == 60
    assert visible(library) == ([], 0, [], [])
    if moment == "inside":
        library.upkeep.run()
        assert stored(library) == 0
    assert library.imports.add(file).added == library.pages.count() == stored(library) == 60


def test_a_file_that_is_cut_near_its_end_adds_nothing(library):
    data = gzip.compress((json_lines(sample_pages()) + " " * 3 * streams.HEAD).encode())[:-12]
    most = []
    with pytest.raises(BadInput, match="cut short"):
        library.imports.add(stream(data), on_progress=lambda *_: most.append(stored(library)))
    assert max(most) > 0 == stored(library)


def test_a_full_disk_adds_nothing(library):
    db = library._context.db
    db.execute(f"PRAGMA max_page_count = {db.value('PRAGMA page_count') + 30}")
    with pytest.raises(StoreError, match="disk is full"):
        import_pages(library, sample_pages(40))
    assert visible(library) == ([], 0, [], [])
    db.execute("PRAGMA max_page_count = 1000000")
    assert import_pages(library, sample_pages(40)).added == stored(library) == 200


def test_others_write_during_an_import_and_see_none_of_it(library, monkeypatch):
    import_pages(library, [{"url": A, "title": "Here before"}])
    store, seen = stage.Staging._store, []

    def store_then_interfere(self, *batch):
        store(self, *batch)
        with other._context.db.write(patience=0):
            other.profile().rate(A, len(seen) % 5 + 1)
        other.imports.tidy()
        seen.append(len(list(other.pages.table())))

    monkeypatch.setattr(stage.Staging, "_store", store_then_interfere)
    with Library(library.path) as other:
        assert import_pages(library, sample_pages()).added == 60
        assert (seen, other.pages.count()) == ([1] * 6, 61)
    assert ratings_of(library) == [(A, 1, False)]
