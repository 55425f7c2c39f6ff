"""Documents to pages that are ready to store."""

from collections.abc import Sequence

from ..common.addresses import key_of
from ..common.articles import pack
from ..common.records import Details, NewPage
from .document import Document
from .text import extract_all, warm_up

__all__ = ["new_pages", "warm_up"]


def new_pages(documents: Sequence[tuple[str, Document]]) -> list[NewPage]:
    """A page for each address and document, with its features and packed HTML. A batch is quicker than single calls."""
    features = extract_all([(document.title, document.text, document.language) for _, document in documents])
    return [
        NewPage(
            url,
            key_of(url),
            document.title,
            document.text,
            its_features,
            document.published,
            document.kind,
            html=pack(document.html),
            details=Details(document.authors, document.image, enclosure=document.enclosure),
        )
        for (url, document), its_features in zip(documents, features, strict=True)
    ]
