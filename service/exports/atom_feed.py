"""A profile's secret Atom feed: its address, and the document served there."""

import secrets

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
        from .atom import atom
        from .daily_picks import picks

        if not (found := public_feeds.profile_with(self._context.db, secret)):
            raise NotFound("There is no feed at this address")
        account, name = found
        context = Context(self._context.shared, account)
        home = home.rstrip("/") + "/"
        chosen = picks(context, Profiles(context).get(name))
        return atom(name, chosen, account=account, secret=secret, home=home, address=f"{home}feed/{secret}.atom")

    def _set_secret(self, profile: str, secret: str | None) -> None:
        with self._context.db.write():
            public_feeds.set_secret(self._context.db, self._profile_id(profile), secret)

    def _profile_id(self, name: str) -> int:
        return Profiles(self._context).get(name).id
