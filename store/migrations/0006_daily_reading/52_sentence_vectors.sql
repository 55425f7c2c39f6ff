-- One row: the sentence encoder that the owner chose (NULL for the default), the one that made the stored vectors,
-- and how its latest run went.
CREATE TABLE encoder (chosen TEXT, used TEXT, ran_at INTEGER, failures INTEGER NOT NULL DEFAULT 0, error TEXT);
INSERT INTO encoder DEFAULT VALUES;

-- Only recent pages, and those that a profile has acted on, have one.
CREATE TABLE sentence_vectors (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    page_id INTEGER NOT NULL UNIQUE REFERENCES pages ON DELETE CASCADE,
    vector BLOB NOT NULL  -- int8
);
CREATE TRIGGER page_text_changed AFTER UPDATE OF digest ON pages WHEN new.digest != old.digest BEGIN
    DELETE FROM sentence_vectors WHERE page_id = new.id;
END;
