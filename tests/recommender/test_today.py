"""A profile's list from day to day: what it records, what it learns, and what comes first."""

import time
from collections import Counter

import numpy as np
import pytest
from samples import like, sample_page, sample_pages, store_pages, topic_of, url_of, urls_in

from likelier.common.dates import DAY, HOUR
from likelier.common.records import Details
from likelier.recommender.rerank.today import Today
from likelier.service import BadInput, NotFound, TooLarge
from likelier.service.lists.queries import profile_query
from likelier.store import events

MONDAY = 1_780_272_000


class Clock:
    now = MONDAY + 9 * HOUR


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(time, "time", lambda: clock.now)
    return clock


@pytest.fixture
def profile(library, clock):
    """Three likes of baking, in a library that arrived a month ago."""
    store_pages(library, sample_pages(24))
    clock.now += 28 * DAY
    like(library.profile(), "baking", 3)
    return library.profile()


def scores(profile, scorer="blend"):
    return {item.page.url: item.score for item in profile.recommend(limit=1000, scorer=scorer, variety=False).items}


def topics(profile):
    return Counter(topic_of(item.page.url) for item in profile.recommend().items if not item.exploring)


def urls(topic, numbers):
    return [url_of(topic, number) for number in numbers]


def arrive(library, topic, numbers, **fields):
    pages = [sample_page(topic, number, **fields) for number in numbers]
    store_pages(library, pages)
    return [page["url"] for page in pages]


def test_asking_for_a_list_records_nothing(library, profile, clock):
    changes, first = library._context.db.conn.total_changes, urls_in(profile.recommend())
    clock.now += 2 * HOUR
    assert urls_in(profile.recommend()) == first
    assert library._context.db.conn.total_changes == changes


def test_an_opened_page_leaves_at_once_and_a_passed_over_one_after_the_sitting(profile, clock):
    first = urls_in(profile.recommend())
    profile.record(first, "seen")
    clock.now += HOUR // 2
    assert urls_in(profile.recommend()) == first
    profile.record(first[0], "opened")
    assert first[0] not in urls_in(profile.recommend(limit=1000)) + list(scores(profile))
    clock.now += HOUR
    assert set(urls_in(profile.recommend(limit=1000))[-19:]) == set(first[1:])


@pytest.mark.parametrize(("act", "sign"), [("opened", 1), ("saved", 1), ("seen", -1), ("hidden", -1), ("read", 0)])
def test_what_each_act_teaches_and_that_a_rating_teaches_more(profile, clock, act, sign):
    like_it, classic = url_of("stars", 9), scores(profile, "classic")
    before = scores(profile)[like_it]
    for url in urls("stars", range(2)):
        profile.record(url, act) if act in ("seen", "opened") else profile.mark(url, act)
    clock.now += 2 * HOUR
    change = scores(profile)[like_it] - before
    assert (change > 0) - (change < 0) == sign
    assert scores(profile, "classic").items() <= classic.items()
    like(profile, "stars", 2, stars=1 if sign < 0 else 5)
    assert sign < 0 or scores(profile)[like_it] - before > change


def test_a_rating_of_a_page_that_holds_a_notice_teaches_nothing(library, profile):
    [notice] = arrive(library, "code", [50], kind="blocked")
    before = scores(profile)
    profile.rate(notice, 5)
    assert scores(profile) == before


def test_opens_do_not_end_the_profiling_stage(stocked):
    stocked.profile().record(urls("code", range(5)), "opened")
    assert stocked.profile().recommend().likes_needed == 3


def test_old_feedback_fades_only_as_new_feedback_comes(profile, clock):
    before = scores(profile)
    clock.now += 60 * DAY
    assert scores(profile) == before
    like(profile, "stars", 3)
    assert topic_of(next(iter(scores(profile)))) == "stars"
    assert topics(profile)["stars"] > topics(profile)["baking"] > 0


def test_new_arrivals_come_first_and_are_counted_since_the_last_visit(library, profile, clock):
    profile.record(url_of("code", 0), "seen")
    clock.now += DAY
    new = arrive(library, "garden", [50, 51]) + arrive(library, "baking", [50])
    arrive(library, "baking", [51], published=clock.now - 400 * DAY)
    result = profile.recommend()
    assert (urls_in(result)[0], set(urls_in(result)[:3])) == (new[-1], set(new))
    assert ([item.new for item in result.items], result.arrivals) == ([True] * 3 + [False] * 17, 3)
    profile.record(new[0], "seen")
    assert profile.recommend().arrivals == 3
    clock.now += DAY
    assert profile.recommend().arrivals == 0


