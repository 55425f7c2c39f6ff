-- The index holds words as they are written, with their vowel signs, and a query lists the inflections. The stemmed
-- index answers for the pages in the backlog until store/search_index.py has moved them all.
ALTER TABLE search RENAME TO stemmed_search;
CREATE VIRTUAL TABLE search USING fts5(
    title, text, authors, tags, content='', tokenize="unicode61 remove_diacritics 2 categories 'L* N* Co Mn Mc'"
);
CREATE VIRTUAL TABLE search_words USING fts5vocab(search, 'row');
CREATE TABLE search_backlog (page_id INTEGER PRIMARY KEY);
INSERT INTO search_backlog SELECT page_id FROM texts;

CREATE TABLE new_mutes (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    kind TEXT NOT NULL CHECK (kind IN ('word', 'site', 'author')),
    value TEXT NOT NULL,
    PRIMARY KEY (profile_id, kind, value)
) WITHOUT ROWID;
INSERT INTO new_mutes SELECT * FROM mutes;
DROP TABLE mutes;
ALTER TABLE new_mutes RENAME TO mutes;
