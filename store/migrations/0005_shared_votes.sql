-- An import that lists a page which another has rated already. It takes the rating over if that one is undone.
CREATE TABLE import_votes (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    rating_id INTEGER NOT NULL,
    stars INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    PRIMARY KEY (import_id, rating_id)
) WITHOUT ROWID;

-- Counts each source's ratings without reading the pages' rows.
CREATE INDEX sources_by_page ON pages (id, source_id) WHERE source_id IS NOT NULL;
