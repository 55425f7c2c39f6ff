"""Bibliographies in BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator
from functools import cache

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Block, Entry, ParsingFailedBlock
from pylatexenc.latex2text import LatexNodes2Text

from ...common.errors import BadInput
from . import papers
from .fields import Fields
from .records import ParsedFile, cut_short, text_of

MAX_FIELD_LENGTH = 20_000

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ADDRESS = re.compile(r"https?://[^\s{}]+")
_ARXIV_NOTE = re.compile(r"arxiv:\s*(\S+)", re.IGNORECASE)
_ESCAPE = re.compile(r"\{?\\([_%&#~$])\}?|\\textunderscore\b ?")
# Exporters often leave these unescaped, and LaTeX would drop the rest of the line or start a table's cell.
_BARE_SYMBOL = re.compile(r"(?<!\\)([%&])")

# The report names each entry that cannot be read.
logging.getLogger("bibtexparser").setLevel(logging.ERROR)
logging.getLogger("pylatexenc").setLevel(logging.ERROR)


def read(text: str) -> ParsedFile:
    blocks = parse_string(text).blocks
    if blocks and _is_broken(blocks[-1]) and (raw := blocks[-1].raw or "").count("{") > raw.count("}"):
        raise cut_short("The BibTeX file")
    return ParsedFile("bibtex", papers.each(enumerate(_rows(blocks), 1)))


def _is_broken(block: Block) -> bool:
    """An entry that only repeats a key or a field is still whole."""
    return isinstance(block, ParsingFailedBlock) and block.ignore_error_block is None


def _rows(blocks: list[Block]) -> Iterator[Fields | BadInput]:
    for block in blocks:
        entry = block.ignore_error_block if isinstance(block, ParsingFailedBlock) else block
        if _is_broken(block):
            yield BadInput(f"The entry on line {(block.start_line or 0) + 1} has a brace, quote or comma out of place")
        elif isinstance(entry, Entry):
            values = {field.key.lower(): text_of(field.value) for field in entry.fields}
            if entry is not block:  # The parser leaves its values in their braces or quotes.
                values = {name: value[1:-1] if value[:1] in '{"' else value for name, value in values.items()}
            yield _paper(values)


def _paper(entry: dict[str, str]) -> Fields:
    places = (_ADDRESS.search(_unescaped(entry.get(name, ""))) for name in ("url", "howpublished", "ee", "note"))
    in_arxiv = _ARXIV_NOTE.search(entry.get("journal", ""))
    authors = split_multiple_persons_names(entry.get("author", "")[:MAX_FIELD_LENGTH])
    month = entry.get("month", "").lower()
    month = str(_MONTHS.index(month[:3]) + 1) if month[:3] in _MONTHS else month
    return {
        "doi": re.sub("[{}]", "", _unescaped(entry.get("doi", ""))),
        "url": next((place[0] for place in places if place), None),
        "eprint": entry.get("eprint") or (in_arxiv and in_arxiv[1]),
        "title": _plain(entry.get("title", "")),
        "abstract": _plain(entry.get("abstract", "")),
        "authors": [_plain(name) for name in authors if name != "others"],
        "published": entry.get("date") or ("day" in entry and f"{entry.get('year')}-{month}-{entry['day']}") or None,
        "note": _plain(entry.get("annote") or entry.get("annotation", "")),
        "tags": _plain(entry.get("keywords", "")),
    }


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or "_", text)


def _plain(latex: str) -> str:
    """Text with its accents and symbols, and without its braces. Most fields need no LaTeX parser, which is slow."""
    latex = " ".join(latex[:MAX_FIELD_LENGTH].split())
    if "\\" in latex:
        try:
            return " ".join(_converter().latex_to_text(_BARE_SYMBOL.sub(r"\\\1", latex)).split())
        except (RecursionError, LookupError, AttributeError, TypeError):
            pass  # It fails on a macro that lacks its arguments, and the words are still worth having.
    return re.sub("[{}]", "", latex).replace("---", "—").replace("--", "–").replace("~", " ")


@cache
def _converter() -> LatexNodes2Text:
    return LatexNodes2Text()
