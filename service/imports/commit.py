"""The last transaction of an import. Call inside `db.write()`."""

from dataclasses import astuple

from ...common.records import Settings
from ...profile.formats.records import ImportedMark, ImportedProfile, Skip
from ...profile.validation import MAX_MUTES
from ...store import import_claims, imports, predetermined, profiles
from ..context import Context
from ..profiles import Profiles
from .commit_ratings import commit_ratings
from .commit_sources import Trust, commit_sources
from .stage import NO_PAGE, RowCounts, Staging


def commit(context: Context, staging: Staging, profile: str, trust: Trust) -> RowCounts:
    db = context.db
    staging.check_still_open()
    imports.make_visible(db, staging.id, commit_sources(context, staging, trust))
    for page, how in staging.predetermined.items():
        predetermined.move(db, [page], how)
    for choices in staging.profiles:
        _restore_profile(context, staging, choices)
    commit_ratings(context, staging, profile)
    for mark in staging.marks:
        _mark(context, staging, mark)
    if staging.counts.added:
        imports.share_pages(db, staging.id, staging.known_pages)
    return staging.counts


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


def _mark(context: Context, staging: Staging, mark: ImportedMark) -> None:
    db = context.db
    if not (page := imports.find(db, [mark.key], context.account).get(mark.key)):
        staging.counts.skip(Skip(mark.row, NO_PAGE, mark.key))
        return
    profile = Profiles(context).get(mark.profile)
    staging.counts.count(import_claims.add_mark(db, staging.id, profile.id, mark.mark, page, mark.at))
