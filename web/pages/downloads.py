"""Exports as downloads. Each is written to a private folder first, since a whole library may not fit in memory."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from flask import Response
from werkzeug.wsgi import FileWrapper

from .base import blueprint, current_profile, library


def _download(name: str, mimetype: str, write: Callable[[Path], object]) -> Response:
    with ExitStack() as cleanup:
        path = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="likelier-"))) / name
        write(path)
        response = Response(FileWrapper(cleanup.enter_context(path.open("rb")), 2**18), mimetype=mimetype)
        response.content_length = path.stat().st_size
        response.headers.set("Content-Disposition", "attachment", filename=name)
        response.headers.set("Cache-Control", "no-store")
        response.call_on_close(cleanup.pop_all().close)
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
def export_everything() -> Response:
    def write(path: Path) -> None:
        with path.open("wb") as out:
            library().exports.everything(out)

    return _download("likelier-export.jsonl", "application/jsonl", write)


@blueprint.get("/export/backup")
def export_backup() -> Response:
    return _download("likelier-backup.db", "application/vnd.sqlite3", library().exports.backup)
