-- A pick now refers to its page, whose whole article it is shown with. Its id is never used again, since apps keep it.
CREATE TEMP TABLE old_picks AS SELECT * FROM picks;
DROP TABLE picks;
CREATE TABLE picks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    picked_at INTEGER NOT NULL,
    rank INTEGER NOT NULL,  -- among the day's picks, from 0
    reason TEXT NOT NULL,
    mailed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (page_id, profile_id)
);
INSERT INTO picks (profile_id, page_id, picked_at, rank, reason)
    SELECT profile_id, page_id, picked_at, row_number() OVER (PARTITION BY profile_id, picked_at ORDER BY id) - 1, reason
    FROM old_picks WHERE page_id IN (SELECT id FROM pages) ORDER BY id;
DROP TABLE old_picks;
CREATE INDEX picks_by_time ON picks (profile_id, picked_at);
