"""Turning imported pages into pages that are ready to store, in batches and on every core."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace

from ...common.errors import BadInput
from ...common.processes import in_order
from ...common.records import NewPage
from ...content.document import Document
from ...profile.formats.fields import title_from
from ...profile.formats.records import ImportedPage, Skip, title_of

BATCH_PAGES = 1500
BATCH_CHARACTERS = 1_000_000
"""A batch ends at either size, which bounds both memory and the time for which it holds the write lock."""


def batches(pages: Iterable[ImportedPage]) -> Iterator[list[ImportedPage]]:
    batch: list[ImportedPage] = []
    size = 0
    for page in pages:
        batch.append(page)
        size += len(page.text) + len(page.html)
        if len(batch) >= BATCH_PAGES or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def extracted(work: Iterable[list[ImportedPage]]) -> Generator[tuple[list[ImportedPage], list[NewPage | Skip]]]:
    """Each batch, with what became of each of its pages."""
    return in_order(_extract, ((batch, batch) for batch in work))


def _extract(batch: list[ImportedPage]) -> list[NewPage | Skip]:
    from ...content.ingest import new_pages

    documents = [_document(page) for page in batch]
    readable = [(page.url, one) for page, one in zip(batch, documents, strict=True) if isinstance(one, Document)]
    stored = iter(new_pages(readable))
    return [
        one if isinstance(one, Skip) else next(stored)._replace(key=page.key, kind=page.kind)
        for page, one in zip(batch, documents, strict=True)
    ]


def _document(page: ImportedPage) -> Document | Skip:
    """What the file says about a page wins over what its markup says."""
    if not page.html:
        return Document(page.title, page.text, language=page.origin.language, published=page.published)
    from ...content.html import read_fragment, read_html

    try:
        read = read_fragment(page.html, page.url) if page.private else read_html(page.html, page.url, links=False)
    except BadInput as error:
        return Skip(page.row, str(error))
    title = page.title or title_of(read.title) or title_from(page.url)
    return replace(read, title=title, published=read.published if page.published is None else page.published)
