"""References to papers, whatever file they come from, as saved links with their abstracts and authors."""

import re
from collections.abc import Iterator
from functools import partial
from html import unescape
from urllib.parse import quote, unquote

from ...common.addresses import key_of
from ...common.errors import BadInput
from . import fields
from .details import as_list, web_address
from .fields import Fields, Rows
from .records import ImportedPage, Origin, ParsedFile, Record, text_of

_DOI = re.compile(r"10\.[0-9]{4,9}(\.[0-9]+)*/\S+")
_ARXIV = re.compile(r"(?:arxiv:\s*)?([0-9]{4}\.[0-9]{4,5}|[a-z-]+(\.[a-z]{2})?/[0-9]{7})(v[0-9]+)?", re.IGNORECASE)
_INLINE_TAG = re.compile(r"</?(?:i|b|em|sub|sup|sc|span)\b[^<>]*>", re.IGNORECASE)
_NAME_SUFFIX = re.compile(r"jr\.?|sr\.?|[IV]{2,3}", re.IGNORECASE)


def each(rows: Rows, *, prefer_doi: bool = True) -> Iterator[Record]:
    """Rows may have `doi`, `url`, `eprint`, `title`, `abstract`, `authors`, `published`, `note` and `tags`."""
    return fields.each(rows, partial(_paper, prefer_doi=prefer_doi, taken=set()))


def _paper(row: int, paper: Fields, *, prefer_doi: bool, taken: set[str]) -> ImportedPage:
    doi, url = _doi_address(fields.first(paper, ["doi"])), fields.first(paper, fields.ADDRESS)
    if not url and (eprint := _ARXIV.fullmatch(fields.first(paper, ["eprint"]))):
        url = f"https://arxiv.org/abs/{eprint[1]}"
    address, other = (doi, url) if doi and (prefer_doi or not url) else (url, doi)
    if not address:
        raise BadInput("No DOI or address")
    title = unescape(_INLINE_TAG.sub("", fields.first(paper, fields.TITLE)))
    authors = [_given_name_first(text_of(name)) for name in as_list(paper.get("authors"))]
    abstract = fields.first(paper, ["abstract"]).replace("\N{NO-BREAK SPACE}", " ")
    page = fields.link(row, paper | {"url": address, "title": title, "authors": authors, "content": abstract})
    # The other address finds the paper too, unless it is a site's front page or a volume that several papers share.
    if (other := web_address(other)) and "/" in (key := key_of(other)) and key not in taken and key != page.key:
        page.origin = Origin(aliases=(key,))
        taken.add(key)
    return page


def _doi_address(text: str) -> str:
    """From a bare DOI, or one written with `doi:` or as an address."""
    doi = _DOI.search(unquote(text) if "://" in text else text)
    return f"https://doi.org/{quote(doi[0].rstrip('.,;'), safe='/:;()', errors='replace')}" if doi else ""


def _given_name_first(name: str) -> str:
    """`Müller, A.` is `A. Müller`, as pages and feeds name her."""
    family, *rest = (part.strip() for part in name.split(","))
    suffixes = [part for part in rest if len(rest) > 1 and _NAME_SUFFIX.fullmatch(part)]
    given = [part for part in rest if part not in suffixes]
    return " ".join([*given, family, *suffixes]) if len(given) == 1 else name


def from_table(rows: Iterator[tuple[int, Fields]], *, prefer_doi: bool) -> Iterator[Record]:
    """Zotero's CSV, or any table with a DOI column."""
    return each(((line, _table_row(row)) for line, row in rows), prefer_doi=prefer_doi)


def _table_row(row: Fields) -> Fields:
    if "itemtype" in row:
        row["published"] = row.pop("date", None)
        row["notes"] = re.sub("<[^<>]*>", " ", row.get("notes", ""))
    return row | {
        "title": fields.first(row, (*fields.TITLE, "articletitle", "documenttitle")),
        "abstract": fields.first(row, ("abstractnote", "abstract")),
        "authors": fields.first(row, ("author", "authors")).split(";"),
        "tags": [row.get(name) for name in ("tags", "manualtags", "automatictags", "authorkeywords")],
    }


def read_csl(rows: Rows) -> ParsedFile:
    """CSL-JSON, as Zotero, Mendeley and pandoc write it."""
    return ParsedFile("csl", each((number, _csl(row) if isinstance(row, dict) else row) for number, row in rows))


def _csl(item: Fields) -> Fields:
    names = [name for name in as_list(item.get("author")) if isinstance(name, dict)]
    parts = ("literal", "given", "dropping-particle", "non-dropping-particle", "family", "suffix")
    issued = item.get("issued")
    if isinstance(issued, dict):
        date = next(iter(as_list(issued.get("date-parts"))), None)
        issued = "-".join(text_of(part).zfill(2) for part in as_list(date)) or issued.get("raw")
    return {
        "doi": item.get("doi"),
        "url": item.get("url"),
        "title": next(iter(as_list(item.get("title"))), None),
        "abstract": item.get("abstract"),
        "authors": [" ".join(text_of(name.get(part)).replace(",", "") for part in parts) for name in names],
        "published": issued,
        "tags": item.get("keyword"),
    }
