"""What is served without a log-in: each profile's secret feed, and the sources whose related pages are public."""

from .database import Database


def secret_of(db: Database, profile: int) -> str | None:
    return db.value("SELECT secret FROM feed_secrets WHERE profile_id = ?", [profile])


def set_secret(db: Database, profile: int, secret: str | None) -> None:
    db.execute("DELETE FROM feed_secrets WHERE profile_id = ?", [profile])
    if secret:
        db.execute("INSERT INTO feed_secrets VALUES (?, ?)", [profile, secret])


def profile_with(db: Database, secret: str) -> tuple[int, str] | None:
    """The account and the name of the profile whose feed has this secret."""
    return db.row(
        "SELECT account_id, name FROM feed_secrets JOIN profiles ON id = profile_id WHERE secret = ?", [secret]
    )


def set_public(db: Database, source: int, on: bool) -> None:
    add, remove = "INSERT OR IGNORE INTO public_sources VALUES (?)", "DELETE FROM public_sources WHERE source_id = ?"
    db.execute(add if on else remove, [source])


def public_sources(db: Database) -> list[int]:
    return db.column("SELECT source_id FROM public_sources")


def public_source_of(db: Database, page: int) -> int | None:
    sql = "SELECT source_id FROM pages JOIN public_sources USING (source_id) WHERE id = ? AND holder = 0"
    return db.value(sql, [page])


def signing_key(db: Database) -> bytes:
    return db.value("SELECT key FROM signing_key")
