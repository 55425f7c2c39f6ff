"""Turning imported pages into pages that are ready to store, in batches and on every core."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import replace

from ...common.errors import BadInput
from ...common.processes import in_order
from ...common.records import NewPage
from ...content.document import Document
from ...profile.formats.fields import title_from
from ...profile.formats.records import ImportedPage, Markup, Skip, title_of

BATCH_PAGES = 1500
BATCH_CHARACTERS = 1_000_000
"""A batch ends at either size, which bounds both memory and the time for which it holds the write lock."""


def batches(pages: Iterable[ImportedPage]) -> Iterator[list[ImportedPage]]:
    batch: list[ImportedPage] = []
    size = 0
    for page in pages:
        batch.append(page)
        size += len(page.text) + len(page.html) + len(page.notes)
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
    results = iter(new_pages(readable))
    return [
        one if isinstance(one, Skip) else _as_imported(next(results), page)
        for page, one in zip(batch, documents, strict=True)
    ]


def _as_imported(new: NewPage, page: ImportedPage) -> NewPage:
    details = new.details._replace(**{name: value for name, value in page.details._asdict().items() if value})
    return new._replace(key=page.key, kind=page.kind, details=details, first_seen=page.origin.first_seen)


def _document(page: ImportedPage) -> Document | Skip:
    """What the file says about a page wins over what its markup says."""
    try:
        read = _read_markup(page) if page.html else Document("", "")
    except BadInput as error:
        if not page.vote and not page.text.strip():
            return Skip(page.row, str(error), page.title or page.url)
        read = Document("", "")  # The rating or the text is worth having without it.
    text = page.text if page.text.strip() or not read.text else read.text
    return replace(
        read,
        title=page.title or title_of(read.title),
        text="\n\n".join(filter(None, [text, page.notes])),
        language=page.origin.language or read.language,
        published=read.published if page.published is None else page.published,
    )


def _read_markup(page: ImportedPage) -> Document:
    from ...content.html import read_fragment, read_html
    from ...content.sanitize import sanitize

    match page.markup:
        case Markup.PAGE:
            read = read_html(page.html, page.url, links=False)
            return read if read.title else replace(read, title=title_from(page.url))
        case Markup.FRAGMENT:
            return read_fragment(page.html, page.url)
        case Markup.STORED:
            return Document("", "", sanitize(page.html))
