"""Joining the pages of an article that runs over several."""

from collections.abc import Sequence
from dataclasses import replace

from .document import Document
from .html.editing import with_numbered_ids
from .paragraphs import paragraphs, without_paragraphs

MAX_PARTS = 20

_SHORTEST_REPEAT = 60
"""A shorter paragraph, such as a heading or a list item, may well be on two pages."""


def join_parts(parts: Sequence[Document]) -> Document:
    """One document with the first part's metadata, and the last one's `next_page`.

    What a page repeats of earlier ones, such as the headline and summary, is left out. A page that is no article, or
    that has little else, ends the article.
    """
    first = parts[0]
    texts, htmls, seen = [first.text], [first.html], set(paragraphs(first))
    onward = first.next_page
    for number, part in enumerate(parts[1:MAX_PARTS], 2):
        repeats = {text for text in seen if len(text) >= _SHORTEST_REPEAT} | {first.title, part.title}
        fresh = without_paragraphs(part, repeats)
        if part.kind != "article" or seen.issuperset(paragraphs(part)) or 5 * len(fresh.text) < len(part.text):
            onward = None
            break
        texts.append(fresh.text)
        htmls.append(with_numbered_ids(fresh.html, number))
        seen.update(paragraphs(fresh))
        onward = part.next_page
    next_page = onward if len(parts) < MAX_PARTS else None
    return replace(first, text="\n\n".join(texts), html="\n".join(htmls).strip(), next_page=next_page)
