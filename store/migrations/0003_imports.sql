CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER REFERENCES accounts ON DELETE SET NULL,
    name TEXT NOT NULL,
    format TEXT NOT NULL,
    imported_at INTEGER NOT NULL,
    done INTEGER NOT NULL DEFAULT 0,  -- until it is, and once it is undone, its pages have the holder -id
    added INTEGER NOT NULL DEFAULT 0,
    known INTEGER NOT NULL DEFAULT 0,
    skipped INTEGER NOT NULL DEFAULT 0
);

-- What an import added, for undoing it. Ids are never used twice, so one that has gone since is harmless.
CREATE TABLE import_pages (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    page_id INTEGER NOT NULL,
    holder INTEGER NOT NULL,  -- the one that the page has while the import is done
    source INTEGER,  -- the row of the file that names the page's source
    PRIMARY KEY (import_id, page_id)
) WITHOUT ROWID;

CREATE TABLE import_ratings (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    rating_id INTEGER NOT NULL,
    former_stars INTEGER,  -- of the imported rating that this one changed
    PRIMARY KEY (import_id, rating_id)
) WITHOUT ROWID;

CREATE TABLE import_extras (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('source', 'profile', 'settings', 'mute', 'mark')),
    detail TEXT NOT NULL  -- a JSON list that identifies it
);

CREATE TABLE feed_secrets (
    profile_id INTEGER PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    secret TEXT NOT NULL UNIQUE
);

-- A pick keeps its own copy of what the feed says, so that its entry stays the same when the page changes.
CREATE TABLE picks (
    id INTEGER PRIMARY KEY,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL,
    picked_at INTEGER NOT NULL,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    excerpt TEXT NOT NULL,
    reason TEXT NOT NULL,
    UNIQUE (profile_id, page_id)
);

CREATE TABLE public_sources (
    source_id INTEGER PRIMARY KEY REFERENCES sources ON DELETE CASCADE
);
