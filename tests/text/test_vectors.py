import random
import string

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from samples import sample_page

from likelier.common.arrays import weighted_sum
from likelier.common.features import COLUMNS, PAIR, SCALE, SKETCH, TERMS, WIDTH
from likelier.content.text import extract_features, terms
from likelier.content.text.minhash import FEWEST_WORDS


def prose(seed, words):
    rng = random.Random(seed)
    vocabulary = ["".join(random.Random(number).choices(string.ascii_lowercase, k=7)) for number in range(150)]
    return " ".join(rng.choice(["the", "of", "and"] if rng.random() < 0.4 else vocabulary) for _ in range(words))


def codes(features):
    return np.frombuffer(features.terms, "<u4")


def overlap(first, second):
    return np.mean(np.frombuffer(first.sketch, np.uint8) == np.frombuffer(second.sketch, np.uint8))


def test_terms_are_stems_and_adjacent_pairs_with_the_title_counted_twice():
    found = extract_features("Machine learning", "Machines learn. Cats of Rome")
    counts = {"machine": 3, "learning": 3, "machine learning": 3, "cats": 1, "rome": 1}
    assert dict(zip(found.term_words, found.counts, strict=True)) == counts
    assert [code >= PAIR for code in codes(found)] == [" " in word for word in found.term_words]


def test_stored_hashes_never_change():
    found = extract_features("Machine learning", "the quick brown fox jumps over the lazy dog and " * 4)
    assert codes(found)[found.term_words.index("machine learning")] == 2695089287
    assert found.sketch[:8].hex() == "4c8502b0657290ca"


def test_a_long_page_keeps_its_frequent_terms_and_caps_their_counts():
    found = extract_features("", prose(0, 2000) + " the volcano" * 300)
    assert len(codes(found)) == len(found.counts) == len(found.term_words) == TERMS
    assert (found.term_words[0], found.counts[0]) == ("volcano", 255)
    assert found.keywords["volcano"] == 300
    assert len(set(codes(found) % COLUMNS)) == TERMS


def test_of_terms_that_share_a_column_the_better_is_kept(monkeypatch):
    monkeypatch.setattr(terms, "COLUMNS", 8)
    found = extract_features("", prose(0, 200) + " the volcano" * 30)
    assert sorted(codes(found) % 8) == list(range(8))
    assert "volcano" in found.term_words


def test_embeddings_are_scaled_unit_vectors_that_know_synonyms():
    titles = ["Doctors treat a disease", "Physicians cure an illness", "Stock markets fall"]
    doctors, physicians, markets = (np.frombuffer(extract_features(t, "").embedding, np.int8) / SCALE for t in titles)
    assert doctors.shape == (WIDTH,)
    assert np.linalg.norm(doctors) == pytest.approx(1, abs=0.01)
    assert doctors @ physicians > doctors @ markets + 0.3


def test_a_phrase_counts_wherever_it_stands():
    assert "solar wind" in extract_features("", prose(0, 5000) + " the solar wind" * 40).term_words


def test_a_sum_of_no_rows_is_zero_whatever_lies_in_memory():
    nothing = as_strided(np.full(WIDTH, np.nan, np.float32), (0, WIDTH), (0, 0))
    assert weighted_sum(nothing[:, 0], nothing).tolist() == [0] * WIDTH


def test_a_long_text_is_embedded_from_all_of_its_parts():
    baking, stars = (sample_page(topic, 1, words=3000)["text"] for topic in ("baking", "stars"))
    both, *parts = (
        np.frombuffer(extract_features("", text).embedding, np.int8) / SCALE
        for text in (f"{baking} {stars}", baking, stars)
    )
    assert min(both @ part for part in parts) > parts[0] @ parts[1] + 0.2


def test_a_sketch_estimates_the_share_of_text_in_common():
    shares = [
        overlap(extract_features("", f"{prose(n, 200)} {prose(n + 100, 200)}"), extract_features("", prose(n, 200)))
        for n in range(20)
    ]
    assert np.mean(shares) == pytest.approx(0.5, abs=0.05)


def test_a_short_text_has_no_sketch():
    assert extract_features("A long headline " * 20, prose(0, FEWEST_WORDS - 1)).sketch == b""
    assert len(extract_features("", prose(0, FEWEST_WORDS)).sketch) == SKETCH
