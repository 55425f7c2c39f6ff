"""`demo`: the whole product on a throwaway library."""

from __future__ import annotations

import tempfile
import threading
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..lists import show
from ..output import json_option, say

if TYPE_CHECKING:
    from ...service import Library

_LIKED = ("/library/threading", "/library/queue", "/library/asyncio.locks")


@click.command()
@click.option("--print", "print_only", is_flag=True, help="Rate three pages, print the recommendations and exit.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="The web app's port. [default: any free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@json_option
def demo(print_only: bool, port: int, no_browser: bool, as_json: bool) -> None:
    """Try Likelier on Python's own documentation, with no network."""
    from ...service import Library
    from .site import FEEDS, serving

    say("Following loopback feeds made from the text that ships with Python...", err=True)
    with (
        tempfile.TemporaryDirectory(prefix="likelier-demo-") as folder,
        serving() as site,
        Library(Path(folder, "demo.db")) as library,
    ):
        for feed in FEEDS:
            library.sources.add(site + feed.path, folder=feed.folder, delay=0, allow_private=True)
        library.sources.crawl()
        say(f"Read {library.pages.count()} pages.", err=True)
        if print_only or as_json:
            for path in _LIKED:
                library.profile().rate(site + path, 5)
                say(f"Gave 5 stars to: {library.pages.get(site + path).title}", err=True)
            show(library.profile().recommend(), as_json)
        else:
            _serve(library, port, no_browser)


def _serve(library: Library, port: int, no_browser: bool) -> None:
    import webbrowser

    from ...web.server import serve

    def on_ready(url: str) -> None:
        say(f"Rate three pages at {url}", "Ctrl-C stops the demo and deletes its library.")
        if not no_browser:
            # A text-mode browser would not return, and the server has yet to answer it.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    library.profile().recommend()  # Chooses the pages to rate, so that the first page opens at once.
    serve(library, port=port, crawl=True, on_ready=on_ready)
