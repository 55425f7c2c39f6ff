ALTER TABLE pages ADD COLUMN authors TEXT;  -- a JSON list of names
ALTER TABLE pages ADD COLUMN image TEXT;
ALTER TABLE pages ADD COLUMN comments_url TEXT;
ALTER TABLE pages ADD COLUMN enclosure TEXT;  -- a JSON list of address, media type and seconds

-- The main content as sanitised HTML, compressed. A page without a row has only its text.
CREATE TABLE articles (
    page_id INTEGER PRIMARY KEY REFERENCES pages ON DELETE CASCADE,
    html BLOB NOT NULL
);

-- The `VERSION` in common/features.py that made the row.
ALTER TABLE vectors ADD COLUMN version INTEGER NOT NULL DEFAULT 1;

-- Read state. Unlike a rating or a mark, it does not keep a page from being pruned.
CREATE TABLE reads (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    read_at INTEGER NOT NULL,
    PRIMARY KEY (profile_id, page_id)
) WITHOUT ROWID;
CREATE INDEX reads_by_page ON reads (page_id);
