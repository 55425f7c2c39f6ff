"""What `blend` does only in a library of thousands of pages."""

import numpy as np
import pytest

from likelier.common.features import SCALE, WIDTH, Features
from likelier.common.records import NewPage
from likelier.recommender.index import segments
from likelier.recommender.scoring import spaces
from likelier.recommender.scoring.scorers import likeness
from likelier.service import Library
from likelier.store import pages

RARE, COMMON = 1, 2
SEED, WITH_RARE, WITH_COMMON, IN_A_CROWD, APART = range(5)


def page(number, terms, embedding):
    unit = np.rint(SCALE * embedding / np.linalg.norm(embedding)).clip(-127, 127).astype(np.int8)
    hashes, counts = np.array(terms, "<u4").tobytes(), bytes([2] * len(terms))
    features = Features("en", 1, 100, {}, [], hashes, counts, ["word"] * len(terms), unit.tobytes(), b"")
    return NewPage(f"https://a.example/{number}", f"a.example/{number}", f"Page {number}", "", features)


def planted(path, size):
    """A tenth of the pages have the common term, and a third lie around one direction, which is the crowd."""
    rng = np.random.default_rng(0)
    embeddings = rng.normal(size=(size, WIDTH))
    embeddings[IN_A_CROWD::3] += 2 * rng.normal(size=WIDTH)
    terms = [[1000 + number, *[COMMON] * (number % 10 == 9)] for number in range(size)]
    terms[SEED], terms[WITH_RARE], terms[WITH_COMMON] = [RARE, COMMON], [RARE], [COMMON]
    with Library(path) as library, library._context.db.write():
        pages.put(library._context.db, list(map(page, range(size), terms, embeddings)), 0)
    return path


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    return {size: planted(folder / f"{size}.db", size) for size in (400, 1600, 5200)}


@pytest.mark.parametrize(("size", "extra_power"), [(400, 0), (1600, 0.253), (5200, 0.5)])
def test_a_rare_term_counts_for_more_as_the_library_grows(libraries, size, extra_power):
    with Library(libraries[size]) as library:
        space = library._context.index.snapshot().derived(spaces.TermSpace)
        term_weights, _ = space.vectors(np.array([SEED])).summed(np.ones(1))[:2]
    rare, common = (1 + np.log((1 + size) / (1 + count)) for count in (2, 2 + size // 10))
    assert term_weights[RARE] / term_weights[COMMON] == pytest.approx((rare / common) ** (2 + extra_power), rel=0.01)


@pytest.mark.parametrize(("size", "low", "high"), [(400, 1, 1), (1600, 0.7, 0.9), (5200, 0.5, 0.7)])
def test_a_page_in_a_crowd_is_marked_down_as_the_library_grows(libraries, size, low, high):
    with Library(libraries[size]) as library:
        prior = library._context.index.snapshot().derived(spaces.TermSpace).prior
    assert low <= prior[IN_A_CROWD] / prior[APART] <= high


def test_a_scan_of_many_blocks_agrees_with_comparing_pages_one_by_one(libraries, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_SIZE", 1000)
    with Library(libraries[5200]) as library:
        snapshot = library._context.index.snapshot()
        assert len(snapshot.blocks) == 6
        scoring, rows = likeness(snapshot, SEED), np.arange(0, len(snapshot), 13)
        one_by_one = scoring.contributions(scoring.space.vectors(rows), rows).sum(axis=1)
        assert scoring.scores[rows] == pytest.approx(one_by_one, abs=2e-3)
        found = [item.page.id - 1 for item in library.related(SEED + 1, limit=1).items]
        assert found == [WITH_RARE]
