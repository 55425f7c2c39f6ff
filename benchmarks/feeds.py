"""Refreshing 300 slow, unchanged feeds under default politeness, and the crawler's memory over 50,000 pages.

Each feed has its own 127.x address and answers after 200 ms. The peer is feedparser's usual loop, timed on a tenth of
the feeds. Needs Linux, psutil and feedparser.
"""

import argparse
import asyncio
import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from crawling import EVERYTHING, free_port, likelier, running, wait_for

FEEDS, ENTRIES, LATENCY = 300, 3, 0.2
HOSTS = [f"127.0.{1 + number // 250}.{1 + number % 250}" for number in range(FEEDS)]
SYLLABLES = [consonant + vowel for consonant in "bdfklmnprstv" for vowel in "aeiou"]
WORDS = ["".join(random.Random(number).choices(SYLLABLES, k=3)) for number in range(20_000)]


def article(name, links=()):
    rng = random.Random(name)
    sentences = ["The {} of the {} is in a {} with {} and {}.".format(*rng.choices(WORDS, k=5)) for _ in range(30)]
    anchors = "".join(f'<a href="{link}">more</a>' for link in links)
    return f"<title>On {rng.choice(WORDS)}</title><article><p>{' '.join(sentences)}</p></article><nav>{anchors}</nav>"


def answer(host, path, pages):
    if path == "/feed":
        items = "".join(f"<item><title>Entry {n}</title><link>/entry/{n}</link></item>" for n in range(ENTRIES))
        return f"<rss><channel><title>{host}</title>{items}</channel></rss>"
    if path.startswith("/p/"):
        number = int(path[3:])
        return article(path, [f"/p/{n}" for n in (number // 2, 2 * number + 1, 2 * number + 2) if n < pages])
    return article(host + path) if path.startswith("/entry/") else ""


async def serve(port, pages):
    async def handle(reader, writer):
        host = writer.get_extra_info("sockname")[0]
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := (await reader.readuntil(b"\r\n\r\n")).decode():
                await asyncio.sleep(LATENCY * (host != "127.0.0.1"))
                unchanged = "if-none-match" in request.lower()
                body = b"" if unchanged else answer(host, request.split()[1], pages).encode()
                status = 304 if unchanged else 200 if body else 404
                head = f'HTTP/1.1 {status} X\r\nETag: "1"\r\nContent-Type: text/html\r\nContent-Length: {len(body)}'
                writer.write(f"{head}\r\n\r\n".encode() + body)
        writer.close()

    for host in [*HOSTS, "127.0.0.1"]:
        await asyncio.start_server(handle, host, port)
    await asyncio.Event().wait()


def refresh(db, port):
    import feedparser

    urls = [f"http://{host}:{port}/feed" for host in HOSTS]
    likelier(db, "add", *urls, "--allow-private")
    first = likelier(db, "crawl")
    print(f"First crawl of {FEEDS} feeds and their {first.output['added']} articles: {first.seconds:.1f} s")
    time.sleep(1)
    run = likelier(db, "crawl", "--all")
    assert (run.output["fetched"], run.output["errors"]) == (FEEDS, [])
    print(f"Refreshing them: {run.seconds:.1f} s, {run.cpu:.1f} s of CPU")
    started = time.perf_counter()
    assert all(feedparser.parse(url, etag='"1"').status == 304 for url in urls[::10])
    print(f"feedparser, one after another: {10 * (time.perf_counter() - started):.0f} s")


def memory(db, port, pages):
    likelier(db, "add", f"http://127.0.0.1:{port}/p/0", *EVERYTHING)
    run = likelier(db, "crawl")
    assert run.output["added"] == pages, run.output
    print(f"{run.output['added']:,} pages in {run.seconds:.0f} s. Peak MB in each tenth of that time:")
    for column, name in enumerate(["coordinator", "largest worker"]):
        sizes = [sample[column] for sample in run.memory]
        tenths = [sizes[len(sizes) * n // 10 : len(sizes) * (n + 1) // 10 + 1] for n in range(10)]
        print(f"  {name}:", *(round(max(tenth)) for tenth in tenths))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=50_000, help="for the memory figure; 0 leaves it out")
    parser.add_argument("--serve", type=int, metavar="PORT", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return asyncio.run(serve(options.serve, options.pages))
    port = free_port()
    server = sys.executable, __file__, "--serve", port, "--pages", options.pages
    with tempfile.TemporaryDirectory() as folder, running(*server):
        wait_for(port)
        refresh(Path(folder, "feeds.db"), port)
        return memory(Path(folder, "site.db"), port, options.pages) if options.pages else None


if __name__ == "__main__":
    main()
