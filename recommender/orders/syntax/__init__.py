"""The expression language: its tree, parser and spelling."""
