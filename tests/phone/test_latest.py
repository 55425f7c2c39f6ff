"""Latest: its order, filters and cursors, its unread counts, and marking all as read."""

import random
import time

import pytest
from click.testing import CliRunner
from samples import like, sample_page, store_pages

from likelier.cli.main import likelier
from likelier.service import BadInput, Library, NotFound, latest
from likelier.store import pages
from likelier.web.app import create_app

START = 1_700_000_000
FEEDS = {"baking": "Home", "garden": "Home", "stars": "Science", "code": None}


@pytest.fixture
def followed(library):
    """Six entries in each of four feeds and in no source. Entries with the same number have the same date."""
    ids = {
        topic: library.sources.add(f"https://{topic}.example/feed", folder=folder)[0].source.id
        for topic, folder in FEEDS.items()
    }
    store_pages(
        library,
        [
            sample_page(topic, number, words=36, published=START + number, source_id=ids.get(topic))
            for number in (3, 0, 5, 1, 4, 2)
            for topic in (*FEEDS, "cycling")
        ],
    )
    return library


def walk(profile, between=lambda _: None, **options):
    found, cursor = [], None
    while True:
        part = profile.latest(limit=4, cursor=cursor, **options)
        found += part.items
        between(part.items)
        if not (cursor := part.next):
            return found


def topics(found):
    return {page.url.split("/")[3] for page in found}


def test_lists_are_newest_first_and_filtered(followed):
    profile = followed.profile()
    everything = walk(profile)
    assert len({page.id for page in everything}) == 30
    assert everything == sorted(everything, key=lambda page: (page.published, page.id), reverse=True)
    assert topics(walk(profile, folder="Home")) == {"baking", "garden"}
    assert topics(walk(profile, source="https://stars.example/feed")) == topics(walk(profile, source="3")) == {"stars"}
    profile.mark(everything[0].id, "read")
    profile.mark(everything[1].id, "hidden")
    assert walk(profile) == everything[:1] + everything[2:]
    assert walk(profile, unread=True) == everything[2:]


@pytest.mark.parametrize("order", ["newest", "best"])
def test_a_list_repeats_and_skips_nothing_while_it_is_read(followed, order, monkeypatch):
    monkeypatch.setattr(latest, "RANKED_AT_ONCE", 9)
    profile, arrivals = followed.profile(), iter(range(10, 99))
    expected = {page.id for page in walk(profile)}

    def read_rate_and_crawl(items):
        profile.mark(items[0].id, "read")
        profile.rate(items[-1].id, 5)
        store_pages(followed, [sample_page("code", next(arrivals), words=36, published=START)])

    found = [page.id for page in walk(profile, read_rate_and_crawl, unread=True, order=order)]
    assert sorted(found) == sorted(expected)


def test_best_match_puts_liked_subjects_first(followed):
    like(followed.profile(), "garden", 3)
    assert topics(followed.profile().latest(folder="Home", order="best", limit=3).items) == {"garden"}


def test_a_cursor_outlives_the_process_and_a_bad_one_is_refused(followed):
    first = followed.profile().latest(limit=5)
    with Library(followed.path) as again:
        assert first.items + again.profile().latest(cursor=first.next, limit=99).items == walk(followed.profile())
    for cursor in ("nonsense", "é", first.next[:9], "eJyLjgUAARUAuQ"):
        with pytest.raises(BadInput, match="not a cursor"):
            followed.profile().latest(cursor=cursor)


def test_marking_all_spares_later_arrivals_and_undo_spares_what_was_read(followed, monkeypatch):
    profile = followed.profile()
    shown = profile.latest(folder="Home")
    profile.mark(shown.items[0].id, "read")
    store_pages(followed, [sample_page("baking", 9, published=START, source_id=1)])
    marked = profile.mark_all_read(folder="Home", up_to=shown.up_to)
    assert marked.count == 11
    assert profile.unread_counts().by_folder == {"Home": 1, "Science": 6}
    with pytest.raises(NotFound):
        followed.profiles.add("other").undo_mark_all_read(marked.undo)
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    profile.mark(shown.items[1].id, "read")
    assert profile.undo_mark_all_read(marked.undo) == 10
    assert {page.id for page in profile.marked("read")} == {page.id for page in shown.items[:2]}


