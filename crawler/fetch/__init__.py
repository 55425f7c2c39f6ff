"""HTTP requests, and robots.txt."""
