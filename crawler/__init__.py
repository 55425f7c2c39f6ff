"""From a source to pages: fetching, reading and describing."""
