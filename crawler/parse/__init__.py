"""From a response to a page, a feed or a sitemap."""
