-- `skipped` and `task` hold the values of `Skip` and `Task` in store/crawl_records.py, and `standing` a `Provenance`.
ALTER TABLE visits ADD COLUMN task INTEGER NOT NULL DEFAULT 0;
ALTER TABLE visits ADD COLUMN fingerprint INTEGER;  -- of the text that the address last gave
ALTER TABLE visits ADD COLUMN vouched INTEGER NOT NULL DEFAULT 0;  -- there is evidence that this text belongs here
ALTER TABLE visits ADD COLUMN doubted_at INTEGER;  -- since when it has given this text in place of the expected one
ALTER TABLE visits ADD COLUMN false_alarms INTEGER NOT NULL DEFAULT 0;  -- changes announced in a row that were none
ALTER TABLE visits ADD COLUMN identity INTEGER;  -- of an entry, apart from its GUID and its link's query
CREATE INDEX visits_by_fingerprint ON visits (fingerprint) WHERE fingerprint IS NOT NULL;
CREATE INDEX visits_by_identity ON visits (identity) WHERE identity IS NOT NULL;

ALTER TABLE sources ADD COLUMN churning INTEGER NOT NULL DEFAULT 0;  -- its pages had new links when last read again

-- Paragraphs that recur across a source's pages.
CREATE TABLE boilerplate (
    source_id INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    paragraph TEXT NOT NULL,
    cleaned INTEGER NOT NULL DEFAULT 0,  -- it has been taken out of the pages that were stored before it was learnt
    UNIQUE (source_id, paragraph)
);
