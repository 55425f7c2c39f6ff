"""Accounts, and the sessions and tokens that stand for them."""

from typing import Literal

from ..common.records import OWNER
from . import pages, predetermined
from .database import Database

CredentialKind = Literal["session", "token"]


def is_set_up(db: Database) -> bool:
    return bool(db.value("SELECT password_hash IS NOT NULL FROM accounts WHERE id = ?", [OWNER]))


def names(db: Database) -> dict[int, str]:
    """The accounts that have a password, by id."""
    return dict(db.rows("SELECT id, name FROM accounts WHERE password_hash IS NOT NULL ORDER BY id"))


def named(db: Database, name: str) -> tuple[int, str] | None:
    """An account's id and password hash."""
    return db.row("SELECT id, password_hash FROM accounts WHERE name = ? AND password_hash IS NOT NULL", [name])


def set_up_owner(db: Database, name: str, password_hash: str) -> int:
    db.execute("UPDATE accounts SET name = ?, password_hash = ? WHERE id = ?", [name, password_hash, OWNER])
    return OWNER


def add(db: Database, name: str, password_hash: str) -> int:
    return db.execute("INSERT INTO accounts (name, password_hash) VALUES (?, ?)", [name, password_hash]).lastrowid or 0


def set_password(db: Database, account: int, password_hash: str) -> None:
    db.execute("UPDATE accounts SET password_hash = ? WHERE id = ?", [password_hash, account])


def remove(db: Database, account: int) -> None:
    """The account's ratings go first, by cascade, which frees its private pages to be removed."""
    db.execute("DELETE FROM imports WHERE account_id = ? AND done", [account])
    db.execute("UPDATE imports SET name = '' WHERE account_id = ?", [account])
    db.execute("DELETE FROM accounts WHERE id = ?", [account])
    pages.remove(db, db.column("SELECT id FROM pages WHERE holder = ?", [account]))
    predetermined.release_unused(db)


def add_credential(db: Database, account: int, kind: CredentialKind, name: str, digest: bytes, now: int) -> None:
    sql = "INSERT INTO credentials (account_id, kind, name, digest, created) VALUES (?, ?, ?, ?, ?)"
    db.execute(sql, [account, kind, name, digest, now])


def credential(db: Database, kind: CredentialKind, digest: bytes) -> tuple[int, int, int | None] | None:
    """Its account, when it was made, and when it was last used."""
    return db.row("SELECT account_id, created, used FROM credentials WHERE digest = ? AND kind = ?", [digest, kind])


def note_use(db: Database, digest: bytes, now: int) -> None:
    db.execute("UPDATE credentials SET used = ? WHERE digest = ?", [now, digest])


def end_session(db: Database, digest: bytes) -> None:
    db.execute("DELETE FROM credentials WHERE digest = ? AND kind = 'session'", [digest])


def end_sessions(db: Database, account: int) -> None:
    db.execute("DELETE FROM credentials WHERE account_id = ? AND kind = 'session'", [account])


def end_sessions_unused_since(db: Database, moment: int) -> None:
    db.execute("DELETE FROM credentials WHERE kind = 'session' AND coalesce(used, created) < ?", [moment])


def tokens(db: Database, account: int) -> list[tuple[str, int, int | None]]:
    """Each token's name, when it was made, and when it was last used."""
    sql = "SELECT name, created, used FROM credentials WHERE account_id = ? AND kind = 'token' ORDER BY id"
    return db.rows(sql, [account])


def token_named(db: Database, account: int, name: str) -> int | None:
    sql = "SELECT id FROM credentials WHERE account_id = ? AND kind = 'token' AND name = ?"
    return db.value(sql, [account, name])


def remove_credential(db: Database, credential_id: int) -> None:
    db.execute("DELETE FROM credentials WHERE id = ?", [credential_id])
