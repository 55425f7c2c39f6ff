"""Describing many pages in order, on every core once there are enough of them to pay for starting the workers."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from ...common.errors import BadInput
from ...common.features import Features
from ...common.processes import Workers, usable_cores
from ...profile.formats.entries import Item, title_of
from ...profile.formats.fields import title_from

BATCH_PAGES = 1500
BATCH_CHARACTERS = 1_000_000
"""A batch ends at either size, which bounds both memory and the time for which it holds the write lock."""

_NICENESS = 12
_MOST_AHEAD = 24
_SMALL = 2
"""A job of up to this many batches is done in this process."""

A = TypeVar("A")
K = TypeVar("K")
R = TypeVar("R")


class Draft(NamedTuple):
    url: str
    title: str
    text: str
    html: str
    is_excerpt: bool
    language: str | None


class Described(NamedTuple):
    """`text` is None when it is the one that was given, which spares sending it back through a pipe."""

    title: str
    text: str | None
    published: int | None
    features: Features


Outcome = Described | str
"""A page's description, or the reason why it has none."""


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += len(item.text) + len(item.html)
        if len(batch) >= BATCH_PAGES or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def described(work: Iterable[list[Item]]) -> Generator[tuple[list[Item], list[Outcome]]]:
    return in_order(_describe, ((batch, _drafts(batch)) for batch in work))


def in_order(function: Callable[[A], R], jobs: Iterable[tuple[K, A]]) -> Generator[tuple[K, R]]:
    """For each label and argument, the label and the result. Only a few jobs are taken ahead of the caller."""
    jobs = iter(jobs)
    first = list(islice(jobs, _SMALL + 1))
    if len(first) <= _SMALL or usable_cores() == 1:
        yield from ((label, function(argument)) for label, argument in chain(first, jobs))
        return
    # The caller cannot be shared out, so it comes first for a core.
    with Workers(niceness=_NICENESS) as pool:
        waiting: deque[tuple[K, Future[R]]] = deque()
        for label, argument in chain(first, jobs):
            waiting.append((label, pool.submit(function, argument)))
            # While the workers are starting up, there is time to read further ahead.
            while len(waiting) > 3 * pool.count and (waiting[0][1].done() or len(waiting) > _MOST_AHEAD):
                ready, future = waiting.popleft()
                yield ready, future.result()
        yield from ((label, future.result()) for label, future in waiting)


def _drafts(batch: list[Item]) -> list[Draft]:
    return [Draft(one.url, one.title, one.text, one.html, one.private, one.origin.language) for one in batch]


def _describe(drafts: list[Draft]) -> list[Outcome]:
    from ...content.text import extract_all

    read = [_readable(draft) for draft in drafts]
    good = [one[0] for one in read if not isinstance(one, str)]
    features = iter(extract_all([(one.title, one.text, one.language) for one in good]))
    return [
        one
        if isinstance(one, str)
        else Described(one[0].title, one[0].text if draft.html else None, one[1], next(features))
        for draft, one in zip(drafts, read, strict=True)
    ]


def _readable(draft: Draft) -> tuple[Draft, int | None] | str:
    """The draft with its text and any date, or the reason why it has none."""
    try:
        return _without_markup(draft) if draft.html else (draft, None)
    except BadInput as error:
        return str(error)


def _without_markup(draft: Draft) -> tuple[Draft, int | None]:
    from ...content.html import fragment_text, read_html

    if draft.is_excerpt:
        return draft._replace(text=fragment_text(draft.html)), None
    page = read_html(draft.html, draft.url, links=False)
    title = draft.title or title_of(page.title) or title_from(draft.url)
    return draft._replace(title=title, text=page.text, language=page.language), page.published
