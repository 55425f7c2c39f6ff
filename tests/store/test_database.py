import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from samples import sample_pages, store_pages

from likelier.service import Library, StoreError
from likelier.store import schema
from likelier.store.database import Busy
from likelier.store.library_file import Store


def test_a_new_library_is_in_wal_mode_at_the_latest_version(library):
    with closing(sqlite3.connect(library.path)) as db:
        assert db.execute("PRAGMA journal_mode").fetchone() == ("wal",)
        assert db.execute("PRAGMA user_version").fetchone() == (schema.LATEST,)


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_only_its_owner_can_read_it(stocked):
    files = [path for path in stocked.path.parent.iterdir() if path.name.startswith(stocked.path.name)]
    assert len(files) >= 3
    assert {path.stat().st_mode & 0o077 for path in files} == {0}


def test_a_file_from_a_newer_release_is_refused_untouched(tmp_path):
    path = tmp_path / "library.db"
    Library(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {schema.LATEST + 1}")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="newer release"):
        Library(path)
    assert path.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path):
    notes, other = tmp_path / "notes.txt", tmp_path / "other.db"
    notes.write_text("Not a database. " * 100)
    with closing(sqlite3.connect(other)) as db:
        db.execute("CREATE TABLE recipes (name)")
    for path in (notes, other):
        before = path.read_bytes(), path.stat().st_mode
        with pytest.raises(StoreError, match="not a Likelier library"):
            Library(path)
        assert (path.read_bytes(), path.stat().st_mode) == before
    assert sorted(tmp_path.iterdir()) == [notes, other]


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(StoreError, match="check that it is a file"):
        Library(tmp_path)


def test_a_failed_migration_leaves_the_old_version_whole(tmp_path, monkeypatch):
    path, step = tmp_path / "library.db", tmp_path / "next.sql"
    with Library(path) as library:
        store_pages(library, sample_pages(1))
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, step])
    monkeypatch.setattr(schema, "LATEST", schema.LATEST + 1)
    step.write_text("CREATE TABLE later (text); INSERT INTO nowhere VALUES (1);")
    with pytest.raises(StoreError, match="nowhere"):
        Library(path)
    step.write_text("CREATE TABLE later (text);")
    with Library(path) as library:
        assert len(list(library.pages.table())) == 5
        assert library._context.db.value("PRAGMA user_version") == schema.LATEST


def test_many_can_create_and_write_one_file_at_once(tmp_path):
    def add_profiles(worker):
        with Library(tmp_path / "library.db") as library:
            for number in range(10):
                library.profiles.add(f"p{worker}-{number}")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(add_profiles, range(6)))
    with Library(tmp_path / "library.db") as library:
        assert len(library.profiles.names()) == 61


def test_a_transaction_is_all_or_nothing(library):
    with pytest.raises(ZeroDivisionError), library._context.db.write():
        library.profiles.add("half")
        raise ZeroDivisionError
    assert library.profiles.names() == ["default"]


def test_a_writer_out_of_patience_says_so(library):
    other = Store(library.path)
    with library._context.db.write(), pytest.raises(Busy, match="write lock"), other.db.write(patience=0):
        pass
    other.close()


def test_a_full_disk_is_named_and_loses_nothing(stocked):
    db = stocked._context.db
    db.execute(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
    with pytest.raises(StoreError, match="disk is full"):
        store_pages(stocked, sample_pages(40))
    assert len(list(stocked.pages.table())) == 60
    assert db.value("PRAGMA integrity_check") == "ok"
