"""Giving an import's ratings, and saving the pages that it stars. Call inside `db.write()`."""

from collections import defaultdict

from ...profile.formats.records import ImportedRating, Skip, Vote
from ...profile.history import weigh
from ...store import exports, import_claims, imports
from ..context import Context
from ..profiles import Profile, Profiles
from .stage import NO_PAGE, Staging

_IN_RATING_ORDER = ("csv", "likelier")


def commit_ratings(context: Context, staging: Staging, default_profile: str) -> None:
    by_profile: defaultdict[str, list[tuple[ImportedRating, bool]]] = defaultdict(list)
    for rating, is_new_page in staging.ratings:
        by_profile[rating.profile or default_profile].append((rating, is_new_page))
    for name, rows in by_profile.items():
        _rate(context, staging, Profiles(context).get(name), rows)


def _rate(context: Context, staging: Staging, profile: Profile, rows: list[tuple[ImportedRating, bool]]) -> None:
    db, counts, now = context.db, staging.counts, context.now()
    pages = imports.find(db, (rating.key for rating, _ in rows), context.account)
    newly_saved = _save_stars(context, staging, profile, [rating for rating, _ in rows], pages)
    before = {page: Vote(stars, bool(imported)) for page, stars, imported, _ in exports.ratings_of(db, profile.id)}
    given: dict[int, Vote] = {}
    outweighed: dict[int, Vote] = {}
    for rating, is_new_page in rows:
        if (page := pages.get(rating.key)) is None:
            counts.skip(Skip(rating.row, NO_PAGE, rating.name or rating.key))
            continue
        old = given.get(page) or before.get(page)
        verdict = weigh(rating.vote, old)
        if old and verdict == "conflict" and page not in newly_saved:
            reason = f"The page already has a rating of {old.stars}, which is kept"
            counts.skip(Skip(rating.row, reason, rating.name or rating.key))
            continue
        counts.count(is_new_page or page in newly_saved or (verdict == "stands" and page not in given))
        newly_saved.discard(page)
        if rating.notes:
            staging.notes[profile.id, page, rating.notes] = None
        if verdict == "stands":
            given[page] = rating.vote
        elif verdict == "known" and weigh(rating.vote, outweighed.get(page)) == "stands":
            outweighed[page] = rating.vote
    votes = [(page, stars, imported, min(at or now, now)) for page, (stars, imported, at) in given.items()]
    if staging.format not in _IN_RATING_ORDER:
        votes.sort(key=lambda vote: vote[3])
    import_claims.add_ratings(db, staging.id, profile.id, [vote for vote in votes if vote[0] not in before])
    import_claims.replace_ratings(db, staging.id, profile.id, [vote[:3] for vote in votes if vote[0] in before])
    backups = [(page, vote.stars, vote.imported) for page, vote in outweighed.items() if page not in given]
    import_claims.add_backup_votes(db, staging.id, profile.id, backups)
    profile.end_profiling_if_ready()


def _save_stars(
    context: Context, staging: Staging, profile: Profile, ratings: list[ImportedRating], pages: dict[str, int]
) -> set[int]:
    """Put starred pages under Saved, oldest first, and return those that were not there."""
    now = context.now()
    stars = sorted(
        (min(one.vote.at or now, now), pages[one.key]) for one in ratings if one.starred and one.key in pages
    )
    return {page for at, page in stars if import_claims.add_mark(context.db, staging.id, profile.id, "saved", page, at)}
