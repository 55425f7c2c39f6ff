"""Who may use the web app and the API: accounts, their passwords, browser sessions and API tokens."""

import hashlib
import re
import secrets
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from ..common.dates import iso, moment
from ..common.errors import BadInput, Forbidden, NotFound, StoreError, TooLarge
from ..common.records import OWNER
from ..store import accounts
from ..store.accounts import CredentialKind
from .context import Context

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 1024
HASH_METHOD = "scrypt:32768:8:3"
MAX_TOKENS = 100
SESSION_IDLE_LIMIT = 90 * 86_400
"""Seconds without use after which a session ends."""

_NOTE_USE_EVERY = 3600
_NAME = re.compile(r"\w([\w .@+-]{0,62}\w)?")


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    name: str

    @property
    def is_owner(self) -> bool:
        return self.id == OWNER

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "owner": self.is_owner}


@dataclass(frozen=True, slots=True)
class ApiToken:
    """An API token without its secret. `used` is right to the hour."""

    name: str
    created: datetime
    used: datetime | None

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "created": iso(self.created), "used": iso(self.used)}


class Accounts:
    def __init__(self, context: Context) -> None:
        self._context = context

    def is_set_up(self) -> bool:
        """Whether there is an account, and so everyone must log in."""
        return accounts.is_set_up(self._context.db)

    def all(self) -> list[Account]:
        """Every account for the owner, and their own for a member. Empty until the first is set up."""
        return [
            Account(account, name)
            for account, name in accounts.names(self._context.db).items()
            if self._context.account in (OWNER, account)
        ]

    def current(self) -> Account | None:
        return next((account for account in self.all() if account.id == self._context.account), None)

    def get(self, name: str) -> Account:
        found = accounts.named(self._context.db, _check_name(name))
        if not found or found[0] != self._context.account:
            self._context.require_owner("manage other accounts")
        if not found:
            raise NotFound(f"There is no account named {name!r}")
        return Account(found[0], name)

    def add(self, name: str, password: str, *, owner: bool | None = None) -> Account:
        """The first account is the owner, and keeps the profiles made so far. Later ones are members.

        `owner` says which of the two the caller expects. If the account would be the other, it is refused.
        """
        self._context.require_owner("add accounts")
        name, password_hash, db = _check_name(name), _hash_of(password), self._context.db
        with db.write():
            if owner is not None and owner == self.is_set_up():
                raise BadInput(f"The library {'already has an' if owner else 'has no'} owner, so no account was made")
            if accounts.named(db, name):
                raise BadInput(f"There is already an account named {name!r}")
            add = accounts.add if self.is_set_up() else accounts.set_up_owner
            return Account(add(db, name, password_hash), name)

    def set_password(self, name: str, password: str) -> None:
        """Change a password, and log that account out everywhere. Its tokens stay."""
        account, password_hash, db = self.get(name), _hash_of(password), self._context.db
        with db.write():
            accounts.set_password(db, account.id, password_hash)
            accounts.end_sessions(db, account.id)

    def remove(self, name: str) -> None:
        """Delete a member with their profiles, ratings, tokens and private bookmarks."""
        self._context.require_owner("remove accounts")
        db = self._context.db
        with db.write():
            account = self.get(name)
            if account.is_owner:
                raise BadInput("The owner's account cannot be removed")
            accounts.remove(db, account.id)

    def tokens(self) -> list[ApiToken]:
        rows = accounts.tokens(self._context.db, self._context.account)
        return [ApiToken(name, moment(created), None if used is None else moment(used)) for name, created, used in rows]

    def add_token(self, name: str) -> str:
        """Make an API token for the acting account. Its secret is returned, and cannot be shown again."""
        name, db, account = _check_name(name), self._context.db, self._context.account
        with db.write():
            if not self.is_set_up():
                raise BadInput("The API needs no token until there is an account", code="no_account")
            if accounts.token_named(db, account, name):
                raise BadInput(f"There is already a token named {name!r}")
            if len(self.tokens()) >= MAX_TOKENS:
                raise BadInput(f"An account may have at most {MAX_TOKENS} tokens")
            return self._issue(account, "token", name)

    def revoke_token(self, name: str) -> None:
        db = self._context.db
        with db.write():
            token = accounts.token_named(db, self._context.account, _check_name(name))
            if token is None:
                raise NotFound(f"There is no token named {name!r}")
            accounts.remove_credential(db, token)

    def open_session(self, name: str, password: str) -> str:
        """The secret of a new session. The caller limits how often this may be tried."""
        name, db = normalize_name(name), self._context.db
        found = accounts.named(db, name) if _NAME.fullmatch(name) else None
        if _matches(found and found[1], password) and found:
            with db.write():
                if accounts.named(db, name) == found:  # The password may have changed while it was being checked.
                    accounts.end_sessions_unused_since(db, self._context.now() - SESSION_IDLE_LIMIT)
                    return self._issue(found[0], "session", "")
        raise Forbidden("That name and password do not match")

    def end_session(self, secret: str) -> None:
        db = self._context.db
        with db.write():
            accounts.end_session(db, _digest_of(secret))

    def end_sessions(self) -> None:
        """Log the acting account out of every browser."""
        db = self._context.db
        with db.write():
            accounts.end_sessions(db, self._context.account)

    def identify(self, kind: CredentialKind, secret: str) -> int | None:
        """The id of the account that a session or token stands for, if it is still good."""
        db, digest, now = self._context.db, _digest_of(secret), self._context.now()
        if not (found := accounts.credential(db, kind, digest)):
            return None
        account, created, used = found
        if kind == "session" and now - (used or created) > SESSION_IDLE_LIMIT:
            return None
        if used is None or abs(now - used) > _NOTE_USE_EVERY:
            # Reading must neither wait for another writer nor fail on a full disk; a later request will note it.
            with suppress(StoreError), db.write(durable=False, patience=0):
                accounts.note_use(db, digest, now)
        return account

    def _issue(self, account: int, kind: CredentialKind, name: str) -> str:
        secret = f"lk_{secrets.token_urlsafe(32)}"
        accounts.add_credential(self._context.db, account, kind, name, _digest_of(secret), self._context.now())
        return secret


def normalize_name(name: str) -> str:
    return unicodedata.normalize("NFKC", name[:200]).strip()


def _check_name(name: str) -> str:
    if not _NAME.fullmatch(normalized := normalize_name(name)):
        raise BadInput(f"{name[:80]!r} is not a usable name; use up to 64 letters, digits, spaces, dots or hyphens")
    return normalized


def _digest_of(secret: str) -> bytes:
    """The stored form of a secret. It is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def _normalize_password(password: str) -> str:
    """The password in NFKC, so that it is the same from any keyboard."""
    if len(password) > MAX_PASSWORD_LENGTH:
        raise TooLarge(f"A password may have at most {MAX_PASSWORD_LENGTH:,} characters")
    if re.search("[\ud800-\udfff]", password):
        raise BadInput("The password holds bytes that are not text")
    return unicodedata.normalize("NFKC", password)


def _hash_of(password: str) -> str:
    from werkzeug.security import generate_password_hash

    if len(password) < MIN_PASSWORD_LENGTH:
        raise BadInput(f"A password needs at least {MIN_PASSWORD_LENGTH} characters")
    return generate_password_hash(_normalize_password(password), HASH_METHOD)


def _matches(password_hash: str | None, password: str) -> bool:
    """With no hash this takes as long as with one, so that the time does not tell which names exist."""
    from werkzeug.security import check_password_hash

    return check_password_hash(password_hash or f"{HASH_METHOD}$none$", _normalize_password(password))