def test_all_that_arrived_during_an_absence_is_new(library, profile, clock):
    profile.record(url_of("code", 0), "seen")
    clock.now += DAY
    missed = arrive(library, "garden", [50])
    clock.now += 9 * DAY
    assert urls_in(profile.recommend())[:1] == missed


def test_a_library_that_has_all_been_seen_still_gives_twenty(profile, clock):
    for _ in range(8):
        shown = urls_in(profile.recommend())
        assert len(shown) == 20
        profile.record(shown, "seen")
        clock.now += DAY


def test_two_places_explore_and_say_so(library, profile, clock):
    exploring = [item for item in profile.recommend().items if item.exploring]
    assert len(exploring) == 2
    assert all(topic_of(one.page.url) != "baking" and "Exploring" in one.because.sentence() for one in exploring)
    assert not any(item.exploring for item in profile.recommend(variety=False).items)
    clock.now += DAY
    assert [item for item in profile.recommend().items if item.exploring] != exploring


def test_a_reader_who_turns_to_another_subject_is_followed(library, profile, clock):
    for day in range(5):
        clock.now += DAY
        for topic in ("baking", "stars", "code"):
            arrive(library, topic, range(100 + 14 * day, 114 + 14 * day))
        for url in (shown := urls_in(profile.recommend())):
            profile.record(url, "opened" if topic_of(url) == "code" else "seen")
    assert Counter(map(topic_of, shown))["code"] >= 10


def test_a_sources_level_moves_its_posts(library, profile, clock):
    [added] = library.sources.add(["https://blog.example/feed"])
    for topic in ("baking", "code"):
        arrive(library, topic, range(100, 125))
    [post] = arrive(library, "code", [200], source_id=added.source.id)
    places = {}
    for level in ("less", "normal", "more", "always"):
        profile.prefer_source(added.source.url, level)
        places[level] = [item.page.url for item in profile.recommend(limit=100).items].index(post)
    assert places["less"] > places["normal"] > places["more"] > places["always"] == 0
    assert "which you always want" in profile.recommend().items[0].because.sentence()
    assert profile.source_preferences() == {added.source.id: "always"}
    with pytest.raises(BadInput, match="always, more, normal or less"):
        profile.prefer_source(added.source.id, "never")


@pytest.mark.parametrize(
    ("origin", "named"),
    [({"site": "blog.example"}, "From blog.example"), ({"details": Details(authors=("A. Other", "Ann Lee"))}, "By A")],
)
def test_a_liking_for_a_site_or_an_author_is_learnt_whatever_the_subject(library, profile, origin, named):
    for topic in ("stars", "code", "cycling"):
        profile.rate(*arrive(library, topic, [60], **origin), 5)
    [theirs], others = arrive(library, "garden", [61], **origin), arrive(library, "garden", range(62, 70))
    found = {item.page.url: item for item in profile.recommend(limit=1000, variety=False).items}
    assert all(found[theirs].score > found[url].score for url in others)
    assert found[theirs].because.sentence().startswith(named)


def test_an_interest_can_be_turned_up_down_and_off(profile):
    like(profile, "stars", 3)
    places = {}
    for level in ("up", "down", "off", "normal"):
        profile.set_interest(url_of("stars", 7), level)
        places[level] = topics(profile)["stars"]
        levels = {topic_of(one.examples[0].url): one.level for one in profile.taste().interests}
        assert levels == {"baking": "normal", "stars": level}
    assert places["up"] > places["normal"] > places["down"] > places["off"] == 0


def test_a_short_text_alone_does_not_bury_an_episode(library, profile):
    arrive(library, "baking", range(100, 140), words=400)
    episodes = arrive(library, "baking", range(140, 150), words=12)
    assert len(set(episodes) & set(urls_in(profile.recommend()))) >= 2


def test_nor_does_it_lift_an_episode_that_is_not_wanted(library, profile):
    like(profile, "code", 3, stars=1)
    arrive(library, "baking", range(100, 125), words=400)
    arrive(library, "code", range(100, 110), words=12)
    assert topics(profile).keys() == {"baking"}


