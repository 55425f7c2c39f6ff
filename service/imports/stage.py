"""The long part of an import: its pages are stored out of sight, and the rest is kept for the last transaction."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from ...common.addresses import key_of
from ...common.errors import StoreError, TooLarge
from ...common.records import OWNER, PUBLIC, NewPage, Predetermined
from ...profile.formats.records import (
    ImportedPage,
    ImportedRating,
    ImportedSource,
    ProfileRecord,
    Record,
    Skip,
)
from ...store import imports, pages
from ...store.notes import Note
from ..context import Context
from .extraction import batches, extracted

MAX_SKIPPED = 100_000
MAX_SOURCES = 10_000

NO_PAGE = "The export lacks the page that this is about"

_ONLY_SOURCES = ("opml", "youtube")


@dataclass
class RowCounts:
    """Every row ends up in exactly one of these."""

    added: int = 0
    known: int = 0
    skipped: list[Skip] = field(default_factory=list)

    def count(self, new: bool) -> None:
        self.added += new
        self.known += not new

    def skip(self, skip: Skip) -> None:
        if len(self.skipped) >= MAX_SKIPPED:
            raise TooLarge(f"Over {MAX_SKIPPED:,} rows cannot be used, such as row {skip.row} ({skip.reason})")
        self.skipped.append(skip)


class Staging:
    def __init__(self, context: Context, import_id: int, format: str) -> None:
        self._context = context
        self.format = format
        self.id = import_id
        self.counts = RowCounts()
        self.sources: list[ImportedSource] = []
        self.profile_records: list[ProfileRecord] = []
        self.ratings: list[tuple[ImportedRating, bool]] = []
        """Each with whether its row also brought a new page. These rows are not counted yet."""
        self.notes: dict[Note, None] = {}
        """Those whose page and profile have been found, in the file's order."""
        self.predetermined: dict[int, Predetermined] = {}
        self.owner_only: list[int] = []
        self.known_pages: list[int] = []
        """Those that the file holds, and not merely rates, and that the library had already."""

    def take(self, records: Iterable[Record], on_batch: Callable[[int], None]) -> None:
        """`on_batch` is told how many rows have been dealt with so far."""
        unknown = filter(None, (self._unknown(batch, on_batch) for batch in batches(self._pages(records))))
        with closing(extracted(unknown)) as results:
            for batch, new_pages in results:
                self._store(batch, new_pages)

    def _pages(self, records: Iterable[Record]) -> Iterator[ImportedPage]:
        """The pages among the records. The others are set aside. A member restores pages as their own."""
        is_owner = self._context.account == OWNER
        if self.format in _ONLY_SOURCES:
            self._context.require_owner("import sources")
        for record in records:
            match record:
                case ImportedPage():
                    if not record.private and not is_owner:
                        if self.format != "likelier":
                            self._context.require_owner("import pages for everyone")
                        record.private = True
                    yield record
                case Skip():
                    self.counts.skip(record)
                case ImportedSource() if not is_owner:
                    self.counts.skip(Skip(record.row, "Only the library's owner may import sources", record.name))
                case ImportedSource():
                    self.sources.append(record)
                    if len(self.sources) > MAX_SOURCES:
                        raise TooLarge(f"A file may have at most {MAX_SOURCES:,} sources")
                case ImportedRating():
                    self.ratings.append((record, False))
                case _:
                    self.profile_records.append(record)

    def _holder(self, item: ImportedPage) -> int:
        return self._context.account if item.private else PUBLIC

    def _unknown(self, batch: list[ImportedPage], on_batch: Callable[[int], None]) -> list[ImportedPage]:
        """Those that the library lacks. A saved link finds its page with its fragment or without, as `rate` does."""
        spellings = [
            (key_of(item.url, fragment=True), key_of(item.url)) if item.vote and "#" in item.url else (item.key,)
            for item in batch
        ]
        keys = {key for spelling in spellings for key in spelling}
        found = {holder: imports.find(self._context.db, keys, holder) for holder in set(map(self._holder, batch))}
        unknown = []
        for item, spelling in zip(batch, spellings, strict=True):
            if key := next((key for key in spelling if key in found[self._holder(item)]), None):
                item.key = key
                if not item.vote:
                    self.known_pages.append(found[self._holder(item)][key])
                self._count(item, new=False)
            else:
                unknown.append(item)
        on_batch(self.counts.added + self.counts.known + len(self.counts.skipped) + len(self.ratings))
        return unknown

    def _store(self, batch: list[ImportedPage], new_pages: list[NewPage | Skip]) -> None:
        db = self._context.db
        with db.write(durable=False):
            self.check_still_open()
            seen = set(imports.find(db, (item.key for item in batch), -self.id))
            new: list[tuple[ImportedPage, NewPage]] = []
            for item, page in zip(batch, new_pages, strict=True):
                if isinstance(page, Skip):
                    self.counts.skip(page)
                    continue
                self._count(item, new=item.key not in seen)
                if item.key not in seen:
                    seen.add(item.key)
                    new.append((item, page._replace(holder=-self.id)))
            stored = pages.put(db, [page for _, page in new], self._context.now())
            placed = [(item, one.id) for (item, _), one in zip(new, stored, strict=True)]
            imports.note_pages(db, self.id, [(page, self._holder(item), item.origin.source) for item, page in placed])
            for item, page in placed:
                if item.origin.aliases:
                    imports.add_aliases(db, self.id, page, item.origin.aliases)
                if item.origin.owner_only and not item.private:
                    self.owner_only.append(page)
                if item.origin.predetermined and not item.private:
                    self.predetermined[page] = item.origin.predetermined

    def _count(self, item: ImportedPage, *, new: bool) -> None:
        if item.vote:
            rating = ImportedRating(item.row, None, item.key, item.vote, item.title, item.starred, item.notes)
            self.ratings.append((rating, new))
        else:
            self.counts.count(new)

    def check_still_open(self) -> None:
        if not imports.is_open(self._context.db, self.id):
            raise StoreError("The import was cleared away while it ran; nothing was imported")
