"""Writing pages: adding, changing, merging and removing them. Call these inside `db.write()`."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from ..common.addresses import site_of
from ..common.excerpt import excerpt
from ..common.records import OWNER, PUBLIC, NewPage, PageKind, Predetermined
from ..common.stories import digest, same_story
from . import features, import_claims, interning, search_index
from .database import Database
from .features import compact_json

UNCLAIMED = """NOT EXISTS (SELECT 1 FROM ratings WHERE page_id = pages.id)
               AND NOT EXISTS (SELECT 1 FROM marks WHERE page_id = pages.id)"""
"""The condition that a row of `pages` has no rating and no mark. The schema refuses to delete any other."""

_EARLIEST = -(2**35)  # The year 881. Python has no date before the year 1.


class Stored(NamedTuple):
    id: int
    status: Literal["added", "changed", "same"]


class StoredPage(NamedTuple):
    """What is needed to tell whether a page is the same as another."""

    id: int
    url: str
    title: str
    text: str
    kind: PageKind
    published: int | None
    holder: int
    owner_only: bool

    @property
    def is_stub(self) -> bool:
        """Whether it is a saved address whose own text has not been read."""
        return self.kind == "bookmark" or (self.kind == "title" and (self.holder != PUBLIC or not self.text))


def digest_of(title: str, text: str) -> int:
    return digest(f"{title}\n{text}")


def put(
    db: Database, pages: Sequence[NewPage], now: int, absorbs: Callable[[StoredPage], bool] | None = None
) -> list[Stored]:
    """Add each page, or update the one that has its key, which keeps its id, address, source and ratings.

    A public page absorbs any account's private bookmark of it, unless `absorbs` refuses that bookmark.
    No date is stored as later than `now`.
    """
    sites = [site_of(page.url) for page in pages]
    sql = "SELECT addresses.key FROM json_each(?) CROSS JOIN addresses ON addresses.key = value"
    familiar = set(db.column(sql, [compact_json([page.key for page in pages])]))
    stored: list[Stored] = []
    unfamiliar: list[tuple[NewPage, str]] = []
    for page, site in zip(pages, sites, strict=True):
        if page.key in familiar:
            stored += _insert(db, unfamiliar, now)
            stored.append(_put_familiar(db, page, site, now, absorbs))
            unfamiliar.clear()
        else:
            unfamiliar.append((page, site))
            familiar.add(page.key)
    return stored + _insert(db, unfamiliar, now)


def _put_familiar(
    db: Database, page: NewPage, site: str, now: int, absorbs: Callable[[StoredPage], bool] | None
) -> Stored:
    known = dict(db.rows("SELECT holder, page_id FROM addresses WHERE key = ?", [page.key]))
    if page.holder in known:
        stored = _update(db, known[page.holder], page, now)
    else:
        [stored] = _insert(db, [(page, site)], now)
    if page.holder == PUBLIC:
        is_shared = not db.value("SELECT owner_only FROM pages WHERE id = ?", [stored.id])
        holders = [holder for holder in known if holder in (PUBLIC, OWNER) or (holder > OWNER and is_shared)]
        for bookmark in {known[holder] for holder in holders} - {stored.id}:
            if absorbs is None or ((saved := get(db, bookmark)) and absorbs(saved)):
                merge(db, bookmark, into=stored.id)
    return stored


def _described(page: NewPage, now: int) -> dict[str, object]:
    """The columns that a later fetch may change."""
    authors, image, comments_url, enclosure = page.details
    return {
        "title": page.title,
        **features.page_columns(page.features, enclosure and enclosure.seconds),
        "published": page.published if page.published is None or _EARLIEST <= page.published <= now else None,
        "authors": compact_json(authors) if authors else None,
        "image": image,
        "comments_url": comments_url,
        "enclosure": compact_json(enclosure) if enclosure else None,
        "excerpt": excerpt(page.title, page.text),
        "kind": page.kind,
        "digest": digest_of(page.title, page.text),
        "source_id": page.source_id,
        "predetermined": int(page.predetermined),
    }


def _insert(db: Database, pages: list[tuple[NewPage, str]], now: int) -> list[Stored]:
    if not pages:
        return []
    first = (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'pages'") or 0) + 1
    numbered = [(page_id, page, site) for page_id, (page, site) in enumerate(pages, first)]
    described = [_described(page, now) for page, _ in pages]
    columns = ["id", "url", "site", "first_seen", "holder", "owner_only", *described[0]]
    private = set(db.column("SELECT id FROM sources WHERE private"))
    db.execute_many(
        f"INSERT INTO pages ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})",
        [
            (
                page_id,
                page.url,
                site,
                min(page.first_seen or now, now),
                page.holder,
                page.source_id in private,
                *values.values(),
            )
            for (page_id, page, site), values in zip(numbered, described, strict=True)
        ],
    )
    db.execute_many("INSERT INTO addresses VALUES (?, ?, ?)", [(page.key, page.holder, at) for at, page, _ in numbered])
    _put_content(db, numbered)
    search_index.add(db, [page_id for page_id, _, _ in numbered])
    db.execute_many("INSERT INTO articles VALUES (?, ?)", [(at, page.html) for at, page, _ in numbered if page.html])
    return [Stored(page_id, "added") for page_id, _, _ in numbered]


def _update(db: Database, page_id: int, page: NewPage, now: int) -> Stored:
    old = next(db.query("SELECT * FROM pages WHERE id = ?", [page_id]))
    new = _described(page, now)
    new |= {
        **{name: new[name] or old[name] for name in ("authors", "image", "comments_url", "enclosure")},
        "minutes": old["minutes"] if old["enclosure"] and not new["enclosure"] else new["minutes"],
        "published": old["published"] or new["published"],
        "source_id": old["source_id"] or new["source_id"],
        "predetermined": new["predetermined"] or old["predetermined"],
    }
    changed = {name: value for name, value in new.items() if old[name] != value}
    rewritten = bool(changed.keys() & {"digest", "language", "keywords"})
    if reindexed := rewritten or "authors" in changed:
        search_index.remove(db, page_id)
        _put_content(db, [(page_id, page, old["site"])])
        changed["digest"] = new["digest"]  # Setting it is what tells the index.
    if page.html or rewritten:
        set_html(db, page_id, page.html)
    if changed:
        assignments = ", ".join(f"{name} = :{name}" for name in changed)
        db.execute(f"UPDATE pages SET {assignments} WHERE id = :id", changed | {"id": page_id})
    if reindexed:
        search_index.add(db, [page_id])
    return Stored(page_id, "changed" if rewritten else "same")


def packed_html(db: Database, page_id: int) -> bytes | None:
    return db.value("SELECT html FROM articles WHERE page_id = ?", [page_id])


def set_html(db: Database, page_id: int, html: bytes) -> None:
    """Give a page the packed HTML that goes with its text, or none."""
    db.execute("DELETE FROM articles WHERE page_id = ? AND html != ?", [page_id, html])
    if html:
        db.execute("INSERT OR IGNORE INTO articles VALUES (?, ?)", [page_id, html])


def _put_content(db: Database, pages: list[tuple[int, NewPage, str]]) -> None:
    """Each page comes with its id and its site."""
    db.execute_many("INSERT OR REPLACE INTO texts VALUES (?, ?)", [(page_id, page.text) for page_id, page, _ in pages])
    features.put_vectors(db, [(page_id, site, page.features) for page_id, page, site in pages])


def get(db: Database, page_id: int | None) -> StoredPage | None:
    sql = f"SELECT {', '.join(StoredPage._fields)} FROM pages JOIN texts ON page_id = id WHERE id = ?"
    row = page_id and db.row(sql, [page_id])
    return StoredPage._make(row) if row else None


def id_of(db: Database, key: str, account: int = PUBLIC) -> int | None:
    """The public page with this key, else the account's own."""
    return db.value("SELECT page_id FROM addresses WHERE key = ? AND holder IN (0, ?) ORDER BY holder", [key, account])


