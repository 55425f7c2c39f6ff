"""Bringing a file into the library, all or nothing, and taking it out again."""

import os
import time
from collections.abc import Callable, Generator
from contextlib import contextmanager, suppress
from dataclasses import astuple
from pathlib import Path
from typing import IO

from ...common.dates import moment
from ...common.errors import BadInput, NotFound, StoreError
from ...common.paths import expanded
from ...common.processes import expect_many_pages
from ...profile.formats.records import Skip, title_of
from ...profile.formats.streams import MAX_FILE_BYTES, CountingStream
from ...store import import_reports, imports, lock
from .. import encoder
from ..context import Context
from ..profiles import DEFAULT, Profiles
from .results import KeptReport, PastImport, Report, Undone

__all__ = ["MAX_FILE_BYTES", "Imports", "PastImport", "Report", "Undone"]

SKIPS_KEPT = 200

_LARGE_FILE = 500_000
"""Bytes. A file that had to be read this far to be recognised is parsed whole before its first page comes."""

_SWEEP_PAGES = 300
_PAUSE = 0.003
"""Seconds between two transactions of a sweep, in which a waiting writer takes its turn."""

OnProgress = Callable[[int, int], None]
"""Told how many rows, and how many of the file's bytes, have been read."""


class Imports:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(
        self,
        file: str | os.PathLike[str] | IO[bytes],
        *,
        profile: str = DEFAULT,
        name: str | None = None,
        trust_private: bool = False,
        allow_private: bool = False,
        on_progress: OnProgress | None = None,
    ) -> Report:
        """Store what a file lists, and fetch nothing. `name` is what the history calls it.

        A source in an export keeps its leave to reach private addresses only with `trust_private`. With
        `allow_private`, any source whose address is plainly private gets that leave.
        """
        from ...profile.formats.detect import read
        from .commit import commit
        from .commit_sources import Trust
        from .stage import Staging

        context, db = self._context, self._context.db
        Profiles(context).get(profile)
        name = title_of(name or ("upload" if not isinstance(file, str | os.PathLike) else Path(file).name))
        with _opened(file) as stream, imports.wide_cache(db):
            meter = CountingStream(stream)
            parsed = read(meter)
            if meter.count > _LARGE_FILE:  # The workers get ready while it is parsed.
                expect_many_pages()
            with self._begun(name, parsed.format) as import_id:
                staging = Staging(context, import_id, parsed.format)
                staging.take(parsed.records, lambda rows: on_progress(rows, meter.count) if on_progress else None)
                with db.write():
                    counts = commit(context, staging, profile, Trust(trust_private, allow_private))
                    if counts.added:
                        imports.finish(db, import_id, counts.added, counts.known, len(counts.skipped))
        if counts.added:
            self._index()
            encoder.after_import(context)
        skipped = sorted(counts.skipped, key=lambda skip: skip.row)
        return Report(import_id if counts.added else None, parsed.format, counts.added, counts.known, skipped)

    def keep_report(self, name: str, report: Report) -> int:
        """Store a report, with its first skipped rows, and return the number by which `kept_report` finds it."""
        skips = [astuple(skip) for skip in report.skipped[:SKIPS_KEPT]]
        summary = [title_of(name), report.format, report.id, report.added, report.known, len(report.skipped), skips]
        with self._context.db.write(durable=False):
            return import_reports.add(self._context.db, self._context.account, summary)

    def kept_report(self, number: int) -> KeptReport:
        if not (summary := import_reports.get(self._context.db, self._context.account, number)):
            raise NotFound("That report is no longer kept")
        name, format, import_id, added, known, skipped, skips = summary
        is_undone = import_id is not None and import_id not in {past.id for past in self.history()}
        return KeptReport(name, format, import_id, added, known, skipped, [Skip(*skip) for skip in skips], is_undone)

    def history(self) -> list[PastImport]:
        """This account's imports that can be undone, the latest first."""
        rows = imports.history(self._context.db, self._context.account)
        return [PastImport(number, name, kind, moment(at), *counts) for number, name, kind, at, *counts in rows]

    def undo(self, import_id: int) -> Undone:
        """Remove what an import added, except what someone has since rated, marked or added by hand."""
        from .undo import undo

        with self._context.db.write():
            if import_id not in {past.id for past in self.history()}:
                raise NotFound(f"There is no import {import_id} to undo", code="no_import")
            undone = Undone(*undo(self._context, import_id))
        self._sweep(import_id)
        self._index()
        self._context.free_space(undone.pages)
        return undone

    def tidy(self) -> None:
        """Free the room taken by imports that were killed. Their pages were never visible."""
        for import_id in imports.abandoned(self._context.store):
            self._sweep(import_id)

    @contextmanager
    def _begun(self, name: str, format: str) -> Generator[int]:
        """A new import's id. Whatever is stored under it goes again, unless the import is finished."""
        context, db = self._context, self._context.db
        self.tidy()
        with lock.importing(context.store):
            with db.write(durable=False):
                import_id = imports.begin(db, context.account, name, format, context.now())
            try:
                yield import_id
            except Exception as error:
                self._sweep(import_id)
                if isinstance(error, OSError):
                    cause = error.strerror or error
                    raise StoreError(f"A file could not be read or written ({cause}); nothing was imported") from error
                raise
            self._sweep(import_id)

    def _sweep(self, import_id: int) -> None:
        db = self._context.db
        # On a full disk even this can fail. The pages stay hidden, and `tidy` comes back to them.
        with suppress(StoreError):
            while True:
                with db.write(durable=False):
                    if not imports.sweep_some(db, import_id, _SWEEP_PAGES):
                        return
                time.sleep(_PAUSE)

    def _index(self) -> None:
        # The import has happened, and the index catches up by itself, so a failure here is not the import's.
        with suppress(StoreError, OSError):
            self._context.index_new_pages()


@contextmanager
def _opened(file: str | os.PathLike[str] | IO[bytes]) -> Generator[IO[bytes]]:
    if not isinstance(file, str | os.PathLike):
        yield file
        return
    try:
        stream = expanded(file).open("rb")
    except OSError as error:
        raise BadInput(f"Cannot read {file}: {error.strerror}") from error
    with stream:
        yield stream
