"""The in-memory copy of every page's features, and its files."""
