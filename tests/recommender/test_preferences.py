"""Orders on pages: their attributes, the saved preference, and tweaks."""

import time

import pytest
from samples import like, sample_page, store_pages, topic_of, url_of, urls_in

from likelier.service import BadInput, NotFound
from likelier.store import pages

DAY = 86_400
GERMAN = {
    "url": "https://beispiel.example/de/1",
    "title": "Die Häuser der Stadt",
    "text": "Die Häuser in der alten Stadt sind sehr schön, und wir wollen die Häuser auch im nächsten Jahr besuchen.",
}


@pytest.fixture
def profile(stocked):
    now = int(time.time())
    dated = [sample_page("code", 20 + n, words=500 * n, published=now - n * 10 * DAY) for n in range(1, 6)]
    store_pages(stocked, [*dated, GERMAN])
    like(stocked.profile(), "code", 3)
    return stocked.profile()


def first_layer(profile, order):
    return {item.page.url for item in profile.recommend(order=order, limit=100).items if item.layer == 1}


def test_each_attribute(stocked, profile):
    assert first_layer(profile, "minutes") == first_layer(profile, "age") == {url_of("code", 25)}
    assert first_layer(profile, "FO(age > 15 and age < 25)") == {url_of("code", 22)}
    assert first_layer(profile, 'FO(site == "WWW.Beispiel.example")') == {GERMAN["url"]}
    assert first_layer(profile, 'FO(language == "de-AT")') == {GERMAN["url"]}
    assert first_layer(profile, 'FO(language == "german")') == {GERMAN["url"]}
    assert first_layer(profile, 'FO("Häusern" in keywords)') == {GERMAN["url"]}
    with_tomato = {page.url for page in stocked.pages.table() if "tomato" in page.keywords}
    assert first_layer(profile, 'FO("Tomatoes" in keywords)') == with_tomato


def test_pages_are_ordered_by_their_source(stocked, profile):
    [added] = stocked.sources.add(["https://feeds.example/all/"])
    store_pages(stocked, [sample_page("stars", 77, source_id=added.source.id)])
    assert first_layer(profile, 'FO(source == "https://feeds.example/all")') == {url_of("stars", 77)}


def test_a_wish_that_nothing_meets_empties_nothing_and_is_reported(profile):
    items = profile.recommend(order='NCO(FO(minutes <= 0), FO("yeti" in keywords), FO(site != "a.example"))').items
    assert [item.page.url for item in items] == urls_in(profile.recommend())
    assert {(item.layer, *item.unmet) for item in items} == {(1, "0 minutes or less", "about “yeti”")}


@pytest.mark.parametrize(
    ("days", "words"), [(0, "1 minute"), (0.0035, "5 minutes"), (0.5, "12 hours"), (1, "1 day"), (3.5, "3.5 days")]
)
def test_an_age_is_worded_in_a_unit_that_fits(library, days, words):
    assert library.describe_order(f"FO(age < {days})") == [f"under {words} old"]


def test_a_query_comes_ahead_of_the_saved_preference(profile):
    assert profile.configure(preference="fo( minutes>=4 )").preference == "FO(minutes >= 4)"
    long_ones = {url_of("code", number) for number in range(22, 26)}
    assert set(urls_in(profile.recommend(limit=4))) == long_ones
    found = urls_in(profile.recommend(limit=5, order='FO(language == "de")'))
    assert (found[0], set(found[1:])) == (GERMAN["url"], long_ones)
    assert profile.recommend(saved_preference=False).order == "SO(score)"


def test_a_bad_preference_is_refused_and_not_saved(profile):
    with pytest.raises(BadInput, match="did you mean minutes"):
        profile.configure(preference="FO(minuts < 3)", scorer="classic")
    assert (profile.settings().preference, profile.settings().scorer) == ("", "blend")
    with pytest.raises(NotFound):
        profile.configure(preference='SO(LIKE("https://unknown.example/"))')


def test_a_saved_preference_survives_the_pruning_of_a_page_that_it_names(stocked, profile):
    gone = stocked.pages.get(url_of("stars", 0))
    profile.configure(preference=f'LSPO(PREFER("{gone.url}", "{url_of("stars", 1)}"), SO(LIKE("{gone.url}")))')
    db = stocked._context.db
    with db.write():
        pages.remove(db, [gone.id])
    assert topic_of(urls_in(profile.recommend())[0]) == "code"


def test_tweaks_chain_and_undo(stocked, profile):
    page = url_of("code", 23)
    newer = stocked.tweak(page, "newer")
    longer = stocked.tweak(url_of("code", 21), "longer", order=newer)
    assert page not in urls_in(profile.recommend(order=newer, limit=100))
    assert urls_in(stocked.related(page, order=longer))[0] == url_of("code", 22)
    assert stocked.describe_order(longer)[:2] == ["over 2 minutes", "under 30 days old"]
    assert stocked.describe_order(stocked.undo_tweak(longer))[0] == "under 30 days old"
    assert stocked.undo_tweak(stocked.undo_tweak(newer)) == ""


@pytest.mark.parametrize(
    ("how", "value", "holds"),
    [
        ("shorter", None, lambda page: page.minutes < 7),
        ("elsewhere", None, lambda page: page.site != "code2.example"),
        ("site", "stars3.example", lambda page: page.site == "stars3.example"),
        ("with", "ovens", lambda page: "oven" in page.title + page.text),
        ("without", "kernel", lambda page: "kernel" not in page.title + page.text),
    ],
)
def test_a_tweak_puts_what_meets_it_first(stocked, profile, how, value, holds):
    page = url_of("code", 23)
    items = stocked.related(page, order=stocked.tweak(page, how, value), limit=100).items
    met = [holds(stocked.pages.get(item.page.id, text=True)) for item in items]
    assert met == sorted(met, reverse=True) == [not item.unmet for item in items]
    assert len(set(met)) == 2


def test_preferring_one_page_to_another_in_both_forms(stocked, profile):
    before = urls_in(profile.recommend(variety=False, limit=100))
    better, worse = url_of("garden", 1), before[0]
    over = urls_in(profile.recommend(order=stocked.tweak(better, "over", worse), variety=False, limit=100))
    assert over.index(better) < over.index(worse)
    assert [url for url in over if url != worse] == before[1:]
    closer = stocked.tweak(better, "closer", worse)
    assert "garden" in set(map(topic_of, first_layer(profile, closer)))
    assert "code" not in set(map(topic_of, first_layer(profile, closer)))


def test_a_tweaks_word_stays_text(stocked, profile):
    order = stocked.tweak(url_of("code", 0), "with", 'a") IO(score')
    assert stocked.describe_order(order)[0] == 'with “a") IO(score”'
    with pytest.raises(BadInput, match="no tweak 'cheaper'"):
        stocked.tweak(url_of("code", 0), "cheaper")
