"""Restoring an export's profiles, but for their ratings. What is already here stays. Call inside `db.write()`."""

from collections import defaultdict
from dataclasses import astuple

from ...common.records import Settings
from ...profile.formats.records import (
    ImportedMark,
    ImportedNote,
    ImportedPageState,
    ImportedPreference,
    ImportedProfile,
    Skip,
)
from ...profile.validation import MAX_MUTES
from ...store import import_claims, imports, levels, notes, page_states, predetermined, profiles, sources
from ..context import Context
from ..profiles import Profiles
from ..sources import Sources
from .stage import NO_PAGE, Staging

_AboutPage = ImportedMark | ImportedNote | ImportedPageState


def commit_profiles(context: Context, staging: Staging) -> None:
    records = staging.profile_records
    ids = {one.name: _restore(context, staging, one) for one in records if isinstance(one, ImportedProfile)}
    _restore_preferences(context, staging, ids, [one for one in records if isinstance(one, ImportedPreference)])
    _restore_pages(context, staging, ids, [one for one in records if isinstance(one, _AboutPage)])


def _restore(context: Context, staging: Staging, given: ImportedProfile) -> int:
    """A setting that is at its default takes the file's value, and mutes are added."""
    db, changes = context.db, []
    is_new = profiles.id_of(db, context.account, given.name) is None
    profile = Profiles(context).add(given.name) if is_new else Profiles(context).get(given.name)
    if is_new:
        changes.append(("profile", profile.id))
    if given.profiling and imports.is_profile_blank(db, profile.id):
        predetermined.set_profiling(db, profile.id, True)
    before = astuple(profile.settings())
    choices = zip(before, astuple(given.settings), astuple(Settings()), strict=True)
    after = tuple(theirs if ours == default else ours for ours, theirs, default in choices)
    if after != before:
        from .. import preferences

        preferences.read(given.settings.preference)  # Refuses one that would break every list.
        profiles.set_settings(db, profile.id, Settings(*after))
        changes.append(("settings", profile.id, after, before))
    mutes = profile.mutes()
    for mute in sorted(set(given.mutes).difference(mutes))[: MAX_MUTES - len(mutes)]:
        profiles.set_mute(db, profile.id, *mute, True)
        changes.append(("mute", profile.id, *mute))
    for change in changes:
        imports.note_change(db, staging.id, *change)
    staging.counts.count(bool(changes))
    return profile.id


def _restore_preferences(
    context: Context, staging: Staging, ids: dict[str, int], preferences: list[ImportedPreference]
) -> None:
    if not preferences:
        return
    db = context.db
    visible = {(source.url, source.title): source.id for source in Sources(context).list()}
    visible_ids = set(visible.values())
    chosen = {name: levels.sources(db, profile) for name, profile in ids.items()}
    for one in preferences:
        source = visible.get((one.url, one.title)) or sources.id_at(db, one.url)
        if source is None or source not in visible_ids:
            staging.counts.skip(Skip(one.row, "The library does not follow the source", one.title or ""))
            continue
        if is_new := source not in chosen[one.profile]:
            levels.set_source(db, ids[one.profile], source, one.level)
            imports.note_change(db, staging.id, "source_preference", ids[one.profile], source, one.level)
        staging.counts.count(is_new)


def _restore_pages(context: Context, staging: Staging, ids: dict[str, int], records: list[_AboutPage]) -> None:
    db = context.db
    pages = imports.find(db, {one.key for one in records}, context.account)
    added: defaultdict[tuple[str, int], list[object]] = defaultdict(list)
    for one in records:
        if (page := pages.get(one.key)) is None:
            staging.counts.skip(Skip(one.row, NO_PAGE, one.key))
        elif isinstance(one, ImportedNote):
            staging.counts.count(one.text not in notes.on_page(db, ids[one.profile], page))
            staging.notes[ids[one.profile], page, one.text] = None
        elif isinstance(one, ImportedMark):
            staging.counts.count(import_claims.add_mark(db, staging.id, ids[one.profile], one.mark, page, one.at))
        else:
            if is_new := page_states.add(db, one.kind, ids[one.profile], row := (page, *one.values)):
                added[one.kind, ids[one.profile]].append(row)
            staging.counts.count(is_new)
    for (kind, profile), rows in added.items():
        imports.note_change(db, staging.id, "page_states", profile, kind, rows)
