"""`pages` and `search`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from .app import profile_name, profile_option, with_library
from .output import json_option, say, say_json, say_json_list

if TYPE_CHECKING:
    from ..common.records import Page
    from ..service import Library


@click.command()
@click.option("--predetermined", is_flag=True, help="List the predetermined-URL table instead.")
@click.option("--text", is_flag=True, help="Include each page's main text.")
@json_option
@profile_option
@with_library
def pages(library: Library, predetermined: bool, text: bool, as_json: bool) -> None:
    """List the recommendation table, with each page's keywords."""
    table = library.pages.table(predetermined=predetermined, profile=profile_name(), text=text)
    if as_json:
        say_json_list(page.to_json() for page in table)
    elif not _show(table):
        say("This table is empty. Pages arrive by: likelier add URL, then likelier crawl", err=True)


@click.command()
@click.argument("words", nargs=-1, required=True)
@click.option("--limit", default=20, show_default=True, help="How many pages to show.")
@json_option
@with_library
def search(library: Library, words: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Find the pages that hold all of the words."""
    found = library.pages.find(" ".join(words), limit=limit)
    if as_json:
        say_json([hit.to_json() for hit in found.items])
        return
    for hit in found.items:
        page = hit.page
        say(page.title or "(no title)", f"  {page.url}", f"  {hit.passage.text if hit.passage else page.excerpt}")
    say(f"Found: {found.count_in_words().lower()}." if found.total else "No page holds all of those words.", err=True)


def _show(listed: Iterable[Page]) -> bool:
    """Print the pages, and say whether there were any."""
    shown = False
    for page in listed:
        say(page.title or "(no title)", f"  {page.url}", f"  {_keywords(page)}")
        if page.text:
            say("", *(f"  {line}".rstrip() for line in page.text.splitlines()), "")
        shown = True
    return shown


def _keywords(page: Page) -> str:
    """Each word once: in Japanese, several pairs of characters stand for the same word."""
    counts: dict[str, int] = {}
    for word, count in zip(page.words, page.keywords.values(), strict=True):
        counts[word] = min(count, counts.get(word, count))  # The commoner pairs are in other words too.
    return ", ".join(f"{word} {counts[word]}" for word in sorted(counts, key=lambda word: -counts[word]))
