-- Only the owner sees a private source and its pages. A page stays private when its source is removed, since its
-- address may hold the source's key.
ALTER TABLE sources ADD COLUMN private INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN owner_only INTEGER NOT NULL DEFAULT 0;
CREATE INDEX pages_owner_only ON pages (id) WHERE owner_only;

CREATE TRIGGER source_privacy_changed AFTER UPDATE OF private ON sources WHEN new.private != old.private BEGIN
    UPDATE pages SET owner_only = new.private WHERE source_id = new.id AND holder <= 0;
END;
CREATE TRIGGER page_joined_private_source AFTER UPDATE OF source_id ON pages
WHEN new.holder <= 0 AND NOT new.owner_only AND (SELECT private FROM sources WHERE id = new.source_id) BEGIN
    UPDATE pages SET owner_only = 1 WHERE id = new.id;
END;
CREATE TRIGGER page_privacy_changed AFTER UPDATE OF owner_only ON pages WHEN new.owner_only != old.owner_only BEGIN
    DELETE FROM changes WHERE page_id = new.id;
    INSERT INTO changes (page_id) VALUES (new.id);
END;
