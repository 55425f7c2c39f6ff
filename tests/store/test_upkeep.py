"""Features are recomputed, old pages are pruned when that is chosen, and their room is given back."""

import gzip
import time
from pathlib import Path

import pytest
from samples import like, run_json, sample_page, sample_pages, store_pages, url_of

from likelier.common.dates import DAY
from likelier.content.text import extract_features
from likelier.service import BadInput, Library
from likelier.service.upkeep import features as renewing
from likelier.store import features, space


def scores(library):
    return [(item.page.url, item.score) for item in library.profile().recommend(limit=100, variety=False).items]


def spoil(library):
    """As if an earlier release had made other features from the same texts."""
    db = library._context.db
    with db.write():
        db.execute("UPDATE vectors SET version = 0, embedding = zeroblob(256), counts = zeroblob(length(counts))")
        db.execute("UPDATE pages SET keywords = '{}', digest = digest")


def test_outdated_features_are_renewed_in_steps_that_survive_a_stop(stocked, monkeypatch):
    like(stocked.profile(), "stars", 3)
    before, keywords = scores(stocked), stocked.pages.get(1).keywords
    spoil(stocked)
    assert scores(stocked) != before

    replace, calls = features.replace, []

    def stop_at_the_third(*arguments):
        calls.append(replace(*arguments))
        if len(calls) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(renewing, "BATCH", 10)
    monkeypatch.setattr(features, "replace", stop_at_the_third)
    with pytest.raises(KeyboardInterrupt):
        stocked.upkeep.run()
    assert stocked.storage.usage().outdated == 40
    stocked.upkeep.run()
    assert (scores(stocked), stocked.pages.get(1).keywords, len(calls)) == (before, keywords, 7)


def test_a_page_that_changed_meanwhile_keeps_its_new_features(stocked):
    spoil(stocked)
    db = stocked._context.db
    [read] = features.outdated(db, 1)
    store_pages(stocked, [{"url": stocked.pages.get(read.id).url, "title": "Custard", "text": "Custard and plums."}])
    with db.write():
        features.replace(db, [(read, extract_features(read.title, read.text))])
    assert "custard" in stocked.pages.get(read.id).keywords


def test_the_background_renews_them(stocked):
    spoil(stocked)
    background, deadline = stocked.upkeep.start(), time.monotonic() + 100
    while stocked.storage.usage().outdated and time.monotonic() < deadline:
        time.sleep(0.05)
    background.stop()
    assert stocked.storage.usage().outdated == 0


def test_pruning_is_off_until_chosen_and_then_waits_a_day(stocked, monkeypatch):
    stocked.profile().rate(url_of("stars", 0), 5)
    start = time.time()

    def pages_after(days):
        monkeypatch.setattr(time, "time", lambda: start + days * DAY)
        stocked.upkeep.run()
        return stocked.storage.usage().pages

    assert pages_after(400) == 60
    stocked.storage.prune_after(30)
    assert (pages_after(400.5), pages_after(401.1)) == (60, 1)
    with pytest.raises(BadInput):
        stocked.storage.prune_after(0)


def test_the_command_sets_and_clears_the_schedule(library):
    assert run_json(library.path, "storage", "--prune-after", 90)["prune_after_days"] == 90
    assert run_json(library.path, "storage", "--never-prune")["prune_after_days"] is None


@pytest.mark.parametrize("made", ["now", "now and large", "by the last release and large"])
@pytest.mark.parametrize("how", ["prune", "remove"])
def test_removed_pages_give_their_room_back(tmp_path, monkeypatch, made, how):
    path = tmp_path / "library.db"
    if "last release" in made:
        path.write_bytes(gzip.decompress((Path(__file__).parents[1] / "fixtures/format-5.sqlite.gz").read_bytes()))
    if "large" in made:
        monkeypatch.setattr(space, "REWRITE_BELOW", 0)
    with Library(path) as library:
        store_pages(library, sample_pages(6))
        library._context.db.checkpoint()
        small = library.storage.usage().bytes
        [(source, _)] = library.sources.add("https://old.example/feed")
        store_pages(library, [sample_page("code", n, published=1, source_id=source.id) for n in range(100, 500)])
        library._context.db.checkpoint()
        grown = library.storage.usage().bytes - small
        assert (library.sources.prune(3650) if how == "prune" else library.sources.remove(source.id)) == 400
        assert library.storage.usage().bytes - small < grown / 5
        assert library._context.db.value("PRAGMA integrity_check") == "ok"
        assert library.pages.search("telescope")