def alias(db: Database, page_id: int, key: str) -> bool:
    """Make `key` one more way to find a page, and merge into it any page that had that key.

    Nothing changes, and the answer is False, if the key belongs to a page that `may_merge` keeps apart.
    """
    holder = db.value("SELECT holder FROM pages WHERE id = ?", [page_id])
    others = db.rows(
        "SELECT page_id, holder FROM addresses WHERE key = ? AND holder >= 0 AND ? IN (0, holder) AND page_id != ?",
        [key, holder, page_id],
    )
    mergeable = {other for other, _ in others if may_merge(db, other, into=page_id)}
    if any(its_holder == holder and other not in mergeable for other, its_holder in others):
        return False
    for other in mergeable:
        merge(db, other, into=page_id)
    db.execute("INSERT OR IGNORE INTO addresses VALUES (?, ?, ?)", [key, holder, page_id])
    return True


def may_merge(db: Database, page_id: int, *, into: int) -> bool:
    """Whether a page's ratings would stay with their story, and stay visible to those who gave them."""
    old, new = get(db, page_id), get(db, into)
    if not old or not new or (new.owner_only and not old.owner_only and old.holder != OWNER):
        return False
    return old.is_stub or same_story(old, new)


def move(db: Database, page_id: int, url: str) -> None:
    """Change the address that a page is shown under. Its keys stay."""
    site = site_of(url)
    db.execute("UPDATE pages SET url = ?, site = ? WHERE id = ?", [url, site, page_id])
    db.execute("UPDATE vectors SET site = ? WHERE page_id = ?", [interning.intern(db, {site})[site], page_id])


