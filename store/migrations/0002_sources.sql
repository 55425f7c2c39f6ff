CREATE TABLE sources (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    url TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,  -- of the address as first added
    moved_key TEXT,  -- of the address that the feed has moved to
    title TEXT,
    depth INTEGER,  -- this and the next five are the owner's options; NULL stands for the default
    max_pages INTEGER,
    delay REAL,
    schedule TEXT,
    predetermined INTEGER NOT NULL DEFAULT 0,
    allow_private INTEGER NOT NULL DEFAULT 0,
    paused INTEGER NOT NULL DEFAULT 0,
    kind TEXT,  -- feed, sitemap, site or page, once it has been read
    scope TEXT,  -- the host and folder within which links are followed
    due_at INTEGER NOT NULL DEFAULT 0,
    forced INTEGER NOT NULL DEFAULT 0,  -- the next check asks for every page (1), or those that this one has not (2)
    interval INTEGER NOT NULL DEFAULT 3600,
    checked_at INTEGER,
    last_success INTEGER,
    error TEXT,
    failures INTEGER NOT NULL DEFAULT 0,
    spent INTEGER NOT NULL DEFAULT 0,  -- new pages in this check, against max_pages
    fresh INTEGER NOT NULL DEFAULT 0  -- this check has found something new
);
CREATE INDEX sources_moved ON sources (moved_key) WHERE moved_key IS NOT NULL;

-- Every address that a source has led to, and every bookmark that waits for its text.
CREATE TABLE visits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_id INTEGER REFERENCES sources ON DELETE CASCADE,
    bookmark INTEGER REFERENCES pages ON DELETE CASCADE,
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    host TEXT NOT NULL,
    role TEXT NOT NULL,  -- root, feed, sitemap, entry, page or bookmark
    depth INTEGER NOT NULL,
    rank INTEGER NOT NULL,  -- the lowest on a host is fetched first
    due_at INTEGER,  -- 0 when it is ready, a time while it waits, NULL when there is nothing to do
    skipped INTEGER NOT NULL DEFAULT 0,  -- left out by the source's page limit
    tried_at INTEGER,
    deferred_at INTEGER,  -- when it was put off unasked, because its host must rest
    hold_until INTEGER,  -- the server's Retry-After
    recheck_at INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    problem TEXT,
    etag TEXT,
    modified TEXT,
    digest INTEGER,  -- of the body
    page_id INTEGER REFERENCES pages ON DELETE SET NULL,
    standing TEXT,  -- 'copy' if the page belongs to another address, 'feed' if its text is the feed's
    canonical TEXT,  -- the key of the address that the page names as its original
    guid TEXT,
    stamp INTEGER,  -- of what the feed or sitemap last said about it
    entry TEXT,  -- that, as JSON, until it has been used
    UNIQUE (source_id, key)
);
CREATE INDEX visits_ready ON visits (host, rank, id, source_id) WHERE due_at = 0;
CREATE INDEX visits_waiting ON visits (due_at) WHERE due_at > 0;
CREATE INDEX visits_by_page ON visits (page_id) WHERE page_id IS NOT NULL;
CREATE INDEX visits_by_bookmark ON visits (bookmark) WHERE bookmark IS NOT NULL;
CREATE INDEX visits_by_canonical ON visits (canonical) WHERE canonical IS NOT NULL;
CREATE INDEX visits_by_guid ON visits (source_id, guid) WHERE guid IS NOT NULL;
CREATE INDEX visits_with_problems ON visits (source_id) WHERE problem IS NOT NULL;
CREATE INDEX pages_awaiting_text ON pages (holder) WHERE kind = 'bookmark';

CREATE TABLE robots (
    origin TEXT PRIMARY KEY,
    rules TEXT NOT NULL,
    read_at INTEGER NOT NULL
);

-- What politeness must remember from one process to the next.
CREATE TABLE hosts (
    host TEXT PRIMARY KEY,
    asked_at REAL NOT NULL,
    hold_until INTEGER NOT NULL,
    slowdown INTEGER NOT NULL  -- how many times 429 has doubled the delay
) WITHOUT ROWID;

-- One row: how many addresses the running crawl, or the latest one, has dealt with.
CREATE TABLE crawl_progress (done INTEGER NOT NULL);
INSERT INTO crawl_progress VALUES (0);
