"""A profile's secret Atom feed: its address, and the document served there."""

import secrets
import uuid

from ...common.errors import NotFound
from ...store import public_feeds
from ..context import Context
from ..profiles import DEFAULT, Profiles


class AtomFeed:
    """The feed methods of `library.exports`."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def feed_secret(self, profile: str = DEFAULT) -> str | None:
        """The secret in `/feed/SECRET.atom`, if the profile has a feed."""
        return public_feeds.secret_of(self._context.db, self._profile_id(profile))

    def make_feed_secret(self, profile: str = DEFAULT) -> str:
        """Give the profile's feed a new address, which ends the old one."""
        secret = secrets.token_hex(20)
        self._set_secret(profile, secret)
        return secret

    def revoke_feed_secret(self, profile: str = DEFAULT) -> None:
        self._set_secret(profile, None)

    def feed(self, secret: str, home: str) -> bytes:
        """The Atom feed with this secret, whichever account's it is. `home` is the web app's address."""
        from .atom import AtomEntry, atom
        from .daily_picks import recent_picks, title_of_picks
        from .feed_items import FeedItems

        if not (found := public_feeds.profile_with(self._context.db, secret)):
            raise NotFound("There is no feed at this address")
        account, name = found
        context = Context(self._context.shared, account)
        profile = Profiles(context).get(name)
        picks, items = recent_picks(context, profile), FeedItems(context, profile, home)
        pages = items.pages(pick.page_id for pick in picks)
        feed_id = uuid.uuid5(uuid.NAMESPACE_URL, secret)  # It does not reveal the secret.
        entries = [
            AtomEntry(uuid.uuid5(feed_id, str(pick.page_id)).urn, items.pick(pick, pages[pick.page_id]))
            for pick in picks
            if pick.page_id in pages
        ]
        address = f"{items.home}feed/{secret}.atom"
        return atom(feed_id.urn, title_of_picks(profile), entries, home=items.home, address=address)

    def _set_secret(self, profile: str, secret: str | None) -> None:
        with self._context.db.write():
            public_feeds.set_secret(self._context.db, self._profile_id(profile), secret)

    def _profile_id(self, name: str) -> int:
        return Profiles(self._context).get(name).id
