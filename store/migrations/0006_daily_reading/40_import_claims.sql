-- What each import said about a rating. A row with no import is what the rating was without any of them.
CREATE TABLE rating_claims (
    rating_id INTEGER NOT NULL REFERENCES ratings ON DELETE CASCADE,
    import_id INTEGER REFERENCES imports ON DELETE CASCADE,
    stars INTEGER NOT NULL,
    imported INTEGER NOT NULL
);
CREATE INDEX rating_claims_by_rating ON rating_claims (rating_id);
CREATE INDEX rating_claims_by_import ON rating_claims (import_id);

-- Format 5 kept only the stars that an import replaced. What it gave is what the next one replaced, or what stands.
CREATE INDEX import_ratings_by_rating ON import_ratings (rating_id);
INSERT INTO rating_claims
    SELECT rating_id, import_id, coalesce(replaced, stars), iif(replaced, 1, imported)
    FROM (SELECT *, lead(former_stars) OVER (PARTITION BY rating_id ORDER BY former_stars, import_id) AS replaced
          FROM import_ratings) JOIN ratings ON id = rating_id;
INSERT INTO rating_claims
    SELECT rating_id, NULL, min(former_stars), 1 FROM import_ratings JOIN ratings ON id = rating_id
    GROUP BY rating_id HAVING count(former_stars) = count(*);
INSERT INTO rating_claims
    SELECT rating_id, import_id, stars, imported FROM import_votes
    WHERE rating_id IN (SELECT rating_id FROM rating_claims);
DROP TABLE import_ratings;
DROP TABLE import_votes;

-- The imports that gave a mark. A mark with no row here is the person's own.
CREATE TABLE mark_claims (
    profile_id INTEGER NOT NULL,
    mark TEXT NOT NULL,
    page_id INTEGER NOT NULL,
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    PRIMARY KEY (page_id, profile_id, mark, import_id),
    FOREIGN KEY (profile_id, mark, page_id) REFERENCES marks (profile_id, mark, page_id)
        ON DELETE CASCADE ON UPDATE CASCADE
) WITHOUT ROWID;
CREATE INDEX mark_claims_by_import ON mark_claims (import_id);

-- Giving a mark again makes it the person's own, although the insert is then ignored.
CREATE TRIGGER mark_given BEFORE INSERT ON marks BEGIN
    DELETE FROM mark_claims WHERE (page_id, profile_id, mark) = (new.page_id, new.profile_id, new.mark);
END;

INSERT OR IGNORE INTO mark_claims
    SELECT profile_id, mark, page_id, import_id FROM import_extras CROSS JOIN marks
    WHERE kind = 'mark' AND (profile_id, mark, page_id, marked_at) = (
        json_extract(detail, '$[0]'), json_extract(detail, '$[1]'), json_extract(detail, '$[2]'),
        json_extract(detail, '$[3]'));

-- The other things that an import added: a source or a profile, or something that belongs to one.
CREATE TABLE import_changes (
    import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,  -- the id of the source or the profile
    detail TEXT NOT NULL  -- a JSON list
);
CREATE INDEX import_changes_by_subject ON import_changes (kind, subject);
INSERT INTO import_changes
    SELECT import_id, kind, json_extract(detail, '$[0]'), json_remove(detail, '$[0]') FROM import_extras
    WHERE kind != 'mark' ORDER BY rowid;
DROP TABLE import_extras;
