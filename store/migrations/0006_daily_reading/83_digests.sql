-- A profile's digest by mail. The row outlives stopping it, so that starting again repeats nothing.
CREATE TABLE digests (
    profile_id INTEGER PRIMARY KEY REFERENCES profiles ON DELETE CASCADE,
    address TEXT NOT NULL,
    weekday INTEGER,  -- 0 for Monday; NULL for every day
    hour INTEGER NOT NULL,
    home TEXT NOT NULL,  -- the web app's address, for the message's links
    due_at INTEGER,  -- when the server next tries to send it; NULL while it is stopped
    sent_at INTEGER,
    last_page INTEGER NOT NULL DEFAULT 0,  -- the highest page id when it was last sent
    failures INTEGER NOT NULL DEFAULT 0,
    error TEXT
);
