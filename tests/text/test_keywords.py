import random
from collections import Counter

import pytest

from likelier.common.features import KEYWORDS
from likelier.content.text import extract_features, stems_of
from likelier.content.text.tokenize import LONGEST_WORD

FORMS = {
    "negoti": ["negotiation", "Negotiations", "negotiating", "negotiated"],
    "comput": ["computer", "computers", "computing"],
    "system": ["system", "SYSTEMS"],
    "interest": ["interest", "interesting"],
    "web": ["web"],
} | {f"zq{letter}k": [f"zq{letter}k"] for letter in "abcdefghijklmnopqrst"}


@pytest.mark.parametrize("seed", range(30))
def test_keywords_are_the_commonest_stems_with_ties_in_alphabetical_order(seed):
    rng = random.Random(seed)
    stems = rng.choices(list(FORMS), k=rng.randint(4, 120))
    words = [rng.choice(FORMS[stem]) + rng.choice([" of the", ", and", "'s", ". It is"]) for stem in stems]
    found = extract_features(" ".join(words[:3]), " ".join(words[3:]), "en")
    expected = sorted(Counter(stems).items(), key=lambda item: (-item[1], item[0]))[:KEYWORDS]
    assert list(found.keywords.items()) == expected
    for stem, word in zip(found.keywords, found.keyword_words, strict=True):
        assert word in [form.lower() for form in FORMS[stem]]


def test_names_of_programming_languages_survive():
    found = extract_features(
        "C++, C# or C?", "We compared Go and R with (C++), C++20 and F#, but x and y are not in it."
    )
    assert found.keywords == {"c++": 3, "c": 1, "c#": 1, "compar": 1, "f#": 1, "go": 1, "r": 1}


@pytest.mark.parametrize("noise", ["2024", "3.14", "don't", "WON’T", "R&D", "it's", "https://example.org/a", "— ©"])
def test_what_is_not_a_subject_is_no_keyword(noise):
    assert extract_features("", f"The kettle and the {noise} of it").keywords == {"kettl": 1}


@pytest.mark.parametrize("spelling", ["ﬁreﬂy", "fire\u00adfly", "ｆｉｒｅｆｌｙ", "Firefly™", "“FIREFLY”", "firefly’s"])
def test_typography_does_not_change_a_word(spelling):
    assert extract_features("", f"This is the one that we all have, and it is a {spelling}").keywords == {"firefli": 1}


def test_a_run_past_the_longest_word_is_no_keyword():
    assert list(extract_features("k" * LONGEST_WORD, "q" * (LONGEST_WORD + 1)).keywords) == ["k" * LONGEST_WORD]
    assert stems_of("q" * (LONGEST_WORD + 1)) == set()


@pytest.mark.parametrize(
    ("typed", "title", "language"),
    [
        ("Negotiations", "The negotiated peace", "en"),
        ("c++", "Modern C++", "en"),
        ("r", "Plots in R", "en"),
        ("Häuser", "Das Haus ist nicht groß", "de"),
        ("пакетами", "Установка пакетов и обновление системы", "ru"),
        ("软件", "我们使用这个软件管理系统", "zh"),
    ],
)
def test_a_typed_word_finds_its_keyword(typed, title, language):
    keywords = extract_features(title, "", language).keywords.keys()
    assert stems_of(typed) & keywords
    assert stems_of(typed, language) <= keywords


def test_naming_the_language_avoids_other_languages_stems():
    assert "rat" in stems_of("rate")
    assert stems_of("rate", "en") == {"rate"}


def test_a_pile_of_accents_is_dropped():
    assert extract_features("", "kettle" + "\u0301\u0316" * 100_000).keywords == {"kettl": 1}
