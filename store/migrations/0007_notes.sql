-- What a person wrote about a link in another program. Each import that brought a note has a row for it.
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    import_id INTEGER REFERENCES imports ON DELETE CASCADE,  -- NULL if undoing no import takes it back
    text TEXT NOT NULL
);
CREATE INDEX notes_by_page ON notes (page_id, profile_id);
CREATE INDEX notes_by_import ON notes (import_id) WHERE import_id IS NOT NULL;

-- Format 6 kept a note only as the text of a link that had no other.
INSERT INTO notes (profile_id, page_id, text)
    SELECT profile_id, pages.id, text
    FROM profiles CROSS JOIN ratings ON profile_id = profiles.id
         CROSS JOIN pages ON pages.id = ratings.page_id CROSS JOIN texts ON texts.page_id = pages.id
    WHERE holder = account_id AND kind IN ('bookmark', 'title') AND text != '';
