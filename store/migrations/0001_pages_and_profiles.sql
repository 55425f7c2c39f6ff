CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT
);
INSERT INTO accounts (id, name) VALUES (1, 'owner');

CREATE TABLE pages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    site TEXT NOT NULL,
    language TEXT,
    published INTEGER,
    first_seen INTEGER NOT NULL,
    minutes INTEGER NOT NULL,
    keywords TEXT NOT NULL,  -- a JSON object of stem: count
    words TEXT NOT NULL,  -- a JSON list with a real word for each stem
    excerpt TEXT NOT NULL,
    kind TEXT NOT NULL,
    digest INTEGER NOT NULL,  -- of the title and text
    source_id INTEGER REFERENCES sources ON DELETE SET NULL,
    holder INTEGER NOT NULL DEFAULT 0,  -- 0 for everyone, or the only account that may see it; below 0, no one yet
    predetermined INTEGER NOT NULL DEFAULT 0  -- 1 chosen automatically, 2 named by the owner
);
CREATE INDEX pages_by_source ON pages (source_id, kind) WHERE source_id IS NOT NULL;
CREATE INDEX pages_by_digest ON pages (digest);
CREATE INDEX pages_predetermined ON pages (predetermined) WHERE predetermined > 0;

-- The two tables are views of one, so they cannot share a page.
CREATE VIEW recommendation_table AS
    SELECT id, url, title, keywords FROM pages WHERE predetermined = 0 AND kind = 'article' AND holder = 0;
CREATE VIEW predetermined_url_table AS
    SELECT id, url, title, keywords FROM pages WHERE predetermined > 0 AND kind = 'article' AND holder = 0;

CREATE TABLE addresses (
    key TEXT NOT NULL,
    holder INTEGER NOT NULL,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    PRIMARY KEY (key, holder)
) WITHOUT ROWID;
CREATE INDEX addresses_by_page ON addresses (page_id);

CREATE TABLE texts (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    text TEXT NOT NULL
);

-- Contentless: store/search.py adds and removes its rows.
CREATE VIRTUAL TABLE search USING fts5(title, text, content='', tokenize='porter unicode61 remove_diacritics 2');

-- Numbers for stems, sites and languages, so that the index holds no strings.
CREATE TABLE names (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE
);

CREATE TABLE vectors (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    site INTEGER NOT NULL,
    language INTEGER NOT NULL,
    length INTEGER NOT NULL,
    stems BLOB NOT NULL,
    stem_counts BLOB NOT NULL,
    terms BLOB NOT NULL,
    counts BLOB NOT NULL,
    embedding BLOB NOT NULL,
    sketch BLOB NOT NULL,
    term_words TEXT NOT NULL
);

-- Each page's latest change. An index adds the rows past the last seq that it saw, and drops those whose seq is gone.
CREATE TABLE changes (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    page_id INTEGER NOT NULL UNIQUE
);
CREATE TRIGGER page_added AFTER INSERT ON pages BEGIN
    INSERT INTO changes (page_id) VALUES (new.id);
END;
CREATE TRIGGER page_changed AFTER UPDATE OF site, published, first_seen, kind, digest, source_id, holder ON pages BEGIN
    DELETE FROM changes WHERE page_id = new.id;
    INSERT INTO changes (page_id) VALUES (new.id);
END;
CREATE TRIGGER page_removed AFTER DELETE ON pages BEGIN
    DELETE FROM changes WHERE page_id = old.id;
    UPDATE sqlite_sequence SET seq = seq + 1 WHERE name = 'changes';
END;

-- The index files that belong to this history of changes. Any other file in the index folder is stale.
CREATE TABLE segments (
    last_seq INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    size INTEGER NOT NULL
);

CREATE TABLE profiles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account_id INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    name TEXT NOT NULL COLLATE NOCASE,
    scorer TEXT NOT NULL DEFAULT 'blend',
    preference TEXT NOT NULL DEFAULT '',
    latest_three INTEGER NOT NULL DEFAULT 0,
    phrase TEXT NOT NULL DEFAULT '',
    profiling INTEGER NOT NULL DEFAULT 0,  -- it has been offered predetermined pages and is not yet ready
    UNIQUE (account_id, name)
);
INSERT INTO profiles (account_id, name) VALUES (1, 'default');
CREATE TRIGGER account_added AFTER INSERT ON accounts BEGIN
    INSERT INTO profiles (account_id, name) VALUES (new.id, 'default');
END;

-- No cascade from pages: SQLite itself refuses to remove a rated or marked page.
CREATE TABLE ratings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- the order of rating, whatever the clock said
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages,
    stars INTEGER NOT NULL CHECK (stars BETWEEN 1 AND 5),
    imported INTEGER NOT NULL DEFAULT 0,
    rated_at INTEGER NOT NULL,
    UNIQUE (page_id, profile_id)
);
CREATE INDEX ratings_by_profile ON ratings (profile_id, id, page_id, stars, imported);

CREATE TABLE marks (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    mark TEXT NOT NULL CHECK (mark IN ('saved', 'hidden')),
    page_id INTEGER NOT NULL REFERENCES pages,
    marked_at INTEGER NOT NULL,
    UNIQUE (profile_id, mark, page_id)
);
CREATE INDEX marks_by_page ON marks (page_id);

CREATE TABLE mutes (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('word', 'site')),
    value TEXT NOT NULL,
    PRIMARY KEY (profile_id, kind, value)
) WITHOUT ROWID;

-- The days on which a card was in a profile's list.
CREATE TABLE shown (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    day INTEGER NOT NULL,
    page_id INTEGER NOT NULL,
    PRIMARY KEY (profile_id, day, page_id)
) WITHOUT ROWID;
