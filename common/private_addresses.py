"""Whether an address gives access to something, and so must not be shown to other people.

The rules lean towards yes: the owner can share a source that was wrongly kept private, but cannot take back a key.
"""

import re
from urllib.parse import parse_qsl, unquote, urlsplit

_SECRET_NAME = re.compile(
    r"token|secret|passw|signature|credential|(^|[-_.]|api|access|auth|feed|rss|user|pass)key$"
    r"|(^|[-_.])(auth|authorization|sig|pwd?|pass|jwt|otp|hash|hmac|nonce)$",
    re.IGNORECASE,
)
# These say that the random-looking part which follows is the public name of a channel or a list.
_PUBLIC_ID = re.compile(r"(/channel/|\b(channel_id|playlist_id)=)[\w-]+")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-", re.IGNORECASE)
_PIECE = re.compile(r"[A-Za-z0-9]{8,}")
_RUN = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]{5}", re.IGNORECASE)


def looks_private(address: str) -> bool:
    """Whether it carries credentials, a key in its query, or a random-looking part in its path or query."""
    url = urlsplit(address)
    if "@" in url.netloc or has_secret_parameter(address):
        return True
    rest = _PUBLIC_ID.sub("", unquote(f"{url.path}?{url.query}"))
    return bool(_UUID.search(rest)) or any(map(_looks_random, _PIECE.findall(rest)))


def has_secret_parameter(address: str) -> bool:
    return any(_SECRET_NAME.search(name) for name, _ in parse_qsl(urlsplit(address).query))


def _looks_random(piece: str) -> bool:
    """Whether a run of letters and digits is neither words, with perhaps a number, nor a date or a serial number."""
    if piece.isdigit():
        return len(piece) >= 15
    runs = _RUN.findall(piece)
    if len(runs) >= 4 and len(piece) < 3.5 * len(runs):
        return True
    if not piece.isalpha() and (piece.isupper() or len(piece) >= 20 or not piece.strip("0123456789abcdef")):
        return True
    vowels = sum(letter in "aeiouy" for letter in piece.lower())
    return len(piece) >= 12 and vowels < 0.3 * len(piece) and bool(_CONSONANTS.search(piece))
