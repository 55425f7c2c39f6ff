"""Undo takes back only what its import gave, whatever has happened since."""

import io

import pytest
from import_samples import SAMPLES, A, B, import_pages, ratings_of, stream

from likelier.service import Library
from likelier.store import pages


def add(library, text):
    return library.imports.add(stream(text)).id


def merge(library, old, new):
    with library._context.db.write():
        pages.merge(library._context.db, library.pages.get(old).id, into=library.pages.get(new).id)


def saved(library):
    return [page.url for page in library.profile().marked("saved")]


@pytest.fixture
def saves_a(tmp_path):
    """An export in which the page A is saved."""
    with Library(tmp_path / "other.db") as other:
        import_pages(other, [{"url": A}])
        other.profile().mark(A, "saved")
        other.exports.everything(out := io.BytesIO())
    return out.getvalue()


def test_a_feed_since_added_by_hand_stays(library):
    import_id = add(library, SAMPLES["opml"][0])
    library.sources.add(B)
    assert library.imports.undo(import_id).sources == 1
    assert [source.url for source in library.sources.list()] == [B]


@pytest.mark.parametrize(("old", "new"), [(A, B), (B, A)])
def test_a_rating_by_hand_that_lost_in_a_merge_comes_back(library, old, new):
    import_pages(library, [{"url": A}, {"url": B}])
    library.profile().rate(B, 1)
    import_id = add(library, f"url,rating\n{A},5\n")
    merge(library, old, new)
    assert ratings_of(library) == [(new, 5, False)]
    library.imports.undo(import_id)
    assert ratings_of(library) == [(new, 1, False)]


@pytest.mark.parametrize(("first", "left"), [(0, 4), (1, 5)])
def test_merged_ratings_of_two_imports_go_one_at_a_time(library, first, left):
    ids = [add(library, f"url,starred\n{A},yes\n"), add(library, B)]
    merge(library, B, A)
    library.imports.undo(ids[first])
    assert ratings_of(library) == [(A, left, True)]
    library.imports.undo(ids[1 - first])
    assert ratings_of(library) == saved(library) == []


def test_a_mark_given_again_by_hand_stays(library, saves_a):
    import_id = add(library, saves_a)
    library.profile().mark(A, "saved")
    library.imports.undo(import_id)
    assert saved(library) == [A]


@pytest.mark.parametrize(("old", "new"), [(A, B), (B, A)])
@pytest.mark.parametrize("by_hand", [True, False])
def test_a_merged_mark_stays_only_if_it_was_also_given_by_hand(library, saves_a, old, new, by_hand):
    import_pages(library, [{"url": B}])
    library.profile().mark(B, "saved", by_hand)
    import_id = add(library, saves_a)
    merge(library, old, new)
    library.imports.undo(import_id)
    assert saved(library) == ([new] if by_hand else [])
