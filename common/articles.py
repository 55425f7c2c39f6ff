"""The stored form of an article's HTML. Workers pack it, so that the one writer does not have to."""

import zlib

_LEVEL = 3
"""Within a tenth of the default's size, in half of its time."""


def pack(html: str) -> bytes:
    """Sanitised HTML as it is stored. No HTML gives no bytes."""
    return zlib.compress(html.encode(errors="replace"), _LEVEL) if html else b""


def unpack(packed: bytes | None) -> str:
    return zlib.decompress(packed).decode() if packed else ""
