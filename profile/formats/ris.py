"""Bibliographies in RIS, as EndNote, Zotero and most publishers' sites write it."""

import re
from typing import Any

import rispy

from ...common.errors import BadInput
from . import papers
from .details import as_list
from .fields import Fields, first
from .records import ParsedFile, cut_short

_FIELD = re.compile(r"\s*([A-Z][A-Z0-9]) {1,3}-(?: (.*)|$)")
_DATE = re.compile(r"([0-9]{4})[/-]([0-9]{1,2})[/-]([0-9]{1,2})")


def read(text: str) -> ParsedFile:
    lines = _one_line_each(text)
    marks = "".join(line[:2] for line in lines if line.startswith(("TY", "ER")))
    if marks.endswith("TY"):
        raise cut_short("The RIS file")
    if "TYTY" in marks:
        raise BadInput(f"Reference {marks[: marks.index('TYTY')].count('TY') + 1} of the RIS file has no ER line")
    references = rispy.loads("\n".join(lines), skip_unknown_tags=True, enforce_list_tags=False)
    return ParsedFile("ris", papers.each(enumerate(map(_paper, references), 1)))


def _one_line_each(text: str) -> list[str]:
    """The fields, each unwrapped and evenly spaced, which is the only way that rispy takes them all."""
    fields: list[list[str]] = []
    for line in re.split(r"[\r\n\ufeff]+", text):
        if field := _FIELD.fullmatch(line):
            fields.append([f"{field[1]}  - {field[2] or ''}".rstrip()])
        elif fields and line.strip():
            fields[-1].append(line.strip())
    return [("; " if parts[0].startswith(("KW", "UR")) else " ").join(parts) for parts in fields]


def _paper(reference: dict[str, Any]) -> Fields:
    """Most fields have two or three tags, from different versions of the format."""
    one = {name: next(iter(as_list(value)), None) for name, value in reference.items()}
    dates = (_DATE.match(first(one, [name])) for name in ("date", "publication_year", "year"))
    urls = [*as_list(reference.get("urls")), one.get("file_attachments2")]
    return {
        "doi": first(one, ("doi", "type_of_work")),
        "url": next((url for url in urls if url and url.startswith("http")), None),
        "title": first(one, ("title", "primary_title", "secondary_title")),
        "abstract": " ".join(as_list(reference.get("abstract") or reference.get("notes_abstract"))),
        "authors": reference.get("authors") or reference.get("first_authors"),
        "published": next(("-".join(date.groups()) for date in dates if date), None),
        "tags": reference.get("keywords"),
    }
