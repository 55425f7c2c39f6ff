"""The index is derived: whatever happened to it, its lists are those of the library as it stands."""

import random
import shutil
import time

import pytest
from samples import TOPICS, like, sample_page, sample_pages, store_pages, url_of

from likelier.recommender.index import index, segments
from likelier.service import Library
from likelier.store import pages


@pytest.fixture(autouse=True)
def small_segments(monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_SIZE", 8)


def lists(library):
    return [
        [(item.page.url, item.score) for item in library.profile().recommend(limit=500, scorer=scorer).items]
        for scorer in ("blend", "classic")
    ]


def fresh_lists(path):
    with Library(path) as library:
        return lists(library)


def files(library):
    return sorted((library._context.store.folder / "index").iterdir())


def test_catching_up_gives_what_a_rebuild_gives(stocked):
    like(stocked.profile(), "stars", 3)
    rng = random.Random(0)
    with Library(stocked.path) as writer:
        db = writer._context.db
        for _ in range(8):
            written = [
                sample_page(rng.choice([*TOPICS]), rng.randrange(30), words=rng.randrange(12, 200)) for _ in range(7)
            ]
            store_pages(writer, written)
            with db.write():
                pages.remove(db, rng.sample(range(1, 80), 4))
            if rng.random() < 0.5:
                writer._context.index_new_pages()
            caught_up = lists(stocked)
            assert caught_up == fresh_lists(stocked.path)
    shutil.rmtree(stocked._context.store.folder)
    assert caught_up == fresh_lists(stocked.path)


def test_a_removal_alone_is_noticed(stocked):
    assert stocked.pages.count() == 60
    db = stocked._context.db
    with db.write():
        pages.remove(db, [60])
    assert stocked.pages.count() == 59


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(path.read_bytes()[:100]),
        lambda path: path.write_bytes(random.Random(0).randbytes(path.stat().st_size)),
    ],
)
def test_damaged_files_are_rebuilt(stocked, damage):
    like(stocked.profile(), "stars", 3)
    before = lists(stocked)
    sound = {path: path.read_bytes() for path in files(stocked)}
    assert len(sound) == 7
    for path in list(sound)[::2]:
        damage(path)
    assert fresh_lists(stocked.path) == lists(stocked) == before
    assert {path: path.read_bytes() for path in files(stocked)} == sound


def test_lists_need_no_index_folder(stocked):
    like(stocked.profile(), "stars", 3)
    stocked._context.store.folder.write_text("in the way")
    without = lists(stocked)
    stocked._context.store.folder.unlink()
    assert without == fresh_lists(stocked.path)


def test_another_librarys_files_are_not_believed(tmp_path):
    path, results = tmp_path / "library.db", []
    for stored in (sample_pages()[::-1], sample_pages(), sample_pages()):
        with Library(path) as library:
            store_pages(library, stored)
            like(library.profile(), "stars", 3)
            results.append(lists(library))
        path.unlink()
        if len(results) == 2:
            shutil.rmtree(library._context.store.folder)
    assert results[1] == results[2]


def test_a_watched_index_catches_up_by_itself_and_at_once_for_a_needed_page(stocked, monkeypatch):
    monkeypatch.setattr(index, "_QUICK_TO_CATCH_UP", 0)
    monkeypatch.setattr(index, "_WATCH_EVERY", 0.02)
    stocked.warm_up()
    store_pages(stocked, [sample_page("code", 50)])
    assert stocked.related(url_of("code", 50)).items
    store_pages(stocked, [sample_page("code", 51)])
    deadline = time.monotonic() + 30
    while stocked.pages.count() < 62 and time.monotonic() < deadline:
        time.sleep(0.01)
    assert stocked.pages.count() == 62
