import sqlite3
import time
from contextlib import closing

import pytest
from samples import TOPICS, like, sample_pages, store_pages, topic_of, url_of, urls_in

from likelier.service import BadInput, NotFound


def table(library, predetermined, profile="default"):
    return {page.url for page in library.pages.table(predetermined=predetermined, profile=profile)}


def test_pages_are_chosen_only_when_a_profile_that_is_not_ready_asks(stocked):
    stocked.recommend({url_of("code", 0): 5})
    stocked.related(url_of("code", 0))
    assert table(stocked, True) == set()
    result = stocked.profile().recommend(limit=100)
    assert (result.ready, result.likes_needed) == (False, 3)
    assert set(urls_in(result)) == table(stocked, True)
    assert len(result.items) == 20
    assert len(table(stocked, False)) == 40
    assert {topic_of(url) for url in urls_in(result)[:5]} == set(TOPICS)
    assert stocked.profile().recommend(limit=100) == result


def test_three_likes_end_the_stage_and_unrated_picks_return(stocked):
    profile, rated = stocked.profile(), []
    for stars, needed in ((1, 3), (4, 3), (3, 2), (5, 2), (4, 1)):
        result = profile.recommend()
        assert (result.ready, result.likes_needed) == (False, needed)
        rated.append(urls_in(result)[0])
        profile.rate(rated[-1], stars)
    assert table(stocked, True) == set(rated)
    assert set(urls_in(profile.recommend(limit=100))) == table(stocked, False)
    profile.rate(rated[-1], 2)
    assert not profile.recommend().ready


def test_one_profiles_picks_change_no_other_list_or_table(stocked):
    like(stocked.profile(), "code", 3)

    def others():
        stateless = stocked.recommend({url_of("code", 0): 5}, limit=100)
        return stocked.profile().recommend(limit=100).items, stateless.items, table(stocked, True)

    before, work = others(), stocked.profiles.add("work")
    offered = urls_in(work.recommend())
    assert set(offered) == table(stocked, True, "work")
    assert others() == before
    for url in offered[:3]:
        work.rate(url, 5)
    assert others() == before
    assert table(stocked, True, "work") == set(offered[:3])
    assert table(stocked, False, "work") == table(stocked, False) - set(offered[:3])


def test_the_sql_views_are_the_default_profiles_tables(stocked):
    stocked.profiles.add("work").configure(phrase="telescopes")
    stocked.profile("work").recommend()
    offered = set(urls_in(stocked.profile().recommend()))
    with closing(sqlite3.connect(stocked.path)) as db:
        picked, rest = (
            {url for (url,) in db.execute(f"SELECT url FROM {view}")}
            for view in ("predetermined_url_table", "recommendation_table")
        )
    assert (picked, len(rest), picked & rest) == (offered, 40, set())


@pytest.mark.parametrize("size", [1, 2, 4, 7, 30])
def test_it_never_runs_out_while_the_library_has_more(library, size):
    store_pages(library, sample_pages()[:size])
    assert len(library.profile().recommend().items) <= max(1, (size - 1) // 2)
    seen = []
    while offered := urls_in(library.profile().recommend()):
        seen.append(offered[0])
        library.profile().rate(offered[0], 2)
    assert len(seen) == len(set(seen)) == size


def test_the_owners_pages_come_first_and_stay(stocked):
    named = {url_of("stars", 1), url_of("code", 1)}
    for url in named:
        stocked.pages.set_predetermined(url)
    profile = stocked.profile()
    assert set(urls_in(profile.recommend())) == table(stocked, True) == named
    for url in named:
        profile.rate(url, 5)
    profile.rate(urls_in(profile.recommend())[0], 5)
    profile.unrate(url_of("stars", 1))
    assert named < table(stocked, True)


def test_offers_follow_a_like_and_avoid_a_dislike(stocked):
    profile = stocked.profile()
    first = urls_in(profile.recommend())[0]
    profile.rate(first, 1)
    following = urls_in(profile.recommend())[:4]
    assert topic_of(first) not in map(topic_of, following)
    profile.rate(following[0], 5)
    assert {topic_of(url) for url in urls_in(profile.recommend())[:3]} == {topic_of(following[0])}


def test_a_typed_phrase_leads(stocked):
    stocked.profile().configure(phrase="growing tomatoes in compost")
    assert {topic_of(url) for url in urls_in(stocked.profile().recommend())[:4]} == {"garden"}


def test_each_subject_of_a_phrase_has_its_share_and_a_missing_one_is_reported(stocked):
    stocked.profile().configure(phrase="telescopes, opera singers and sourdough")
    result = stocked.profile().recommend()
    assert [topic_of(url) for url in urls_in(result)[:8]] == ["stars", "baking"] * 4
    assert result.missing_subjects == ["opera singers"]


def test_offers_that_went_unrated_on_an_earlier_day_make_way(stocked, monkeypatch):
    offered = urls_in(stocked.profile().recommend())
    stocked.profile().record(offered[1:], "seen")
    stocked.profile().record(offered[0], "opened")
    assert set(offered[:5]) <= set(urls_in(stocked.profile().recommend()))
    tomorrow = time.time() + 86_400
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    following = urls_in(stocked.profile().recommend())
    assert topic_of(following[0]) == topic_of(offered[0])
    assert not set(following) & set(offered)


def test_an_empty_library_offers_nothing(library):
    result = library.profile().recommend()
    assert (result.ready, result.items) == (False, [])


@pytest.mark.parametrize("stars", [0, 9, -1, 4.5, "5", True, None])
def test_a_bad_rating_changes_nothing(stocked, stars):
    stocked.profile().rate(url_of("code", 0), 3)
    with pytest.raises(BadInput, match="from 1 to 5"):
        stocked.profile().rate(url_of("code", 0), stars)
    assert stocked.profile().count_by_stars() == {3: 1}


def test_profiles_are_separate_and_must_exist(stocked):
    like(stocked.profiles.add("Night reading"), "code", 2)
    assert (stocked.profile("night reading").likes(), stocked.profile().likes()) == (2, 0)
    with pytest.raises(NotFound, match="no profile named 'typo'"):
        stocked.profile("typo")
    for attempt in ("default", "a/b", "", "x" * 65):
        with pytest.raises(BadInput):
            stocked.profiles.add(attempt)
    with pytest.raises(BadInput, match="cannot be removed"):
        stocked.profiles.remove("Default")


def test_a_profile_that_was_removed_meanwhile_says_so(stocked):
    gone = stocked.profiles.add("gone")
    stocked.profiles.remove("gone")
    for change in (lambda: gone.rate(1, 5), lambda: gone.mark(1, "saved"), lambda: gone.configure(scorer="classic")):
        with pytest.raises(NotFound, match="'gone'"):
            change()


def test_a_new_profile_is_told_what_its_mutes_hid(stocked):
    stocked.profile().mute("site", "code1.example")
    result = stocked.profile().recommend()
    assert (result.ready, result.muted) == (False, 2)
