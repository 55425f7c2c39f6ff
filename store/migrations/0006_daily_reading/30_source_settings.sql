ALTER TABLE sources ADD COLUMN folder TEXT;
ALTER TABLE sources ADD COLUMN own_title TEXT;  -- what the feed or site calls itself; `title` is the name that is shown
ALTER TABLE sources ADD COLUMN user_agent TEXT;
