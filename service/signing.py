"""Signatures for addresses that work without a log-in."""

import hmac

from ..store import public_feeds
from ..store.database import Database


class Signer:
    """Signs with the library's own key. A signature for one `purpose` is worthless for another."""

    def __init__(self, db: Database, purpose: str) -> None:
        self._key = hmac.digest(public_feeds.signing_key(db), purpose.encode(), "sha256")

    def sign(self, message: str) -> str:
        return hmac.digest(self._key, message.encode(errors="replace"), "sha256")[:16].hex()

    def verify(self, message: str, signature: str) -> bool:
        return signature.isascii() and hmac.compare_digest(self.sign(message), signature)
