-- Format 5 could take a notice for a page, join unrelated addresses, and give up after one failure.

-- One text stored as several pages of a site is a notice. Each address's own text will take its place.
UPDATE pages SET kind = 'blocked' WHERE id IN (
    SELECT id FROM (
        SELECT id, count(*) OVER (PARTITION BY digest, site) AS equals FROM pages
        WHERE digest IN (SELECT digest FROM pages GROUP BY digest HAVING count(*) >= 3) AND kind = 'article'
        AND EXISTS (SELECT 1 FROM visits WHERE page_id = pages.id AND standing IS NULL))
    WHERE equals >= 3);

-- Addresses that share a page are read again as its copies, so that they part if they differ.
UPDATE visits SET standing = 'copy', due_at = coalesce(due_at, 0), etag = NULL, modified = NULL, digest = 0
WHERE NOT skipped AND page_id IN (
    SELECT page_id FROM visits WHERE page_id IS NOT NULL GROUP BY page_id HAVING count(DISTINCT key) > 1);

UPDATE visits SET due_at = coalesce(due_at, 0), etag = NULL, modified = NULL, digest = 0
WHERE NOT skipped AND page_id IN (SELECT id FROM pages WHERE kind = 'blocked');

UPDATE visits SET failures = 1, recheck_at = tried_at + 3600
WHERE problem IS NOT NULL AND failures = 0 AND NOT skipped AND role IN ('entry', 'page') AND page_id IS NOT NULL;