def test_the_allowance_for_a_short_text_does_not_multiply_a_liking_for_its_source(library, profile):
    arrive(library, "code", [100], words=12)
    arrive(library, "code", [101], words=400)
    snapshot, query = profile_query(library._context, profile.id)
    rows, today = np.array([len(snapshot) - 2, len(snapshot) - 1]), Today(snapshot, query.now, query.habits)
    by_text = today.adjusted(rows, np.ones(2), 1)
    by_source = today.adjusted(rows, np.ones(2), 1, bonus=np.ones(2))
    assert by_text[0] > 2 * by_text[1] and by_source[0] == by_source[1]


def test_learning_can_be_switched_off_and_its_events_erased(profile, clock):
    before = scores(profile)[url_of("stars", 9)]
    profile.record(url_of("stars", 0), "opened")
    profile.configure(learn_from_reading=False)
    profile.record(url_of("stars", 1), "opened")
    assert (scores(profile)[url_of("stars", 9)], profile.count_events()) == (before, 2)
    profile.configure(learn_from_reading=True)
    assert (profile.erase_events(), scores(profile)[url_of("stars", 9)]) == (2, before)
    assert len(profile.marked("read")) == 2


def test_events_are_bounded_and_a_bad_one_records_nothing(profile, clock, monkeypatch):
    with pytest.raises(NotFound):
        profile.record([url_of("code", 0), "https://unknown.example/"], "opened")
    with pytest.raises(BadInput, match="seen or opened"):
        profile.record(url_of("code", 0), "liked")
    with pytest.raises(TooLarge):
        profile.record(range(1, 1002), "seen")
    profile.record([10**6], "seen")
    assert (profile.count_events(), profile.marked("read")) == (0, [])
    monkeypatch.setattr(events, "MOST_PAGES", 5)
    profile.record(range(1, 10), "seen")
    assert profile.count_events() == 5


def test_weekly_opens_and_the_replay_show_it_working(library, profile, clock):
    assert (profile.weekly_opens(), profile.evaluate().replay) == ([], None)
    for day in range(8):
        wanted, rest = (
            arrive(library, "baking", [100 + day, 200 + day]),
            arrive(library, "code", range(100 + 4 * day, 104 + 4 * day)),
        )
        profile.record(wanted + rest + rest, "seen")
        profile.record(wanted, "opened")
        clock.now += DAY
    assert [(week.start.weekday(), week.seen, week.opened) for week in profile.weekly_opens()] == [
        (0, 42, 14),
        (0, 6, 2),
    ]
    replay = profile.evaluate().replay
    assert (replay.days, replay.cards, replay.ours, replay.newest_first) == (7, 14, 1, 0)


def test_reasons_name_an_open_and_only_words_that_both_pages_have(library, profile):
    vague = "People want time back, they said. " * 6
    store_pages(library, [page | {"text": page["text"] + vague} for page in map(sample_page, ["stars"] * 2, [70, 71])])
    profile.record(url_of("stars", 70), "opened")
    for item in profile.recommend(limit=40, variety=False).items:
        named = library.pages.get(item.because.pages[0].url, text=True)
        assert all(word in named.title + named.text for word in item.because.words)
        assert not {"people", "want", "time", "back"} & set(" ".join(item.because.words).split())
        if item.page.url == url_of("stars", 71):
            assert "which you opened" in item.because.sentence()
            break
    else:
        pytest.fail("The page that is most like the opened one is not listed")


def test_a_profiles_related_pages_leave_out_what_was_rated_or_read(library, profile):
    profile.mark(url_of("baking", 3), "read")
    done = set(urls("baking", range(4)))
    assert done <= set(urls_in(library.related(url_of("baking", 9), limit=23)))
    assert not done & set(urls_in(profile.related(url_of("baking", 9), limit=1000)))


def test_any_pages_can_be_put_in_order_of_best_match(library, profile):
    ids = [library.pages.get(url).id for url in (url_of("code", 5), url_of("baking", 5))]
    assert profile.best_match([10**6, *ids]) == [*ids[::-1], 10**6]
    assert library.profiles.add("blank").best_match(ids) == ids
    assert profile.best_match([]) == []


def test_under_classic_the_taste_is_that_of_the_top_rated_pages(profile):
    like(profile, "stars", 4, stars=4)
    like(profile, "code", 2, stars=1)
    profile.configure(scorer="classic")
    taste = profile.taste()
    assert ([(one.likes, one.share) for one in taste.interests], taste.disliked_words) == ([(3, 1)], {})
    assert set(taste.liked_words) <= {word for rating in profile.ratings()[-3:] for word in rating.page.words}
