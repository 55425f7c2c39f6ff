"""The last transaction of an import, in which all of it takes effect. Call inside `db.write()`."""

from ...common.records import Predetermined
from ...store import imports, notes, predetermined
from ..context import Context
from .commit_profiles import commit_profiles
from .commit_ratings import commit_ratings
from .commit_sources import Trust, commit_sources
from .stage import RowCounts, Staging


def commit(context: Context, staging: Staging, profile: str, trust: Trust) -> RowCounts:
    db, how = context.db, staging.predetermined
    staging.check_still_open()
    imports.keep_to_owner(db, staging.owner_only)
    imports.make_visible(db, staging.id, commit_sources(context, staging, trust))
    commit_profiles(context, staging)
    commit_ratings(context, staging, profile)
    predetermined.move(db, [page for page in how if how[page] == Predetermined.NAMED], Predetermined.NAMED)
    predetermined.adopt(db, [page for page in how if how[page] == Predetermined.CHOSEN])
    # An import that adds no row is not recorded, but the notes on its known links are worth keeping.
    notes.add(db, staging.notes, staging.id if staging.counts.added else None)
    if staging.counts.added:
        imports.share_pages(db, staging.id, staging.known_pages)
    return staging.counts
