"""Ranking a table's rows by an order."""
