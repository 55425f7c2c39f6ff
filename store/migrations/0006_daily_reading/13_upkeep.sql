CREATE INDEX vectors_by_version ON vectors (version);

-- One row: the age in days at which pages are pruned, or NULL for never, and when that was last done.
CREATE TABLE pruning (days INTEGER, pruned_at INTEGER);
INSERT INTO pruning VALUES (NULL, NULL);
