"""Writing what a fetch gave to the library."""
