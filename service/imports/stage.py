"""The long part of an import: its pages are stored out of sight, and the rest is kept for the last transaction."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field

from ...common.addresses import key_of
from ...common.errors import Forbidden, StoreError, TooLarge
from ...common.records import OWNER, PUBLIC, NewPage, Predetermined
from ...profile.formats.entries import Choices, Entry, Item, Marked, Rated, Skip, Source
from ...store import imports, pages
from ..context import Context
from .extraction import Described, batches, described

MAX_SKIPPED = 100_000
MAX_SOURCES = 10_000


@dataclass
class Tally:
    """Every row ends up in exactly one of these."""

    added: int = 0
    known: int = 0
    skipped: list[Skip] = field(default_factory=list)

    def count(self, new: bool) -> None:
        self.added += new
        self.known += not new

    def skip(self, row: int, reason: str) -> None:
        if len(self.skipped) >= MAX_SKIPPED:
            raise TooLarge(f"Over {MAX_SKIPPED:,} rows cannot be used, such as row {row} ({reason})")
        self.skipped.append(Skip(row, reason))


class Staging:
    def __init__(self, context: Context, import_id: int, *, is_export: bool) -> None:
        self._context = context
        self._is_export = is_export
        self.id = import_id
        self.tally = Tally()
        self.sources: list[Source] = []
        self.profiles: list[Choices] = []
        self.marks: list[Marked] = []
        self.ratings: list[tuple[Rated, bool]] = []
        """Each with whether its row also brought a new page. These rows are not in the tally yet."""
        self.predetermined: dict[int, Predetermined] = {}
        self.known_pages: list[int] = []
        """Those that the file holds, and not merely rates, and that the library had already."""

    def take(self, entries: Iterable[Entry], on_batch: Callable[[int], None]) -> None:
        """`on_batch` is told how many rows have been dealt with so far."""
        unknown = filter(None, (self._unknown(batch, on_batch) for batch in batches(self._items(entries))))
        with closing(described(unknown)) as results:
            for batch, outcomes in results:
                good: list[tuple[Item, Described]] = []
                for item, outcome in zip(batch, outcomes, strict=True):
                    if isinstance(outcome, str):
                        self.tally.skip(item.row, outcome)
                    else:
                        good.append((item, outcome))
                self._store(good)

    def _items(self, entries: Iterable[Entry]) -> Iterator[Item]:
        """The pages among the entries. The others are set aside."""
        for entry in entries:
            match entry:
                case Item():
                    if not entry.private and not self._may("import pages for everyone"):
                        entry.private = True
                    yield entry
                case Skip():
                    self.tally.skip(entry.row, entry.reason)
                case Source() if not self._may("import sources"):
                    self.tally.skip(entry.row, "Only the library's owner may import sources")
                case Source():
                    self.sources.append(entry)
                    if len(self.sources) > MAX_SOURCES:
                        raise TooLarge(f"A file may have at most {MAX_SOURCES:,} sources")
                case Choices():
                    self.profiles.append(entry)
                case Marked():
                    self.marks.append(entry)
                case Rated():
                    self.ratings.append((entry, False))

    def _may(self, action: str) -> bool:
        """A member may restore their part of an export, but is refused a file that is only for the owner."""
        if self._context.account != OWNER and not self._is_export:
            raise Forbidden(f"Only the library's owner may {action}")
        return self._context.account == OWNER

    def _holder(self, item: Item) -> int:
        return self._context.account if item.private else PUBLIC

    def _unknown(self, batch: list[Item], on_batch: Callable[[int], None]) -> list[Item]:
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
                self._settle(item, new=False)
            else:
                unknown.append(item)
        on_batch(self.tally.added + self.tally.known + len(self.tally.skipped) + len(self.ratings))
        return unknown

    def _store(self, batch: list[tuple[Item, Described]]) -> None:
        db = self._context.db
        with db.write(durable=False):
            self.check_still_open()
            seen = set(imports.find(db, (item.key for item, _ in batch), -self.id))
            new: list[tuple[Item, NewPage]] = []
            for item, description in batch:
                self._settle(item, new=item.key not in seen)
                if item.key not in seen:
                    seen.add(item.key)
                    new.append((item, self._page(item, description)))
            stored = pages.put(db, [page for _, page in new], self._context.now())
            placed = [(item, one.id) for (item, _), one in zip(new, stored, strict=True)]
            imports.note_pages(db, self.id, [(page, self._holder(item), item.origin.source) for item, page in placed])
            for item, page in placed:
                if item.origin.aliases:
                    imports.add_aliases(db, self.id, page, item.origin.aliases)
                if item.origin.predetermined and not item.private:
                    self.predetermined[page] = item.origin.predetermined

    def _page(self, item: Item, description: Described) -> NewPage:
        title, text, published, _ = description
        return NewPage(
            item.url,
            item.key,
            title,
            item.text if text is None else text,
            description.features,
            published if item.published is None else item.published,
            item.kind,
            holder=-self.id,
            first_seen=item.origin.first_seen,
        )

    def _settle(self, item: Item, *, new: bool) -> None:
        if item.vote:
            self.ratings.append((Rated(item.row, None, item.key, item.vote), new))
        else:
            self.tally.count(new)

    def check_still_open(self) -> None:
        if not imports.is_open(self._context.db, self.id):
            raise StoreError("The import was cleared away while it ran; nothing was imported")
