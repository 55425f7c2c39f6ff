"""`likelier serve`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from .app import with_library
from .output import say

if TYPE_CHECKING:
    from ..service import Library


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs an account.")
@click.option("--port", type=click.IntRange(0, 65535), default=8470, show_default=True, help="0 picks a free one.")
@click.option("--no-crawl", is_flag=True, help="Leave crawling to `likelier crawl`.")
@click.option("--permit-private", is_flag=True, help="Let the owner allow private addresses from the browser and API.")
@with_library
def serve(library: Library, host: str, port: int, no_crawl: bool, permit_private: bool) -> None:
    """Run the web app, the API and scheduled crawling."""
    from ..web import server
    from .memory import share_one_heap

    share_one_heap()
    server.serve(
        library,
        host=host,
        port=port,
        crawl=not no_crawl,
        permit_private=permit_private,
        on_ready=lambda url: say(f"Likelier is running at {url} (Ctrl-C stops it)"),
    )
