"""Commands that take results out of the library."""

from __future__ import annotations

from collections.abc import Generator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

import click

from .app import profile_name, profile_option, with_library
from .output import json_option, say, say_json

if TYPE_CHECKING:
    from ..service import Library

_KINDS = ("everything", "sources", "ratings")
_KIND_BY_SUFFIX = {".opml": "sources", ".xml": "sources", ".csv": "ratings"}


@click.command()
@click.argument("words", metavar="[everything|sources|ratings] [FILE]", nargs=-1)
@click.option("-o", "--output", metavar="FILE", help="Another way to give the file.")
@profile_option
@with_library
def export(library: Library, words: tuple[str, ...], output: str | None) -> None:
    """Write everything in a form that `import` restores, or sources as OPML, or ratings as CSV.

    A FILE that ends in .opml or .csv says which by itself, and one that ends in .gz is compressed. With no FILE the
    export goes to standard output, except that everything goes to a dated file when that is a terminal.
    """
    kind, names = (words[0], list(words[1:])) if words and words[0] in _KINDS else (None, list(words))
    names += filter(None, [output])
    if len(names) > 1 or (names and not kind and Path(names[0]).name == names[0] and names[0].isalpha()):
        raise click.UsageError(f"Give {', '.join(_KINDS[:2])} or {_KINDS[2]}, and then at most one file")
    file = Path(names[0]) if names else None
    kind = kind or (file and _KIND_BY_SUFFIX.get(file.suffix.lower())) or "everything"
    if not file and kind == "everything" and click.get_text_stream("stdout").isatty():
        file = Path(_dated(".jsonl.gz"))
    with _opened(library, file) as out:
        if kind == "everything":
            library.exports.everything(out)
        else:
            out.write(library.exports.sources() if kind == "sources" else library.exports.ratings(profile_name()))


@contextmanager
def _opened(library: Library, file: Path | None) -> Generator[IO[bytes]]:
    if file is None or str(file) == "-":
        yield click.get_binary_stream("stdout")
        return
    import gzip

    with library.exports.replacing(file) as draft, draft.open("wb") as out:
        if file.suffix.lower() == ".gz":
            with gzip.GzipFile(file.name, "wb", compresslevel=3, fileobj=out) as packed:
                yield cast("IO[bytes]", packed)
        else:
            yield out
    say(f"Wrote {file}", err=True)


def _dated(suffix: str) -> str:
    return f"likelier-{datetime.now():%Y-%m-%d-%H%M%S}{suffix}"


@click.command()
@click.argument("path", type=click.Path(path_type=Path), default=Path())
@with_library
def backup(library: Library, path: Path) -> None:
    """Copy the whole library, safely even while it is in use.

    PATH is a file, or a folder to put a dated file in. To restore, use the copy as the library.
    """
    file = path / _dated(".db") if path.is_dir() else path
    library.exports.backup(file)
    say(f"Wrote {file}")


@click.command()
@click.option("--new", is_flag=True, help="Change the secret, which ends the old address.")
@click.option("--revoke", is_flag=True, help="End the address.")
@click.option("--server", metavar="URL", default="http://127.0.0.1:8470", show_default=True, help="Where `serve` is.")
@json_option
@profile_option
@with_library
def feed(library: Library, new: bool, revoke: bool, server: str, as_json: bool) -> None:
    """Print the secret address of an Atom feed of the profile's daily picks."""
    if new and revoke:
        raise click.UsageError("Give --new or --revoke, not both")
    exports, profile, url = library.exports, profile_name(), None
    if revoke:
        exports.revoke_feed_secret(profile)
    else:
        secret = (None if new else exports.feed_secret(profile)) or exports.make_feed_secret(profile)
        url = f"{server.rstrip('/')}/feed/{secret}.atom"
    if as_json:
        say_json({"url": url})
    else:
        say(url or "The feed's address no longer works.")


@click.command("site-related")
def site_related() -> None:
    """Write each page's related pages, for a static site generator."""
