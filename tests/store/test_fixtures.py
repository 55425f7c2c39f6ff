"""Every release opens the libraries that earlier ones made. `tests/fixtures/make.py` says what they hold."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from import_samples import ratings_of
from samples import sample_page, store_pages, topic_of, url_of, urls_in

from likelier.service import Library
from likelier.store.schema import LATEST

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=sorted(FIXTURES.glob("format-*.sqlite.gz")), ids=lambda file: file.name)
def old(request, tmp_path):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress(request.param.read_bytes()))
    with Library(path) as library:
        yield library


def test_the_current_format_has_a_fixture():
    assert (FIXTURES / f"format-{LATEST}.sqlite.gz").exists()


def test_it_is_migrated_to_the_schema_of_a_new_library(old, library):
    sql = "SELECT type, name, sql FROM sqlite_master ORDER BY type, name"
    assert old._context.db.rows(sql) == library._context.db.rows(sql)


def test_it_has_all_that_it_had(old):
    profile = old.profile()
    liked = [(url_of("stars", number), 5, False) for number in range(3)]
    assert ratings_of(old) == [*liked, (url_of("code", 0), 1, False)]
    assert [page.url for page in profile.marked("saved")] == [url_of("garden", 0)]
    assert ("word", "helmet") in profile.mutes()
    assert old.profile("work").settings().scorer == "classic"
    assert [(source.schedule, source.paused) for source in old.sources.list()] == [("0 7 * * *", True)]
    member = old.as_account(old.accounts.identify("session", old.accounts.open_session("guest", "another password")))
    assert (len(member.pages.search("custard")), len(old.pages.search("custard"))) == (1, 0)


@pytest.mark.parametrize("old", sorted(FIXTURES.glob("format-[6-9].*")), indirect=True, ids=lambda file: file.name)
def test_it_has_its_articles_and_what_was_read(old):
    profile, rye = old.profile(), old.pages.get("https://a.example/rye", html=True)
    assert "10<sup>3</sup>" in rye.html and rye.authors == ["A. Baker"]
    assert {page.url for page in profile.marked("read")} == {url_of("garden", 2), url_of("garden", 3)}
    assert profile.count_events() == 3 and ("author", "A. Baker") in profile.mutes()
    [source] = old.sources.list()
    assert (source.folder, profile.source_preferences()) == ("News", {source.id: "always"})
    assert old.storage.usage().prune_after_days == 36_500


@pytest.mark.parametrize("old", sorted(FIXTURES.glob("format-[7-9].*")), indirect=True, ids=lambda file: file.name)
def test_it_has_its_notes(old):
    assert old.profile("work").notes("https://a.example/rye") == ["Less salt"]


def test_a_note_that_format_6_kept_as_a_links_text_becomes_a_note(tmp_path):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress((FIXTURES / "format-6.sqlite.gz").read_bytes()))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE texts SET text = 'For Sunday' WHERE page_id = (SELECT id FROM pages WHERE holder > 0)")
    with Library(path) as old:
        guest = old.accounts.identify("session", old.accounts.open_session("guest", "another password"))
        assert old.as_account(guest).profile().notes("https://private.example/custard") == ["For Sunday"]
        assert old.profile().notes(url_of("stars", 0)) == []


@pytest.mark.parametrize("scorer", ["blend", "classic"])
def test_its_pages_rank_with_new_ones(old, scorer):
    store_pages(old, [sample_page("stars", 50)])
    urls = urls_in(old.profile().recommend(limit=4, scorer=scorer, variety=False))
    assert url_of("stars", 50) in urls and set(map(topic_of, urls)) == {"stars"}
