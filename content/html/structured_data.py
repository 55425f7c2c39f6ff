"""The schema.org descriptions that a page gives as JSON-LD."""

import json
from typing import Any

from selectolax.lexbor import LexborHTMLParser

Thing = dict[str, Any]

_MAX_SCRIPTS = 20
_MAX_THINGS = 200


def ld_scripts(tree: LexborHTMLParser) -> list[str]:
    return [node.text() for node in tree.css('script[type="application/ld+json" i]')[:_MAX_SCRIPTS]]


def top_level_things(scripts: list[str]) -> list[Thing]:
    """The things that the page describes, but not those nested in them. A script that is not valid JSON is ignored."""
    things = []
    for script in scripts:
        try:
            data = json.loads(script, strict=False)
        except (ValueError, RecursionError):
            continue
        for thing in things_in(data):
            things += things_in(thing.get("@graph")) or [thing]
    return things[:_MAX_THINGS]


def values_of(value: object) -> list[Any]:
    """A property may hold one value or a list of them."""
    return value if isinstance(value, list) else [value]


def things_in(value: object) -> list[Thing]:
    return [thing for thing in values_of(value) if isinstance(thing, dict)]


def text_in(thing: Thing, name: str) -> str:
    return next((value for value in values_of(thing.get(name)) if isinstance(value, str)), "")


def is_a(thing: Thing, *endings: str) -> bool:
    """Whether one of its types ends like this, as `NewsArticle` does with `Article`."""
    return any(isinstance(name, str) and name.endswith(endings) for name in values_of(thing.get("@type")))


def is_article(thing: Thing) -> bool:
    return is_a(thing, "Article", "Posting", "Recipe", "Review", "Report")
