"""SQLite: the schema, its migrations and every SQL statement."""
