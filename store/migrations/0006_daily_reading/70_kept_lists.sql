-- Lists as the browser was shown them, so that Back, a reload and a restart return to the same cards.
CREATE TABLE kept_lists (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    used_at INTEGER NOT NULL,
    title TEXT NOT NULL,
    address TEXT NOT NULL,
    result TEXT NOT NULL  -- JSON of the result, with each page replaced by its id
);
CREATE INDEX kept_lists_by_use ON kept_lists (profile_id, used_at);
