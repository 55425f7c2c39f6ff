-- The predetermined pages that were chosen automatically for one profile. Those that the owner named are every
-- profile's, and stay marked in `pages.predetermined`.
CREATE TABLE predetermined_picks (
    profile_id INTEGER NOT NULL REFERENCES profiles ON DELETE CASCADE,
    page_id INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
    PRIMARY KEY (profile_id, page_id)
) WITHOUT ROWID;
CREATE INDEX predetermined_picks_by_page ON predetermined_picks (page_id);

INSERT INTO predetermined_picks
    SELECT profiles.id, pages.id FROM pages CROSS JOIN profiles
    WHERE predetermined > 0 AND predetermined = 1
    AND (profiling OR EXISTS (SELECT 1 FROM ratings WHERE page_id = pages.id AND profile_id = profiles.id));
UPDATE pages SET predetermined = 0 WHERE predetermined > 0 AND predetermined = 1;

-- Each profile's two tables are the rows on either side of `predetermined`, so they cannot share a page.
CREATE VIEW profile_pages AS
    SELECT profiles.id AS profile_id, pages.id, url, title, keywords,
           pages.predetermined > 0 OR EXISTS (
               SELECT 1 FROM predetermined_picks WHERE profile_id = profiles.id AND page_id = pages.id
           ) AS predetermined
    FROM profiles CROSS JOIN pages WHERE kind = 'article' AND holder = 0;

-- The two tables of the owner's default profile.
DROP VIEW recommendation_table;
DROP VIEW predetermined_url_table;
CREATE VIEW recommendation_table AS
    SELECT id, url, title, keywords FROM profile_pages WHERE profile_id = 1 AND NOT predetermined;
CREATE VIEW predetermined_url_table AS
    SELECT id, url, title, keywords FROM profile_pages WHERE profile_id = 1 AND predetermined;