def test_a_member_sees_nothing_of_a_private_source(followed):
    followed.accounts.add("ann", "ann's password")
    member = followed.as_account(followed.accounts.add("bob", "bob's password").id).profile()
    followed.sources.share("https://stars.example/feed", False)
    assert "stars" not in topics(walk(member))
    assert member.unread_counts().by_folder == {"Home": 12}
    assert member.mark_all_read().count == 24
    for hidden in ({"folder": "Science"}, {"source": 3}):
        with pytest.raises(NotFound):
            member.latest(**hidden)


def test_counts_equal_the_lists_after_any_history(followed):
    followed.accounts.add("ann", "ann's password")
    member = followed.as_account(followed.accounts.add("bob", "bob's password").id)
    profiles, rng, db = [followed.profile(), member.profile()], random.Random(0), followed._context.db

    def change_page(assignment):
        db.execute(f"UPDATE pages SET {assignment} WHERE id = ?", [rng.choice(ids)])

    steps = [
        *[lambda: profile.mark_read(rng.sample(ids, 3), rng.random() < 0.7)] * 4,
        lambda: profile.mark(rng.choice(ids), "hidden", rng.random() < 0.5),
        lambda: profile.mark_all_read(source=rng.choice([1, 2])),
        lambda: followed.sources.share(3, rng.random() < 0.5),
        lambda: change_page(f"source_id = {rng.choice([1, 2, 3, 'NULL'])}"),
        lambda: change_page("kind = 'listing'"),
        lambda: pages.merge(db, ids[0], into=rng.choice(ids[1:])),
        lambda: pages.remove(db, rng.sample(ids, 1)),
        *[lambda: store_pages(followed, [sample_page("code", step + 10, words=24, source_id=rng.choice([1, 3]))])] * 4,
    ]
    for step in range(100):
        profile = rng.choice(profiles)
        ids = [page.id for page in profile.latest(limit=1000).items]
        with db.write():
            followed.sources.remove(4, keep_pages=True) if step == 75 else rng.choice(steps)()
        for profile in profiles:
            listed = profile.latest(limit=1000).items
            unread = [page for page in listed if not profile.user_states([page])[page.id].read]
            counts, sources = profile.unread_counts(), [page.source_id for page in unread]
            assert profile.latest(unread=True, limit=1000).items == unread
            assert (counts.total, counts.by_source) == (len(unread), {s: sources.count(s) for s in sources if s})


def test_the_api_and_the_commands(followed):
    client, path = create_app(followed).test_client(), "/api/v1/profiles/default"
    first = client.get(f"{path}/latest?source=3&unread=true&limit=2").json
    assert client.put(f"{path}/read", json={"url": first["items"][0]["url"]}).status_code == 204
    assert client.get(f"{path}/latest/unread").json["by_source"]["3"] == 5
    marked = client.post(f"{path}/latest/read", json={"source": 3, "up_to": first["up_to"]}).json
    assert client.post(f"{path}/latest/read/undo", json={"undo": marked["undo"]}).json == {"count": 5}

    def run(*arguments):
        return CliRunner().invoke(likelier, ["--db", str(followed.path), *arguments], catch_exceptions=False).stdout

    assert run("latest", "--folder", "Science").count("* ") == 5
    undo = run("mark-read", "--all", "--folder", "Science").split()[-1]
    assert run("latest", "--folder", "Science", "--unread") == ""
    assert run("mark-read", "--undo", undo) == "Made 5 unread again.\n"
    run("mark-read", "--unread", first["items"][0]["url"])
    assert followed.profile().marked("read") == []
