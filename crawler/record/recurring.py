"""Finding the paragraphs that recur across a sample of a source's pages."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ...store.boilerplate import SamplePage
from ..urls import scope
from ..urls.parsed import parse

MIN_PAGES, MIN_SHARE = 3, 0.4
MIN_LENGTH = 40
"""A shorter paragraph, such as a heading, is boilerplate only beside a longer one or as a page's whole text."""

_MIN_OWN_LENGTH = 80


def recurring_paragraphs(sample: Sequence[SamplePage]) -> list[str]:
    pages = _distinct(sample)
    texts = [[part for part in page.text.split("\n\n") if part and part != page.title] for page in pages]
    anywhere = Counter(paragraph for text in texts for paragraph in set(text))
    # A tag page that only repeats whole posts does not make those posts boilerplate.
    stories = [
        text
        for page, text in zip(pages, texts, strict=True)
        if page.is_entry or sum(len(part) for part in text if anywhere[part] == 1) >= _MIN_OWN_LENGTH
    ]
    counts = Counter(paragraph for text in stories for paragraph in set(text))
    needed = 2 if _are_two_of_a_kind(pages, texts, anywhere) else max(MIN_PAGES, MIN_SHARE * len(pages))
    common = {paragraph for paragraph, count in counts.items() if count >= needed}
    found: dict[str, None] = {}
    for text in stories if common else []:
        for run in _runs(text, common):
            if len(run) == len(text) or any(map(_is_prose, run)):
                found.update(dict.fromkeys(run))
    return list(found)


def _distinct(sample: Sequence[SamplePage]) -> list[SamplePage]:
    """One page for each title, and for each name in a site's languages and versions."""
    by_title = {page.title: page for page in sample}
    by_name = {
        page.url if page.is_entry else scope.last_segment(page.url) + parse(page.url).search: page
        for page in by_title.values()
    }
    return list(by_name.values())


def _are_two_of_a_kind(pages: list[SamplePage], texts: list[list[str]], counts: Counter[str]) -> bool:
    """Whether a feed's only two entries have pages that are mostly the same."""
    if len(pages) != 2 or not all(page.is_entry and not page.has_feed_text for page in pages):
        return False
    return all(2 * sum(len(part) for part in text if counts[part] == 2) > sum(map(len, text)) for text in texts)


def _runs(text: list[str], common: set[str]) -> list[list[str]]:
    """The stretches of consecutive common paragraphs."""
    return [list(run) for is_common, run in groupby(text, common.__contains__) if is_common]


def _is_prose(paragraph: str) -> bool:
    """Code, tables and signatures recur in a manual's pages, and belong there."""
    letters = sum(character.isalpha() or character == " " for character in paragraph)
    return len(paragraph) >= MIN_LENGTH and letters >= 0.8 * len(paragraph)
