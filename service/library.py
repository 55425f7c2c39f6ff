"""The facade. Its parts are split by noun, and imported on first use so that simple commands start quickly."""

from __future__ import annotations

import copy
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ..common.paths import expanded
from ..common.records import OWNER
from ..store.library_file import Store
from .context import Context, PageRef, Shared
from .pages import Pages
from .profiles import DEFAULT, Profile, Profiles
from .results import Result

if TYPE_CHECKING:
    from .accounts import Accounts
    from .digest import Digest
    from .encoder import EncoderStatus
    from .exports import Exports
    from .images import Images
    from .imports import Imports
    from .kept_lists import KeptLists
    from .sources import Sources
    from .storage import Storage
    from .sync import Sync
    from .upkeep import Upkeep


def default_path() -> Path:
    if named := os.environ.get("LIKELIER_DB"):
        return Path(named)
    import platformdirs

    return platformdirs.user_data_path("likelier", appauthor=False) / "library.db"


class Library:
    """One library file, created on first use and acting as its owner. Threads may share it."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = expanded(path or default_path()).resolve()
        self._context = Context(Shared(Store(self.path)), OWNER)

    def as_account(self, account_id: int) -> Self:
        """The same open library, limited to what that account may see and do."""
        other = copy.copy(self)
        other._context = Context(self._context.shared, account_id)
        return other

    @property
    def account_id(self) -> int:
        return self._context.account

    @property
    def is_owner(self) -> bool:
        return self._context.account == OWNER

    @property
    def pages(self) -> Pages:
        return Pages(self._context)

    @property
    def profiles(self) -> Profiles:
        return Profiles(self._context)

    @property
    def sources(self) -> Sources:
        from .sources import Sources

        return Sources(self._context)

    @property
    def imports(self) -> Imports:
        from .imports import Imports

        return Imports(self._context)

    @property
    def exports(self) -> Exports:
        from .exports import Exports

        return Exports(self._context)

    @property
    def images(self) -> Images:
        from .images import Images

        return Images(self._context)

    @property
    def accounts(self) -> Accounts:
        from .accounts import Accounts

        return Accounts(self._context)

    @property
    def storage(self) -> Storage:
        from .storage import Storage

        return Storage(self._context)

    @property
    def upkeep(self) -> Upkeep:
        from .upkeep import Upkeep

        return Upkeep(self._context)

    def profile(self, name: str = DEFAULT) -> Profile:
        return self.profiles.get(name)

    def kept_lists(self, profile: Profile) -> KeptLists:
        """The lists that the web app has shown to a profile."""
        from .kept_lists import KeptLists

        return KeptLists(self._context, profile.id)

    def digest(self, profile: str = DEFAULT) -> Digest:
        from .digest import Digest

        return Digest(self._context, self.profile(profile))

    def stop_digest(self, profile_id: int, signature: str) -> None:
        """Follow the link in a digest that stops it, whichever account's it is."""
        from .digest import stop_links

        stop_links.stop(self._context.db, profile_id, signature)

    def sync(self, home: str, profile: str = DEFAULT) -> Sync:
        """A profile as reader apps see it, for one request. `home` is the web app's address."""
        from .sync import Sync

        return Sync(self._context, self.profile(profile), home)

    def recommend(
        self,
        ratings: Mapping[str, int],
        *,
        limit: int = 20,
        scorer: str | None = None,
        order: str | None = None,
        variety: bool = True,
    ) -> Result:
        """A list for ratings given by address, oldest first. One like is enough, and nothing is stored."""
        from . import lists

        return lists.for_ratings(self._context, ratings, limit, scorer, order, variety)

    def related(
        self, page: PageRef, *, limit: int = 20, order: str | None = None, source_id: int | None = None
    ) -> Result:
        """The pages most like one page, from both tables.

        With `source_id`, the page and the answer are confined to that source's public pages.
        """
        from . import lists

        return lists.related(self._context, page, limit, order, source_id)

    def tweak(self, page: PageRef, how: str, value: str | None = None, *, order: str | None = None) -> str:
        """The expression for "like this page, but ...", ahead of the tweaks already in `order`.

        `how` is `like`, `shorter`, `longer`, `newer` or `elsewhere`; or, with a `value`, `site`, `with` or `without`.
        With another page's address as the value, `over` prefers this page to that one, and `closer` prefers pages
        that are more like this one than that one.
        """
        from . import preferences

        return preferences.tweak(self._context, page, how, value, order)

    def undo_tweak(self, order: str) -> str:
        """The expression without its latest wish, still about the latest page; empty when nothing is left."""
        from . import preferences

        return preferences.undo(order)

    def describe_order(self, order: str) -> list[str]:
        """An expression in plain words, a phrase for each part, the one that matters most first."""
        from . import preferences

        return preferences.in_words(self._context, order)

    def encoder_status(self) -> EncoderStatus:
        """Whether the sentence encoder is at work, and if not, why."""
        from . import encoder

        return encoder.status(self._context)

    def set_encoder(self, model: str) -> EncoderStatus:
        """Choose the sentence encoder: a name on the Hugging Face hub, a folder, `off`, or empty for the default."""
        from . import encoder

        return encoder.choose(self._context, model)

    def warm_up(self) -> None:
        """Load the index now, so that the first list is as quick as the rest."""
        from . import lists

        lists.warm_up(self._context)

    def close(self) -> None:
        self._context.shared.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
