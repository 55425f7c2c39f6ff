ALTER TABLE profiles ADD COLUMN learn_from_reading INTEGER NOT NULL DEFAULT 1;

-- It counted every list that was asked for, whether or not anyone looked at it.
DROP TABLE shown;

-- All that has happened to one page's card, in one row. Opening a page counts as seeing it.
CREATE TABLE events (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    seen_at INTEGER NOT NULL,
    last_seen_at INTEGER NOT NULL,  -- the first time on the latest day
    days_seen INTEGER NOT NULL,
    opened_at INTEGER,
    PRIMARY KEY (profile_id, page_id)
) WITHOUT ROWID;
CREATE INDEX events_by_page ON events (page_id);
CREATE INDEX events_by_time ON events (profile_id, last_seen_at, opened_at, seen_at, days_seen);

-- A source or an interest that has no row is at the normal level.
CREATE TABLE source_preferences (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    level TEXT NOT NULL CHECK (level IN ('always', 'more', 'less')),
    PRIMARY KEY (profile_id, source_id)
) WITHOUT ROWID;

-- Interests are clusters that shift as a person reads, so a level is kept on a few of an interest's typical pages.
CREATE TABLE interest_levels (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    level TEXT NOT NULL CHECK (level IN ('up', 'down', 'off')),
    PRIMARY KEY (profile_id, page_id)
) WITHOUT ROWID;
CREATE INDEX interest_levels_by_page ON interest_levels (page_id);

DROP INDEX ratings_by_profile;
CREATE INDEX ratings_by_profile ON ratings (profile_id, id, page_id, stars, imported, rated_at);

CREATE TRIGGER page_authors_changed AFTER UPDATE OF authors ON pages WHEN new.authors IS NOT old.authors BEGIN
    DELETE FROM changes WHERE page_id = new.id;
    INSERT INTO changes (page_id) VALUES (new.id);
END;
