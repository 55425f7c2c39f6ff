"""What a profile teaches beside its ratings: the cards that it sees and opens, and how much it wants of what."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any, get_args

from ..common.dates import DAY, moment
from ..common.errors import BadInput, TooLarge
from ..common.feedback import EventName, InterestLevel, SourceLevel
from ..store import events, kept_lists, levels, profiles, ratings, sources
from ..store.database import PATIENCE, Database
from .context import MAX_LIMIT, Context, PageRef
from .results import Week

MOST_WEEKS = 520


class Learning:
    """The methods of `Profile` for events, and for the levels of sources and interests."""

    _context: Context
    id: int

    def _changing(self, *, durable: bool = True, patience: float = PATIENCE) -> AbstractContextManager[Database]:
        raise NotImplementedError

    def record(self, pages: PageRef | Iterable[PageRef], event: EventName) -> None:
        """Note that cards were `seen` on screen, or `opened`, which also marks them as read.

        An unknown address is refused, but the id of a page that has gone is skipped.
        """
        self.record_events((page, event) for page in ([pages] if isinstance(pages, PageRef) else pages))

    def record_events(self, pairs: Iterable[tuple[PageRef, EventName]], *, patience: float = PATIENCE) -> None:
        """As `record`, for pairs of a page and an event: all of them, or none."""
        context, pairs = self._context, list(pairs)
        if len(pairs) > MAX_LIMIT:
            raise TooLarge(f"At most {MAX_LIMIT:,} events can be recorded at once")
        with self._changing(durable=False, patience=patience) as db:
            found: dict[EventName, list[int]] = {"seen": [], "opened": []}
            for page, event in pairs:
                _check("An event", event, EventName)
                if page_id := context.page_id_or_0(page) if isinstance(page, int) else context.page_id(page):
                    found[event].append(page_id)
            ratings.set_read(db, self.id, found["opened"], True, context.now())
            if profiles.settings(db, self.id).learn_from_reading:
                events.record(db, self.id, found["seen"], found["opened"], context.now())

    def count_events(self) -> int:
        return events.count(self._context.db, self.id)

    def erase_events(self) -> int:
        """Forget which cards were seen and opened, and say how many events that was. Read pages stay read."""
        with self._changing() as db:
            erased = events.count(db, self.id)
            events.erase(db, self.id)
            kept_lists.trim(db, self.id, 0)  # Their reasons name opened pages.
        return erased

    def weekly_opens(self, weeks: int = 12) -> list[Week]:
        """The cards seen and opened in each week up to this one, from the first that has any. Weeks are in UTC."""
        if not 1 <= weeks <= MOST_WEEKS:
            raise BadInput(f"The number of weeks must be from 1 to {MOST_WEEKS}, not {weeks}")
        now = self._context.now()
        start = (now // DAY - moment(now).weekday() - 7 * (weeks - 1)) * DAY
        counts, first = events.counts_by_period(self._context.db, self.id, start, 7 * DAY), moment(start).date()
        numbers = range(min(counts, default=weeks), weeks)
        return [Week(first + timedelta(weeks=number), *counts.get(number, (0, 0))) for number in numbers]

    def prefer_source(self, source: str | int, level: SourceLevel) -> None:
        """Have a source's posts `always` come first, or have `more`, the `normal` amount or `less` of them."""
        from .sources import views

        _check("A source's level", level, SourceLevel)
        with self._changing() as db:
            levels.set_source(db, self.id, views.find(self._context, source).id, level)

    def source_preferences(self) -> dict[int, SourceLevel]:
        """The level of each source that is not at `normal`, by its id."""
        from .sources import views

        db = self._context.db
        with db.read():
            chosen = levels.sources(db, self.id)
            rows = filter(None, (sources.get(db, source) for source in chosen))
            return {row.id: chosen[row.id] for row in rows if views.may_see(self._context, row)}

    def set_interest(self, interest: PageRef, level: InterestLevel) -> None:
        """Turn an interest `up`, `down`, `off` or back to `normal`. It is named by its `id`, or by any page of it."""
        from .lists import insight

        _check("An interest's level", level, InterestLevel)
        typical, members = insight.interest_pages(self._context, self.id, self._context.page_id(interest))
        with self._changing() as db:
            levels.set_interests(db, self.id, members, "normal")
            levels.set_interests(db, self.id, typical, level)


def _check(what: str, value: object, choices: Any) -> None:
    if value not in (names := get_args(choices)):
        raise BadInput(f"{what} is {', '.join(names[:-1])} or {names[-1]}, not {value!r:.40}")
