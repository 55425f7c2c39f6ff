"""The last transaction of an import, and the one that undoes it. Call these inside `db.write()`."""

from collections import defaultdict
from dataclasses import asdict, astuple, replace

from ...common.addresses import key_of
from ...common.errors import BadInput
from ...common.records import PUBLIC, Settings
from ...profile.formats.entries import Choices, Marked, Rated, Source, Vote
from ...profile.history import weigh
from ...profile.validation import MAX_MUTES
from ...store import exports, import_claims, imports, predetermined, profiles, public_feeds, sources
from ..context import Context
from ..profiles import Profile, Profiles
from ..sources import Sources
from .stage import Staging, Tally

_IN_RATING_ORDER = ("csv", "likelier")
_NO_PAGE = "The export lacks the page that this is about"


def publish(context: Context, staging: Staging, profile: str, format: str, trust_private: bool) -> Tally:
    db = context.db
    staging.check_still_open()
    source_ids = {source.row: _add_source(context, staging, source, trust_private) for source in staging.sources}
    for shared in imports.sources_of_others(db, staging.id).intersection(source_ids.values()):
        imports.note_change(db, staging.id, "source", shared)
    imports.reveal(db, staging.id, source_ids)
    for page, how in staging.predetermined.items():
        predetermined.move(db, [page], how)
    for choices in staging.profiles:
        _restore_profile(context, staging, choices)
    by_profile: defaultdict[int, list[tuple[Rated, bool]]] = defaultdict(list)
    named = {name: Profiles(context).get(name or profile) for name in {rated.profile for rated, _ in staging.ratings}}
    for rated, new_page in staging.ratings:
        by_profile[named[rated.profile].id].append((rated, new_page))
    for one in {one.id: one for one in named.values()}.values():
        _rate(context, staging, one, by_profile[one.id], by_date=format not in _IN_RATING_ORDER)
    for mark in staging.marks:
        _mark(context, staging, mark)
    if staging.tally.added:
        imports.share_pages(db, staging.id, staging.known_pages)
    return staging.tally


def _add_source(context: Context, staging: Staging, source: Source, trust_private: bool) -> int | None:
    """A source that is already followed keeps its own options."""
    db = context.db
    if known := sources.id_of(db, key_of(source.url)):
        staging.tally.count(False)
        return known
    options = source.options if trust_private else replace(source.options, allow_private=False)
    try:
        with imports.attempt(db):
            [added] = Sources(context).add(source.url, title=source.title, update=False, **asdict(options))
    except BadInput as error:
        staging.tally.skip(source.row, str(error))
        return None
    staging.tally.count(True)
    imports.note_change(db, staging.id, "source", added.source.id)
    public_feeds.set_public(db, added.source.id, source.public)
    if source.paused:
        Sources(context).pause(added.source.id)
    return added.source.id


def _restore_profile(context: Context, staging: Staging, choices: Choices) -> None:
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
    if profile.settings() == Settings() != choices.settings:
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
    staging.tally.count(bool(notes))


def _rate(context: Context, staging: Staging, profile: Profile, rows: list[tuple[Rated, bool]], by_date: bool) -> None:
    db, tally, now = context.db, staging.tally, context.now()
    pages = imports.find(db, (rated.key for rated, _ in rows), context.account)
    before = {page: Vote(stars, bool(imported)) for page, stars, imported, _ in exports.ratings_of(db, profile.id)}
    given: dict[int, Vote] = {}
    outweighed: dict[int, Vote] = {}
    for rated, new_page in rows:
        if (page := pages.get(rated.key)) is None:
            tally.skip(rated.row, _NO_PAGE)
            continue
        old = given.get(page) or before.get(page)
        verdict = weigh(rated.vote, old)
        if old and verdict == "conflict":
            tally.skip(rated.row, f"The page already has a rating of {old.stars}, which is kept")
            continue
        tally.count(new_page or (verdict == "stands" and page not in given))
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


def _mark(context: Context, staging: Staging, mark: Marked) -> None:
    db = context.db
    if not (page := imports.find(db, [mark.key], context.account).get(mark.key)):
        staging.tally.skip(mark.row, _NO_PAGE)
        return
    profile = Profiles(context).get(mark.profile)
    staging.tally.count(import_claims.add_mark(db, staging.id, profile.id, mark.mark, page, mark.at))


def withdraw(context: Context, import_id: int) -> tuple[int, int, int]:
    """Says how many pages, ratings and sources were taken back."""
    db = context.db
    ratings = import_claims.take_back(db, import_id)
    removed, shared = 0, imports.sources_of_others(db, import_id)
    for kind, subject, detail in imports.changes(db, import_id):
        if kind == "source" and subject not in shared:
            removed += _remove_source(context, import_id, subject)
        elif kind == "mute":
            profiles.set_mute(db, subject, detail[0], detail[1], False)
        elif kind == "settings" and profiles.settings(db, subject) == Settings(*detail[0]):
            profiles.set_settings(db, subject, Settings())
        elif kind == "profile" and imports.is_profile_blank(db, subject):
            profiles.remove(db, subject)
    pages = imports.hide(db, import_id)
    predetermined.release_unused(db)
    return pages, ratings, removed


def _remove_source(context: Context, import_id: int, source_id: int) -> bool:
    """What was crawled from it since is hidden and swept along with the import's own pages."""
    db = context.db
    if not sources.get(db, source_id):
        return False
    imports.note_pages(db, import_id, ((page, PUBLIC, None) for page in sources.release_pages(db, source_id)))
    Sources(context).remove(source_id, keep_pages=True)
    return True
