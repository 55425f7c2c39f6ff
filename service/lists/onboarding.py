"""The profiling stage: offers predetermined pages to a profile, and keeps its table of them stocked."""

from ...profile.ratings import likes_needed
from ...recommender.index.snapshot import Snapshot
from ...recommender.onboarding import Onboarding
from ...recommender.pipeline import Query
from ...store import page_queries, predetermined, profiles, ratings
from ..context import Context
from ..results import Item, Result


def offer(context: Context, profile_id: int, snapshot: Snapshot, query: Query, limit: int, needed: int) -> Result:
    db = context.db
    stage = Onboarding(db, snapshot, query, profiles.settings(db, profile_id).phrase)
    earlier, starting = predetermined.picks(db, profile_id), not predetermined.is_profiling(db, profile_id)
    named = stage.from_named(predetermined.named(db))
    picks = [] if named else stage.pick(earlier, starting)
    added, dropped = {*picks} - {*earlier}, {*earlier} - {*picks, *query.feedback.ratings.ids.tolist()}
    if added or dropped or (starting and named):
        with db.write(durable=False):
            if likes_needed(ratings.count_by_stars(db, profile_id)):  # The third like may have come meanwhile.
                predetermined.add_picks(db, profile_id, added)
                predetermined.drop_picks(db, profile_id, dropped)
                predetermined.set_profiling(db, profile_id, True)
    pages = page_queries.by_id(db, (named or picks)[:limit])
    return Result(
        False, [Item(page, 0.0, 1) for page in pages.values()], needed, stage.muted, missing_subjects=stage.missing
    )
