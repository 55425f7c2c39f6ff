"""The last transaction of an import. Call inside `db.write()`."""

from collections import defaultdict
from dataclasses import asdict, astuple, replace

from ...common.addresses import key_of
from ...common.errors import BadInput
from ...common.records import Settings
from ...profile.formats.records import ImportedMark, ImportedProfile, ImportedRating, ImportedSource, Vote
from ...profile.history import weigh
from ...profile.validation import MAX_MUTES
from ...store import exports, import_claims, imports, predetermined, profiles, public_feeds, sources
from ..context import Context
from ..profiles import Profile, Profiles
from ..sources import Sources
from .stage import RowCounts, Staging

_IN_RATING_ORDER = ("csv", "likelier")
_NO_PAGE = "The export lacks the page that this is about"


def commit(context: Context, staging: Staging, profile: str, format: str, trust_private: bool) -> RowCounts:
    db = context.db
    staging.check_still_open()
    source_ids = {source.row: _add_source(context, staging, source, trust_private) for source in staging.sources}
    for shared in imports.sources_of_others(db, staging.id).intersection(source_ids.values()):
        imports.note_change(db, staging.id, "source", shared)
    imports.make_visible(db, staging.id, source_ids)
    for page, how in staging.predetermined.items():
        predetermined.move(db, [page], how)
    for choices in staging.profiles:
        _restore_profile(context, staging, choices)
    by_profile: defaultdict[int, list[tuple[ImportedRating, bool]]] = defaultdict(list)
    named = {name: Profiles(context).get(name or profile) for name in {rated.profile for rated, _ in staging.ratings}}
    for rated, new_page in staging.ratings:
        by_profile[named[rated.profile].id].append((rated, new_page))
    for one in {one.id: one for one in named.values()}.values():
        _rate(context, staging, one, by_profile[one.id], by_date=format not in _IN_RATING_ORDER)
    for mark in staging.marks:
        _mark(context, staging, mark)
    if staging.counts.added:
        imports.share_pages(db, staging.id, staging.known_pages)
    return staging.counts


def _add_source(context: Context, staging: Staging, source: ImportedSource, trust_private: bool) -> int | None:
    """A source that is already followed keeps its own options."""
    db = context.db
    if known := sources.id_of(db, key_of(source.url)):
        staging.counts.count(False)
        return known
    options = source.options if trust_private else replace(source.options, allow_private=False)
    try:
        with imports.attempt(db):
            [added] = Sources(context).add(source.url, title=source.title, update=False, **asdict(options))
    except BadInput as error:
        staging.counts.skip(source.row, str(error))
        return None
    staging.counts.count(True)
    imports.note_change(db, staging.id, "source", added.source.id)
    public_feeds.set_public(db, added.source.id, source.public)
    if source.paused:
        Sources(context).pause(added.source.id)
    return added.source.id


def _restore_profile(context: Context, staging: Staging, choices: ImportedProfile) -> None:
    """Settings that the person has already chosen here are kept, and mutes are added to theirs."""
    db, notes = context.db, []
    is_new = profiles.id_of(db, context.account, choices.name) is None
    profile = Profiles(context).add(choices.name) if is_new else Profiles(context).get(choices.name)
    if is_new:
        notes.append(("profile", profile.id))
    if imports.is_profile_blank(db, profile.id):
        predetermined.set_profiling(db, profile.id, choices.profiling or predetermined.is_profiling(db, profile.id))
        pages = imports.find(db, (key for _, key in choices.shown), context.account)
        for day, key in choices.shown:
            profiles.note_shown(db, profile.id, day, [pages[key]] if key in pages else [], forget_before=0)
    if profile.settings() == Settings() and choices.settings != Settings():
        from .. import preferences

        preferences.read(choices.settings.preference)  # Refuses one that would break every list.
        profiles.set_settings(db, profile.id, choices.settings)
        notes.append(("settings", profile.id, astuple(choices.settings)))
    mutes = profile.mutes()
    for mute in sorted(set(choices.mutes).difference(mutes))[: MAX_MUTES - len(mutes)]:
        profiles.set_mute(db, profile.id, *mute, True)
        notes.append(("mute", profile.id, *mute))
    for note in notes:
        imports.note_change(db, staging.id, *note)
    staging.counts.count(bool(notes))


def _rate(
    context: Context, staging: Staging, profile: Profile, rows: list[tuple[ImportedRating, bool]], by_date: bool
) -> None:
    db, counts, now = context.db, staging.counts, context.now()
    pages = imports.find(db, (rated.key for rated, _ in rows), context.account)
    before = {page: Vote(stars, bool(imported)) for page, stars, imported, _ in exports.ratings_of(db, profile.id)}
    given: dict[int, Vote] = {}
    outweighed: dict[int, Vote] = {}
    for rated, new_page in rows:
        if (page := pages.get(rated.key)) is None:
            counts.skip(rated.row, _NO_PAGE)
            continue
        old = given.get(page) or before.get(page)
        verdict = weigh(rated.vote, old)
        if old and verdict == "conflict":
            counts.skip(rated.row, f"The page already has a rating of {old.stars}, which is kept")
            continue
        counts.count(new_page or (verdict == "stands" and page not in given))
        if verdict == "stands":
            given[page] = rated.vote
        elif weigh(rated.vote, outweighed.get(page)) == "stands":
            outweighed[page] = rated.vote
    votes = sorted(given.items(), key=lambda pair: pair[1].at or now) if by_date else given.items()
    final = [(page, stars, imported, min(at or now, now)) for page, (stars, imported, at) in votes]
    import_claims.add_ratings(db, staging.id, profile.id, [row for row in final if row[0] not in before])
    import_claims.replace_ratings(db, staging.id, profile.id, [row[:3] for row in final if row[0] in before])
    backups = [(page, vote.stars, vote.imported) for page, vote in outweighed.items() if page not in given]
    import_claims.add_backup_votes(db, staging.id, profile.id, backups)
    profile.end_profiling_if_ready()


def _mark(context: Context, staging: Staging, mark: ImportedMark) -> None:
    db = context.db
    if not (page := imports.find(db, [mark.key], context.account).get(mark.key)):
        staging.counts.skip(mark.row, _NO_PAGE)
        return
    profile = Profiles(context).get(mark.profile)
    staging.counts.count(import_claims.add_mark(db, staging.id, profile.id, mark.mark, page, mark.at))
