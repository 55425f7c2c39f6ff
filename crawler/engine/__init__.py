"""The crawl loop: what is fetched next, how politely, and by which worker."""
