"""Exports as downloads. Each is written to a private folder first, since a whole library may not fit in memory."""

import io
import tempfile
from collections.abc import Callable
from pathlib import Path

from flask import Response, request
from werkzeug.wsgi import wrap_file

from ..route_flags import Pool, runs_in
from .base import blueprint, current_profile, library


class _TemporaryDownload(io.FileIO):
    """A file written in a temporary folder, which is deleted when the file is closed."""

    def __init__(self, name: str, write: Callable[[Path], object]) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="likelier-")
        self.path = Path(self._folder.name, name)
        try:
            write(self.path)
            super().__init__(self.path)
        except BaseException:
            self._folder.cleanup()
            raise

    def close(self) -> None:
        super().close()
        self._folder.cleanup()


def _download(name: str, mimetype: str, write: Callable[[Path], object]) -> Response:
    """The server is handed the open file, so that sending it takes no thread."""
    file = _TemporaryDownload(name, write)
    response = Response(wrap_file(request.environ, file, 2**18), mimetype=mimetype, direct_passthrough=True)
    response.content_length = file.path.stat().st_size
    response.headers.set("Content-Disposition", "attachment", filename=name)
    response.cache_control.no_store = True
    return response


@blueprint.get("/export/sources.opml")
def export_sources() -> Response:
    opml = library().exports.sources()
    return _download("likelier-sources.opml", "text/x-opml", lambda path: path.write_bytes(opml))


@blueprint.get("/export/ratings.csv")
def export_ratings() -> Response:
    csv = library().exports.ratings(current_profile().name)
    return _download("likelier-ratings.csv", "text/csv", lambda path: path.write_bytes(csv))


@blueprint.get("/export/everything")
@runs_in(Pool.TRANSFERS)
def export_everything() -> Response:
    def write(path: Path) -> None:
        with path.open("wb") as out:
            library().exports.everything(out)

    return _download("likelier-export.jsonl", "application/jsonl", write)


@blueprint.get("/export/backup")
@runs_in(Pool.TRANSFERS)
def export_backup() -> Response:
    return _download("likelier-backup.db", "application/vnd.sqlite3", library().exports.backup)
