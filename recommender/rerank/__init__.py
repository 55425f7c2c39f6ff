"""Variety: interests' shares, and one page for each story."""
