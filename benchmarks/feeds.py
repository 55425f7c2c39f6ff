"""Refreshing 300 slow, unchanged feeds under default politeness, and the crawler's memory over 50,000 pages.

Each feed has its own 127.x address and answers after 200 ms. The peer is feedparser's usual loop, timed on a tenth of
the feeds. Needs Linux, psutil and feedparser.
"""

import argparse
import tempfile
import time
from pathlib import Path

from crawl_server import serving
from crawling import EVERYTHING, likelier

FEEDS, ENTRIES = 300, 3


def refresh(db, urls):
    import feedparser

    likelier(db, "add", *urls, "--allow-private")
    first = likelier(db, "crawl")
    print(f"First crawl of {FEEDS} feeds and their {first.output['added']} articles: {first.seconds:.1f} s")
    time.sleep(1)
    run = likelier(db, "crawl", "--all")
    assert (run.output["fetched"], run.output["errors"]) == (FEEDS, []), run.output
    print(f"Refreshing them: {run.seconds:.1f} s, {run.cpu:.1f} s of CPU")
    started = time.perf_counter()
    assert all(feedparser.parse(url, etag='"1"').status == 304 for url in urls[::10])
    print(f"feedparser, one after another: {10 * (time.perf_counter() - started):.0f} s")


def memory(db, site, pages):
    likelier(db, "add", site, *EVERYTHING)
    run = likelier(db, "crawl")
    assert run.output["added"] == pages, run.output
    print(f"{run.output['added']:,} pages in {run.seconds:.0f} s. Peak MB in each tenth of that time:")
    for column, name in enumerate(["coordinator", "largest worker", "all processes"]):
        sizes = [sample[column] for sample in run.memory]
        tenths = [sizes[len(sizes) * n // 10 : len(sizes) * (n + 1) // 10 + 1] for n in range(10)]
        print(f"  {name}:", *(round(max(tenth)) for tenth in tenths))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=50_000, help="for the memory figure; 0 leaves it out")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, serving(FEEDS, ENTRIES, options.pages) as (urls, site):
        refresh(Path(folder, "feeds.db"), urls)
        if options.pages:
            memory(Path(folder, "site.db"), site, options.pages)


if __name__ == "__main__":
    main()
