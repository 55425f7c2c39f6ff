"""From pages to a list: the index, scorers, orders, variety and reasons."""
