"""Commands that take results out of the library."""

from __future__ import annotations

import io
import json
import os
import sys
from collections.abc import Generator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, cast

import click

from ..common.paths import expanded
from .app import profile_name, profile_option, with_library
from .output import say

if TYPE_CHECKING:
    from ..service import Library

_PROBLEMS_SHOWN = 5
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
    kind = kind or (file and _KIND_BY_SUFFIX.get(Path(file.name.lower().removesuffix(".gz")).suffix)) or "everything"
    if not file and kind == "everything" and sys.stdout.isatty():
        file = Path(_dated(".jsonl.gz"))
    with _opened(library, file) as out:
        if kind == "everything":
            library.exports.everything(out)
        else:
            out.write(library.exports.sources() if kind == "sources" else library.exports.ratings(profile_name()))


@contextmanager
def _opened(library: Library, file: Path | None, *, private: bool = True) -> Generator[IO[bytes]]:
    if file is None or str(file) == "-":
        with _standard_output() as out:
            yield out
        return
    import gzip

    with library.exports.replacing(file, private=private) as draft, draft.open("wb") as out:
        if file.suffix.lower() == ".gz":
            with gzip.GzipFile(file.name, "wb", compresslevel=3, fileobj=out) as packed:
                yield cast("IO[bytes]", packed)
        else:
            yield out
    say(f"Wrote {file}", err=True)


@contextmanager
def _standard_output() -> Generator[IO[bytes]]:
    """A pipe or a file gets the bytes as they are. A terminal gets their lines without control characters."""
    if not sys.stdout.isatty():
        yield sys.stdout.buffer
        return
    yield (held := io.BytesIO())
    say(*(line.decode("utf-8-sig") for line in held.getvalue().splitlines()))


def _make_folder(folder: Path, mode: int = 0o777) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(f"Cannot make the folder {folder}: {error.strerror}") from error


def _dated(suffix: str) -> str:
    return f"likelier-{datetime.now():%Y-%m-%d-%H%M%S}{suffix}"


@click.command()
@click.argument("path", type=click.Path(), default=".")
@with_library
def backup(library: Library, path: str) -> None:
    """Copy the whole library, safely even while it is in use.

    PATH is a file, or a folder to put a dated file in. To restore, use the copy as the library.
    """
    # A folder that is yet to be made must not become one file, which each night's backup would replace.
    if path.endswith(("/", os.sep)):
        _make_folder(Path(path), 0o700)
    file = Path(path, _dated(".db")) if Path(path).is_dir() else Path(path)
    library.exports.backup(file)
    say(f"Wrote {file}")


@click.command("site-related")
@click.argument("site")
@click.option("-o", "--output", type=click.Path(path_type=Path), help="The JSON file. [default: standard output]")
@click.option("--limit", default=5, show_default=True, help="Related pages for each page.")
@click.option(
    "--base", default="", metavar="PREFIX", help="Put before each path, such as /blog or https://example.org."
)
@click.option("--exclude", multiple=True, metavar="PATTERN", help="Leave out these paths, such as /tags/ or '*.htm'.")
@click.option("--min-score", type=float, metavar="SCORE", help="Leave out related pages that score less, such as 0.2.")
@click.option("--any-language", is_flag=True, help="Also relate pages in different languages.")
@click.option("--delay", type=float, metavar="SECONDS", help="Between requests; 0 for a site of your own.")
@click.option("--allow-private", is_flag=True, help="Let the site be at a private address.")
@click.option("--public/--no-public", default=None, help="Instead, open or close /public/related for a source.")
@with_library
def site_related(library: Library, site: str, output: Path | None, public: bool | None, **options: Any) -> None:
    """Write each page's related pages as JSON, for Hugo, Jekyll or MkDocs.

    SITE is a folder of built HTML, a sitemap's file or address, or the address of a source that has been crawled.
    """
    if public is not None:
        library.exports.set_public(site, public)
        say(f"Its related pages are {'now at /public/related?url=ADDRESS' if public else 'no longer public'}.")
        return
    from .sources import progress_bar

    if output:
        _make_folder(expanded(output).parent)
    with _opened(library, output, private=False) as out, progress_bar() as on_progress:
        related = library.exports.site_related(site, on_progress=on_progress, **options)
        out.write(json.dumps(related.pages, ensure_ascii=False, indent=1).encode() + b"\n")
    for address, reason in list(related.left_out.items())[:_PROBLEMS_SHOWN]:
        say(f"Left out {address}: {reason}", err=True)
    say(f"Pages: {len(related.pages):,}. Left out: {len(related.left_out):,}.", err=True)
