"""The link in each digest that stops it. It needs no log-in, and works only for the address that it was mailed to."""

from ...common.errors import NotFound
from ...store import digests
from ...store.database import Database
from ..signing import Signer

_PURPOSE = "stop digest"


def path(db: Database, profile: int, address: str) -> str:
    return f"digest/stop/{profile}/{Signer(db, _PURPOSE).sign(f'{profile} {address}')}"


def stop(db: Database, profile: int, signature: str) -> None:
    with db.write():
        row = digests.get(db, profile)
        if not row or not Signer(db, _PURPOSE).verify(f"{profile} {row.address}", signature):
            raise NotFound("No digest is mailed to the address that this link was sent to")
        digests.update(db, profile, due_at=None, error=None)
