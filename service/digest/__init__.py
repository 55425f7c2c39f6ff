"""A profile's picks by mail, every day or every week.

A digest is recorded as sent just before it is handed to the mail server, and that is taken back if the server refuses
it. So a refusal is tried again, and neither a crash nor a second process can send one twice.
"""

import logging
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from ...common.addresses import parse
from ...common.dates import HOUR, moment
from ...common.errors import BadInput, LikelierError
from ...common.shapes import Shaped
from ...store import digests, entries, page_queries, picks, ratings
from ...store.digests import DigestRow
from ...store.page_filter import PageFilter
from ...store.picks import Pick
from ..context import Context
from ..exports.daily_picks import PICKS_A_DAY, recent_picks, title_of_picks
from ..exports.feed_items import FeedItems
from ..profiles import Profile
from . import message, smtp, stop_links
from .addresses import check_address
from .schedule import EVERY, Period, period_at, weekday_of

DEFAULT_HOME = "http://127.0.0.1:8470/"
DEFAULT_HOUR = 7
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 60, 2 * HOUR

log = logging.getLogger(__name__)


class Delivery(StrEnum):
    SENT = "sent"
    ALREADY_SENT = "already_sent"
    NOTHING_NEW = "nothing_new"


@dataclass(frozen=True, slots=True)
class Schedule(Shaped):
    """Where and when a digest is mailed. `error` says why the last attempt failed."""

    address: str
    every: str
    hour: int
    last_sent: datetime | None
    error: str | None


class Digest:
    def __init__(self, context: Context, profile: Profile) -> None:
        self._context, self._profile = context, profile

    @property
    def has_mail_server(self) -> bool:
        return smtp.is_configured()

    def schedule(self) -> Schedule | None:
        """None unless the digest has been started."""
        if not (row := self._row()):
            return None
        every = EVERY[0 if row.weekday is None else row.weekday + 1]
        return Schedule(row.address, every, row.hour, None if row.sent_at is None else moment(row.sent_at), row.error)

    def start(self, address: str, *, every: str = "day", hour: int = DEFAULT_HOUR, home: str = DEFAULT_HOME) -> None:
        """Mail it `every` `day`, or on a weekday such as `saturday`. `home` is the web app's address, for its links."""
        address, weekday, url = check_address(address), weekday_of(every), parse(home)
        if not 0 <= hour <= 23:
            raise BadInput(f"The hour must be from 0 to 23, not {hour}")
        home, due_at = f"{url.origin}{url.pathname.rstrip('/')}/", period_at(self._context.now(), weekday, hour).due_at
        with self._context.db.write():
            digests.put(self._context.db, self._profile.id, address, weekday, hour, home, due_at)

    def stop(self) -> None:
        with self._context.db.write():
            digests.update(self._context.db, self._profile.id, due_at=None, error=None)

    def preview(self) -> bytes | None:
        """The message for today's unread picks, whether or not it has been sent. None if there are none."""
        row = self._row()
        if not (chosen := self._choose(self._period(row).days if row else 1, again=True)):
            return None
        sender = smtp.from_environment().sender if smtp.is_configured() else "likelier@localhost"
        return self._compose(chosen, row, sender, readable=True)

    def send(self) -> Delivery:
        """Mail this day's or this week's digest now, whatever the hour, unless that has been done."""
        if not (row := self._row()):
            raise BadInput(f"The profile {self._profile.name!r} has no digest", code="no_digest")
        db, period = self._context.db, self._period(row)
        try:
            delivery = Delivery.ALREADY_SENT if period.includes(row.sent_at) else self._deliver(row, period)
        except LikelierError as error:
            wait = min(FIRST_RETRY_SECONDS * 2 ** min(row.failures, 10), LAST_RETRY_SECONDS)
            unconfirmed = isinstance(error, smtp.Unconfirmed)
            with db.write():
                digests.update(db, self._profile.id, failures=row.failures + 1, error=str(error))
                digests.postpone(
                    db, self._profile.id, period.next.due_at if unconfirmed else self._context.now() + wait
                )
            raise
        with db.write():
            if delivery is not Delivery.ALREADY_SENT:
                digests.update(db, self._profile.id, failures=0, error=None)
            digests.postpone(db, self._profile.id, period.next.due_at)
        return delivery

    def send_if_due(self) -> None:
        """For the server's schedule. A digest that was missed waits for the hour of the current day or week."""
        if not (row := self._row()):
            return
        if (due_at := self._period(row).due_at) > self._context.now():
            with self._context.db.write():
                digests.postpone(self._context.db, self._profile.id, due_at)
        else:
            log.info("The digest of profile %d: %s", self._profile.id, self.send())

    def _deliver(self, row: DigestRow, period: Period) -> Delivery:
        db, server = self._context.db, smtp.from_environment()
        last_page = entries.last_id(db)
        has_arrivals = entries.any_after(db, PageFilter(account=self._context.account), row.last_page)
        if not (chosen := has_arrivals and self._choose(period.days)):
            return Delivery.NOTHING_NEW
        recorded = False

        def record() -> bool:
            nonlocal recorded
            with db.write():
                if recorded := (current := self._row()) is not None and current.sent_at == row.sent_at:
                    digests.update(db, self._profile.id, sent_at=self._context.now(), last_page=last_page)
                    picks.set_mailed(db, chosen, True)
            return recorded

        try:
            sent = server.send(row.address, self._compose(chosen, row, server.sender), record)
        except smtp.MailError as error:
            if recorded and not isinstance(error, smtp.Unconfirmed):
                with db.write():
                    digests.update(db, self._profile.id, sent_at=row.sent_at, last_page=row.last_page)
                    picks.set_mailed(db, chosen, False)
            raise
        return Delivery.SENT if sent else Delivery.ALREADY_SENT

    def _choose(self, days: int, *, again: bool = False) -> list[Pick]:
        """The best of the last days' picks that have not been read, rated or, unless `again`, mailed."""
        recent = {pick.page_id: pick for pick in recent_picks(self._context, self._profile, days)}
        states = ratings.user_states(self._context.db, self._profile.id, recent)
        waiting = [
            page
            for page, pick in recent.items()
            if (again or not pick.mailed) and not states[page].read and not states[page].stars
        ]
        best = self._profile.best_match(waiting)[:PICKS_A_DAY] if len(waiting) > PICKS_A_DAY else waiting
        return [recent[page] for page in best]

    def _compose(self, chosen: list[Pick], row: DigestRow | None, sender: str, *, readable: bool = False) -> bytes:
        items = FeedItems(self._context, self._profile, row.home if row else DEFAULT_HOME)
        pages = page_queries.by_id(self._context.db, [pick.page_id for pick in chosen])
        stories = [
            message.story(page, pick.reason, items.address(f"read/{page.id}"), items.rating_links(page))
            for pick in chosen
            if (page := pages.get(pick.page_id))
        ]
        stop_url = row and items.home + stop_links.path(self._context.db, self._profile.id, row.address)
        content = message.Content(title_of_picks(self._profile), stories, stop_url)
        recipient = row.address if row else None
        return message.compose(content, sender=sender, recipient=recipient, now=self._context.now(), readable=readable)

    def _row(self) -> DigestRow | None:
        row = digests.get(self._context.db, self._profile.id)
        return row if row and row.due_at is not None else None

    def _period(self, row: DigestRow) -> Period:
        return period_at(self._context.now(), row.weekday, row.hour)
