"""What every scorer promises, and what `blend` adds."""

import numpy as np
import pytest
from samples import TOPICS, like, sample_page, store_pages, topic_of, url_of, urls_in

from likelier.recommender.scoring.feedback import Feedback
from likelier.recommender.scoring.scorers import SCORERS
from likelier.recommender.scoring.words import distinct, label
from likelier.service import BadInput, NotFound

each_scorer = pytest.mark.parametrize("scorer", SCORERS)


def scores(result):
    return {item.page.url: item.score for item in result.items}


@each_scorer
def test_the_planted_topic_comes_first_and_rated_pages_do_not(stocked, scorer):
    like(stocked.profile(), "cycling", 3)
    found = urls_in(stocked.profile().recommend(limit=100, scorer=scorer, variety=False))
    assert set(found[:9]) == {url_of("cycling", number) for number in range(3, 12)}
    assert len(found) == 57


@each_scorer
def test_a_score_is_the_sum_of_what_the_rated_pages_give(stocked, scorer):
    snapshot = stocked._context.index.snapshot()
    scoring = SCORERS[scorer](snapshot, Feedback.of_ratings({1: 5, 2: 5, 6: 4, 3: 1, 4: 2, 5: 3}), False)
    rows = np.arange(len(snapshot))
    parts = scoring.contributions(scoring.space.vectors(rows), rows)
    assert parts.sum(axis=1) + scoring.bonus(rows) == pytest.approx(scoring.scores, abs=2e-3)


@each_scorer
def test_reasons_name_the_pages_and_words_behind_the_score(stocked, scorer):
    like(stocked.profile(), "cycling", 2)
    like(stocked.profile(), "stars", 2)
    for item in stocked.profile().recommend(limit=10, scorer=scorer).items:
        topic, text = topic_of(item.page.url), stocked.pages.get(item.page.id, text=True).text + item.page.title
        first = item.because.pages[0]
        assert (topic_of(first.url), first.rating) == (topic, 5)
        assert set(item.because.words[0].split()) & set(TOPICS[topic].split())
        assert all(word in text for phrase in item.because.words for word in phrase.split())


@each_scorer
def test_a_stateless_request_agrees_with_a_profile_and_stores_nothing(stocked, scorer):
    ratings = {url_of("code", 0): 5, url_of("code", 1): 4, url_of("garden", 0): 5, url_of("stars", 0): 1}
    changes = stocked._context.db.conn.total_changes
    stateless = stocked.recommend(ratings, scorer=scorer, variety=False)
    assert stocked.recommend({url_of("code", 0): 4}, scorer=scorer).ready
    assert stocked._context.db.conn.total_changes == changes
    for url, stars in ratings.items():
        stocked.profile().rate(url, stars)
    assert scores(stocked.profile().recommend(scorer=scorer, variety=False)) == scores(stateless)
    assert not any(item.new or item.exploring for item in stocked.recommend(ratings, scorer=scorer).items)


def test_a_stateless_request_needs_a_like_of_a_known_page(stocked):
    with pytest.raises(BadInput, match="at least one like"):
        stocked.recommend({url_of("code", 0): 2})
    with pytest.raises(NotFound, match="no page"):
        stocked.recommend({"https://unknown.example/": 5})
    with pytest.raises(BadInput, match="at most 20,000"):
        stocked.recommend({f"https://a.example/{number}": 5 for number in range(20_001)})


def test_stars_weigh_in_and_dislikes_push_away(stocked):
    def score_of_stars_page(stars):
        ratings = {url_of("code", 0): 5, url_of("stars", 0): stars}
        return scores(stocked.recommend(ratings, limit=100, variety=False))[url_of("stars", 5)]

    by_stars = [score_of_stars_page(stars) for stars in range(1, 6)]
    assert by_stars == sorted(set(by_stars))


def test_one_five_star_page_does_not_displace_other_interests(stocked):
    like(stocked.profile(), "baking", 4, stars=4)
    like(stocked.profile(), "stars", 1)
    assert {topic_of(url) for url in urls_in(stocked.profile().recommend(limit=10))} == {"baking", "stars"}


def test_related_pages_come_from_both_tables_and_at_once(stocked):
    stocked.pages.set_predetermined(url_of("garden", 4))
    assert stocked.related(url_of("garden", 0)).items
    store_pages(stocked, [sample_page("garden", 50)])
    found = urls_in(stocked.related(url_of("garden", 50), limit=12))
    assert set(found) == {url_of("garden", number) for number in range(12)}


def test_interests_and_words(stocked):
    like(stocked.profile(), "baking", 6)
    like(stocked.profile(), "stars", 3)
    like(stocked.profile(), "code", 2, stars=1)
    taste = stocked.profile().taste()
    assert [(interest.likes, round(interest.share, 2)) for interest in taste.interests] == [(6, 0.56), (3, 0.44)]
    labelled = [taste.interests[0].words, taste.interests[1].words, list(taste.liked_words), list(taste.disliked_words)]
    for words, topic in zip(labelled, ["baking", "stars", "baking", "code"], strict=True):
        assert set(words[0].split()) <= set(TOPICS[topic].split())


def test_a_disliked_page_is_never_given_as_a_reason(library):
    store_pages(library, [sample_page(topic, number) for topic in ("stars", "code") for number in range(70)])
    likes = {url_of("stars", number): 5 for number in range(60)}
    items = library.recommend(likes | {url_of("code", 0): 1}, limit=10).items
    assert {page.rating for item in items for page in item.because.pages} == {5}


def test_two_words_of_a_name_are_shown_as_one_phrase():
    ranked = ["kong", "border", "hong", "state", "border guard", "hong kong", "kong island", "visa", "police"]
    assert distinct(ranked, 4) == ["hong kong", "border", "state", "visa"]
    assert distinct(["border", "border guard", "guard", "visa"], 4) == ["border guard", "visa"]


def test_a_label_keeps_the_capitals_of_names():
    text = "Goals win cups. Real Madrid scored two goals for the BBC."
    assert label(["cups", "real madrid", "goals", "bbc"], text) == "Cups, Real Madrid and goals"
    assert (label(["bbc"], text), label([], text)) == ("BBC", "")


def test_evaluation_says_when_there_are_too_few_ratings(stocked):
    like(stocked.profile(), "baking", 9)
    evaluation = stocked.profile().evaluate()
    assert evaluation.scorers == []
    assert "Too few ratings" in evaluation.verdict


def test_evaluation_tells_a_real_taste_from_a_random_one(stocked):
    like(stocked.profile(), "baking", 10)
    like(stocked.profile(), "code", 5, stars=1)
    for accuracy in stocked.profile().evaluate().scorers:
        assert min(accuracy.auc, accuracy.over_dislikes, accuracy.in_top_20) > 0.9
    fickle = stocked.profiles.add("fickle")
    for topic in TOPICS:
        like(fickle, topic, 2)
    assert all(accuracy.auc < 0.7 for accuracy in fickle.evaluate().scorers)
