"""Profiles, with their settings and mutes."""

from dataclasses import asdict

from ..common.records import Settings
from .database import Database


def id_of(db: Database, account: int, name: str) -> int | None:
    return db.value("SELECT id FROM profiles WHERE account_id = ? AND name = ?", [account, name])


def names(db: Database, account: int) -> list[str]:
    return db.column("SELECT name FROM profiles WHERE account_id = ? ORDER BY id", [account])


def add(db: Database, account: int, name: str) -> None:
    db.execute("INSERT INTO profiles (account_id, name) VALUES (?, ?)", [account, name])


def remove(db: Database, profile: int) -> None:
    db.execute("DELETE FROM profiles WHERE id = ?", [profile])


def settings(db: Database, profile: int) -> Settings:
    sql = "SELECT scorer, preference, latest_three, phrase, learn_from_reading FROM profiles WHERE id = ?"
    row = db.row(sql, [profile])
    return Settings(row[0], row[1], bool(row[2]), row[3], bool(row[4])) if row else Settings()


def set_settings(db: Database, profile: int, new: Settings) -> None:
    db.table("profiles").update(profile, asdict(new))


def mutes(db: Database, profile: int) -> list[tuple[str, str]]:
    return db.rows("SELECT kind, value FROM mutes WHERE profile_id = ?", [profile])


def set_mute(db: Database, profile: int, kind: str, value: str, on: bool) -> None:
    add, remove = (
        "INSERT OR IGNORE INTO mutes VALUES (?, ?, ?)",
        "DELETE FROM mutes WHERE (profile_id, kind, value) = (?, ?, ?)",
    )
    db.execute(add if on else remove, [profile, kind, value])
