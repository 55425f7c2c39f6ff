"""Reading the text of a PDF."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from statistics import median_high

import pypdfium2

from ..common.errors import TooLarge
from .characters import clean
from .document import MAX_PDF_BYTES, Document, Unreadable, opening_words
from .html.authors import names_in
from .html.title import MAX_TITLE_LENGTH
from .plain_text import paragraphs_html

MAX_PAGES = 100
"""Later pages are not read."""

MAX_PAGE_CHARACTERS = 20_000

_PDFIUM = threading.Lock()  # PDFium may be used by only one thread at a time.
_SOFT_HYPHEN = re.compile(r"[\x02\ufffe]\s*(\S*)")  # PDFium's mark for a word that is split between lines
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_FILE_NAME = re.compile(r"^(?:untitled|microsoft |slide \d|\S*$)|\.(?:pdf|docx?|dvi|tex|indd|qxd|rtf|odt)$", re.I)
_NUMBER = re.compile(r"\d+")
_SENTENCE_END = tuple('.!?:"”。！？')
_TITLE_LINES = 12


def read_pdf(data: bytes) -> Document:
    """The text of the first pages, in paragraphs. Raises Unreadable if it is damaged, locked or only scanned."""
    if len(data) > MAX_PDF_BYTES:
        raise TooLarge(f"The PDF is larger than the limit of {MAX_PDF_BYTES // 2**20} MB")
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as pdf:
            metadata = pdf.get_metadata_dict()
            pages = [_lines(pdf, number) for number in range(min(len(pdf), MAX_PAGES))]
            declared = _tidy(metadata.get("Title", ""))
            title = _largest_lines(pdf) if _FILE_NAME.search(declared) else declared
    except (pypdfium2.PdfiumError, UnicodeError) as error:
        is_locked = getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise Unreadable("The PDF needs a password" if is_locked else "The PDF is damaged") from None
    paragraphs = list(_paragraphs(_without_running_heads(pages)))
    if not paragraphs:
        raise Unreadable("The PDF has no text, only pictures")
    title = title[:MAX_TITLE_LENGTH] or opening_words(paragraphs[0])
    html = paragraphs_html([paragraph for paragraph in paragraphs if paragraph != title])
    return Document(title, "\n\n".join(paragraphs), html, authors=names_in([metadata.get("Author", "")]))


def _lines(pdf: pypdfium2.PdfDocument, number: int) -> list[str]:
    with closing(pdf[number]) as page, closing(page.get_textpage()) as characters:
        text = characters.get_text_range(count=min(characters.count_chars(), MAX_PAGE_CHARACTERS))
    return list(filter(None, map(_tidy, _SOFT_HYPHEN.sub("\\1\n", text).splitlines())))


def _tidy(text: str) -> str:
    return clean(" ".join(text.split()).translate(_LIGATURES))


def _largest_lines(pdf: pypdfium2.PdfDocument) -> str:
    """The lines in the largest type near the top of the first page."""
    sized, start = [], 0
    with closing(pdf[0]) as page, closing(page.get_textpage()) as characters:
        count = min(characters.count_chars(), MAX_PAGE_CHARACTERS)
        for line in characters.get_text_range(count=count).splitlines(keepends=True)[:_TITLE_LINES]:
            if len(text := _tidy(_SOFT_HYPHEN.sub(r"\1", line))) > 3 and start < count:
                left, bottom, right, top = characters.get_charbox(start, loose=True)
                if not text.startswith("arXiv:") and top > bottom and right > left:
                    sized.append((round(top - bottom), text))
            start += len(line)
    sizes = [size for size, _ in sized]
    if len(set(sizes)) < 2:
        return ""
    largest = takewhile(lambda line: line[0] >= max(sizes) - 1, sized[sizes.index(max(sizes)) :])
    return " ".join(text for _, text in largest)


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    """All the lines, except page numbers and the headers and footers that many pages share."""
    shared = Counter(head for lines in pages for head in {_NUMBER.sub("", line) for line in lines[:2] + lines[-2:]})
    heads = {head for head, count in shared.items() if count >= max(3, len(pages) / 4)} | {""}
    return [
        line
        for lines in pages
        for place, line in enumerate(lines)
        if 2 <= place < len(lines) - 2 or _NUMBER.sub("", line) not in heads
    ]


def _paragraphs(lines: list[str]) -> Iterator[str]:
    """Join lines, ending a paragraph at a line that stops short unless its sentence goes on."""
    full = median_high([len(line) for line in lines if len(line) > 30] or [30])
    run = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        run.append(line)
        share = 0.9 if line.endswith(_SENTENCE_END) else 0.7
        if not following or (len(line) < share * full and not following[0].islower()):
            yield " ".join(run)
            run = []
