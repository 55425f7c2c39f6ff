"""The stored form of an article's HTML. Workers pack it, so that the one writer does not have to."""

from isal import isal_zlib as zlib  # The same format as the standard library's, in a quarter of the time.


def pack(html: str) -> bytes:
    """Sanitised HTML as it is stored. No HTML gives no bytes."""
    return zlib.compress(html.encode(errors="replace")) if html else b""


def unpack(packed: bytes | None) -> str:
    return zlib.decompress(packed).decode() if packed else ""
