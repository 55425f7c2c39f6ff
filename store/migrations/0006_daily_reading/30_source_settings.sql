ALTER TABLE sources ADD COLUMN folder TEXT;
ALTER TABLE sources ADD COLUMN own_title TEXT;  -- what the feed or site calls itself; `title` is the name that is shown
ALTER TABLE sources ADD COLUMN user_agent TEXT;

-- A stored error names only its cause. Each interface adds its own remedy.
UPDATE sources SET error = 'It is a private address' WHERE error LIKE 'It is a private address;%';
UPDATE visits SET problem = 'It is a private address' WHERE problem LIKE 'It is a private address;%';