def merge(db: Database, page_id: int, *, into: int) -> None:
    """Replace a page by another, which takes its keys and all that any profile has recorded about it.

    Where a profile rated both, a rating by hand beats an imported one, a star beats a saving, and then the later wins.
    """
    import_claims.pool(db, page_id, into)
    pair = {"old": page_id, "new": into}
    for statement in (
        """DELETE FROM ratings WHERE page_id IN (:old, :new) AND EXISTS (
               SELECT 1 FROM ratings AS better
               WHERE better.page_id IN (:old, :new) AND better.profile_id = ratings.profile_id
               AND (-better.imported, better.imported * better.stars, better.id)
                   > (-ratings.imported, ratings.imported * ratings.stars, ratings.id))""",
        *(f"UPDATE OR IGNORE {table} SET page_id = :new WHERE page_id = :old" for table in _profile_tables(db)),
        "DELETE FROM marks WHERE page_id = :old",  # Those that are left are on both pages.
        "UPDATE addresses SET page_id = :new WHERE page_id = :old",
        "UPDATE visits SET page_id = :new, standing = 'copy' WHERE page_id = :old",
        f"""UPDATE pages SET predetermined = {Predetermined.NAMED}
            WHERE id = :new AND (SELECT predetermined FROM pages WHERE id = :old) = {Predetermined.NAMED}""",
    ):
        db.execute(statement, pair)
    remove(db, [page_id])


def _profile_tables(db: Database) -> list[str]:
    """The tables whose rows refer to both a profile and a page, such as ratings, marks and read state."""
    return db.column(
        """SELECT name FROM sqlite_master, pragma_foreign_key_list(name) AS refers
           WHERE type = 'table' AND (refers."table", refers."from") IN (
               VALUES ('pages', 'page_id'), ('profiles', 'profile_id'))
           GROUP BY name HAVING count(*) = 2"""
    )


def remove(db: Database, page_ids: Iterable[int]) -> int:
    """Remove those of the pages that no one has rated, saved or hidden, and say how many that was."""
    sql = f"SELECT id FROM pages WHERE id IN (SELECT value FROM json_each(?)) AND {UNCLAIMED}"
    removable = db.column(sql, [json.dumps(list(page_ids))])
    for page_id in removable:
        search_index.remove(db, page_id)
        db.execute("DELETE FROM pages WHERE id = ?", [page_id])
    return len(removable)
