"""Addresses: parsing them, which ones a source may lead to, and which are safe to fetch."""
