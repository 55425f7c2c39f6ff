-- An entry is a page that Latest lists. Both indexes cover every column that those lists are filtered by.
CREATE INDEX entries_by_date ON pages (
    coalesce(published, first_seen), id, source_id, published, first_seen, owner_only, kind, holder
) WHERE kind = 'article' AND holder = 0;
CREATE INDEX entries_by_source ON pages (
    coalesce(source_id, 0), coalesce(published, first_seen), id, source_id, published, first_seen, owner_only, kind, holder
) WHERE kind = 'article' AND holder = 0;

-- How many entries each source has (reader 0), and how many of them each profile has read. Source 0 stands for none.
-- The triggers below keep it exact, so that unread counts need no scan.
CREATE TABLE entry_counts (
    reader INTEGER NOT NULL,
    source INTEGER NOT NULL,
    owner_only INTEGER NOT NULL,
    entries INTEGER NOT NULL,
    changes INTEGER NOT NULL,  -- rises whenever one of those entries is added, removed or changed
    PRIMARY KEY (reader, source, owner_only)
) WITHOUT ROWID;
INSERT INTO entry_counts
    SELECT reader, coalesce(source_id, 0), owner_only, count(*), 1
    FROM (SELECT 0 AS reader, id AS page_id FROM pages UNION ALL SELECT profile_id, page_id FROM reads)
    JOIN pages ON id = page_id WHERE kind = 'article' AND holder = 0 GROUP BY 1, 2, 3;

-- Inserting into this view adds `entries` to a count, if `is_entry`.
CREATE VIEW entry_count_changes (reader, source, owner_only, is_entry, entries) AS SELECT 0, 0, 0, 0, 0 WHERE 0;
CREATE TRIGGER entry_count_changed INSTEAD OF INSERT ON entry_count_changes WHEN new.is_entry BEGIN
    INSERT INTO entry_counts VALUES (new.reader, coalesce(new.source, 0), new.owner_only, new.entries, 1)
    ON CONFLICT (reader, source, owner_only) DO UPDATE SET entries = entries + excluded.entries, changes = changes + 1;
END;

CREATE TRIGGER entry_added AFTER INSERT ON pages BEGIN
    INSERT INTO entry_count_changes
    VALUES (0, new.source_id, new.owner_only, new.kind = 'article' AND new.holder = 0, 1);
END;
CREATE TRIGGER entry_changed AFTER UPDATE OF source_id, owner_only, kind, holder, published, first_seen ON pages BEGIN
    INSERT INTO entry_count_changes
    SELECT * FROM (SELECT 0 UNION ALL SELECT profile_id FROM reads WHERE page_id = new.id), (
        VALUES (old.source_id, old.owner_only, old.kind = 'article' AND old.holder = 0, -1),
               (new.source_id, new.owner_only, new.kind = 'article' AND new.holder = 0, 1));
END;
CREATE TRIGGER entry_removed BEFORE DELETE ON pages BEGIN
    DELETE FROM reads WHERE page_id = old.id;
    INSERT INTO entry_count_changes
    VALUES (0, old.source_id, old.owner_only, old.kind = 'article' AND old.holder = 0, -1);
END;

CREATE TRIGGER read_added AFTER INSERT ON reads BEGIN
    INSERT INTO entry_count_changes
    SELECT new.profile_id, source_id, owner_only, kind = 'article' AND holder = 0, 1 FROM pages WHERE id = new.page_id;
END;
CREATE TRIGGER read_removed AFTER DELETE ON reads BEGIN
    INSERT INTO entry_count_changes
    SELECT old.profile_id, source_id, owner_only, kind = 'article' AND holder = 0, -1 FROM pages WHERE id = old.page_id;
END;
CREATE TRIGGER read_moved AFTER UPDATE OF page_id ON reads BEGIN
    INSERT INTO entry_count_changes
    SELECT new.profile_id, source_id, owner_only, kind = 'article' AND holder = 0, iif(id = new.page_id, 1, -1)
    FROM pages WHERE id IN (old.page_id, new.page_id) AND old.page_id != new.page_id;
END;

-- What each recent "mark all as read" marked, for undoing it.
CREATE TABLE read_batches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    read_at INTEGER NOT NULL,
    pages TEXT NOT NULL  -- a JSON list of ids
);
