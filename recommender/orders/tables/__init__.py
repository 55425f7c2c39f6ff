"""The typed tables that an order ranks."""
