"""Profiles: what a person tells Likelier, and the lists that they get back."""

from collections.abc import Generator, Iterable
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING

from ..common.dates import moment
from ..common.errors import BadInput, NotFound
from ..common.records import Page, Settings, UserState
from ..profile.ratings import check_stars, likes_in, likes_needed
from ..profile.validation import MAX_MUTES, check_name, check_phrase, check_scorer
from ..store import notes, page_queries, predetermined, profiles, ratings
from ..store.database import PATIENCE, Database
from ..store.ratings import Mark
from . import saving
from .context import Context, PageRef, check_window
from .latest import Latest
from .learning import Learning
from .results import Evaluation, Rating, Result, Taste

if TYPE_CHECKING:
    from .preferences.mutes import Muted

DEFAULT = "default"


class Profile(Learning, Latest):
    def __init__(self, context: Context, profile_id: int, name: str) -> None:
        self._context = context
        self.id = profile_id
        self.name = name

    @contextmanager
    def _changing(self, *, durable: bool = True, patience: float = PATIENCE) -> Generator[Database]:
        """A transaction in which the profile still exists."""
        db = self._context.db
        with db.write(durable=durable, patience=patience):
            if profiles.id_of(db, self._context.account, self.name) != self.id:
                raise NotFound(f"The profile {self.name!r} has been removed")
            yield db

    def rate(self, page: PageRef, stars: int, *, imported: bool = False) -> None:
        """Give a page 1 to 5 stars, in place of any earlier rating. It is on disk when this returns.

        With `imported` it counts as inferred from a bookmark, which is how one of those is put back.
        """
        check_stars(stars)
        with self._changing() as db:
            ratings.put(db, self.id, self._context.page_id(page), stars, self._context.now(), imported=imported)
            self.end_profiling_if_ready()

    def end_profiling_if_ready(self) -> None:
        db = self._context.db
        if predetermined.is_profiling(db, self.id) and not self.likes_needed():
            with db.write():
                predetermined.set_profiling(db, self.id, False)
                predetermined.release_unused(db)

    def unrate(self, page: PageRef) -> None:
        with self._changing() as db:
            ratings.remove(db, self.id, self._context.page_id(page))
            predetermined.release_unused(db)

    def ratings(self, *, limit: int = 100, offset: int = 0) -> list[Rating]:
        """The latest first."""
        check_window(limit, offset)
        db = self._context.db
        with db.read():
            rows = ratings.latest(db, self.id, limit, offset)
            pages = page_queries.by_id(db, [row[0] for row in rows])
        return [Rating(pages[page], stars, bool(imported), moment(at)) for page, stars, imported, at in rows]

    def count_by_stars(self) -> dict[int, int]:
        return ratings.count_by_stars(self._context.db, self.id)

    def likes(self) -> int:
        return likes_in(self.count_by_stars())

    def likes_needed(self) -> int:
        """How many more likes it takes to leave the profiling stage."""
        return likes_needed(self.count_by_stars())

    def mark(self, page: PageRef, mark: Mark, on: bool = True) -> None:
        """Mark a page as `saved`, `hidden` or `read`, or undo that. Hidden and read pages leave the profile's lists."""
        if mark not in ("saved", "hidden", "read"):
            raise BadInput(f"A page can be marked saved, hidden or read, not {mark!r}")
        with self._changing() as db:
            ratings.set_mark(db, self.id, self._context.page_id(page), mark, on, self._context.now())

    def save(self, url: str, title: str = "") -> Page:
        """Keep any address under Saved, which is not a like. An unknown one is fetched by the next crawl."""
        page = saving.keep(self._context, url, title)
        self.mark(page.id, "saved")
        return page

    def marked(self, mark: Mark, *, limit: int = 100, offset: int = 0) -> list[Page]:
        """The saved, hidden or read pages, the latest first."""
        check_window(limit, offset)
        db = self._context.db
        return list(page_queries.by_id(db, ratings.marked(db, self.id, mark, limit, offset)).values())

    def notes(self, page: PageRef) -> list[str]:
        """The notes, highlights and tags that imports brought with a page, the oldest first."""
        return notes.on_page(self._context.db, self.id, self._context.page_id(page))

    def user_states(self, pages: Iterable[Page]) -> dict[int, UserState]:
        """The rating and marks of each page, by its id."""
        return ratings.user_states(self._context.db, self.id, [page.id for page in pages])

    def mutes(self) -> list[tuple[str, str]]:
        """Pairs of `word`, `site` or `author`, and what is muted."""
        return profiles.mutes(self._context.db, self.id)

    def mute(self, kind: str, value: str, on: bool = True) -> list[str]:
        """Keep pages out of the lists by a `word` or phrase, a `site` or an `author`; or stop doing so.

        Commas separate several. Gives the values whose state changed.
        """
        from .preferences.mutes import values_in

        known = self.mutes()
        values = [one for one in values_in(self._context, kind, value, known, on) if ((kind, one) in known) != on]
        with self._changing() as db:
            for one in values:
                profiles.set_mute(db, self.id, kind, one, on)
            if len(self.mutes()) > MAX_MUTES:
                raise BadInput(f"A profile may have at most {MAX_MUTES} mutes")
        return values

    def muted(self, mutes: list[tuple[str, str]] | None = None, *, limit: int = 100, offset: int = 0) -> "Muted":
        """The pages that the profile's mutes hide, or that the given ones would."""
        from .preferences.mutes import hidden_by

        return hidden_by(self._context, self.mutes(), mutes, limit, offset)

    def settings(self) -> Settings:
        return profiles.settings(self._context.db, self.id)

    def configure(
        self,
        *,
        scorer: str | None = None,
        preference: str | None = None,
        latest_three: bool | None = None,
        phrase: str | None = None,
        learn_from_reading: bool | None = None,
    ) -> Settings:
        """Change the settings that are given. An empty `preference` or `phrase` clears it.

        With `learn_from_reading` off, no card is noted as seen or opened, and those noted earlier are not learnt from.
        """
        if preference:
            from . import preferences

            preference = preferences.check(self._context, preference)
        given = {
            "scorer": None if scorer is None else check_scorer(scorer),
            "preference": preference,
            "latest_three": latest_three,
            "phrase": None if phrase is None else check_phrase(phrase),
            "learn_from_reading": learn_from_reading,
        }
        with self._changing() as db:
            settings = replace(self.settings(), **{name: value for name, value in given.items() if value is not None})
            profiles.set_settings(db, self.id, settings)
        return settings

    def recommend(
        self,
        *,
        limit: int = 20,
        scorer: str | None = None,
        order: str | None = None,
        variety: bool = True,
        saved_preference: bool = True,
        cursor: str | None = None,
    ) -> Result:
        """The profile's list, or the predetermined pages to rate while it has fewer than three likes.

        `order` comes ahead of the saved preference, which breaks its ties unless `saved_preference` is false. A
        `cursor` from an earlier result continues that list, and then only `limit` applies.
        """
        from . import lists

        if cursor:
            return lists.continued(self._context, self.id, cursor, limit)
        return lists.for_profile(self._context, self.id, limit, scorer, order, variety, saved_preference)

    def related(self, page: PageRef, *, limit: int = 20, order: str | None = None) -> Result:
        """As `Library.related`, without what is rated, read, hidden or muted. `recommend` continues its cursor."""
        from . import lists

        return lists.related(self._context, page, limit, order, None, self.id)

    def best_match(self, page_ids: list[int]) -> list[int]:
        """The same pages, the best match for the profile first."""
        from . import lists

        return lists.best_match(self._context, self.id, page_ids)

    def taste(self) -> Taste:
        """The profile's interests, and its strongest liked and disliked words."""
        from .lists import insight

        return insight.taste(self._context, self.id)

    def evaluate(self) -> Evaluation:
        """How well each scorer predicts the profile's own ratings when they are held out, and its daily reading."""
        from .lists import insight

        return insight.evaluate(self._context, self.id)


class Profiles:
    """The acting account's profiles. Each account has its own names, and its own `default`."""

    def __init__(self, context: Context) -> None:
        self._context = context

    def names(self) -> list[str]:
        return profiles.names(self._context.db, self._context.account)

    def get(self, name: str) -> Profile:
        found = profiles.id_of(self._context.db, self._context.account, check_name(name))
        if found is None:
            raise NotFound(f"There is no profile named {name!r}", code="no_profile")
        return Profile(self._context, found, name)

    def add(self, name: str) -> Profile:
        db = self._context.db
        with db.write():
            if profiles.id_of(db, self._context.account, check_name(name)):
                raise BadInput(f"There is already a profile named {name!r}")
            profiles.add(db, self._context.account, name)
        return self.get(name)

    def remove(self, name: str) -> None:
        """Delete a profile with all of its ratings."""
        if name.lower() == DEFAULT:
            raise BadInput("The default profile cannot be removed")
        db = self._context.db
        with db.write():
            profiles.remove(db, self.get(name).id)
