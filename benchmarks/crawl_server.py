"""Made-up feeds on many loopback hosts that answer after 200 ms, and a quick site of linked pages on 127.0.0.1.

python crawl_server.py PORT FEEDS ENTRIES PAGES
"""

import asyncio
import random
import sys
from contextlib import contextmanager, suppress

from crawling import free_port, running, wait_for

LATENCY = 0.2
SYLLABLES = [consonant + vowel for consonant in "bdfklmnprstv" for vowel in "aeiou"]
WORDS = ["".join(random.Random(number).choices(SYLLABLES, k=3)) for number in range(20_000)]


def hosts(feeds):
    return [f"127.0.{1 + number // 250}.{1 + number % 250}" for number in range(feeds)]


def title(name):
    return "On {} and {}".format(*random.Random(name).choices(WORDS, k=2))


def article(name, links=()):
    rng = random.Random(name)
    sentences = ["The {} of the {} is in a {} with {} and {}.".format(*rng.choices(WORDS, k=5)) for _ in range(30)]
    anchors = "".join(f'<a href="{link}">more</a>' for link in links)
    return f"<title>{title(name)}</title><article><p>{' '.join(sentences)}</p></article><nav>{anchors}</nav>"


def answer(host, path, entries, pages):
    if path == "/feed":
        links = [f"/entry/{number}" for number in range(entries)]
        items = "".join(f"<item><title>{title(host + link)}</title><link>{link}</link></item>" for link in links)
        return f"<rss><channel><title>{host}</title>{items}</channel></rss>"
    if path.startswith("/p/"):
        number = int(path[3:])
        return article(path, [f"/p/{n}" for n in (number // 2, 2 * number + 1, 2 * number + 2) if n < pages])
    return article(host + path) if path.startswith("/entry/") else ""


async def serve(port, feeds, entries, pages):
    async def handle(reader, writer):
        host = writer.get_extra_info("sockname")[0]
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while request := (await reader.readuntil(b"\r\n\r\n")).decode():
                await asyncio.sleep(LATENCY * (host != "127.0.0.1"))
                unchanged = "if-none-match" in request.lower()
                body = b"" if unchanged else answer(host, request.split()[1], entries, pages).encode()
                status = 304 if unchanged else 200 if body else 404
                head = f'HTTP/1.1 {status} X\r\nETag: "1"\r\nContent-Type: text/html\r\nContent-Length: {len(body)}'
                writer.write(f"{head}\r\n\r\n".encode() + body)
        writer.close()

    for host in [*hosts(feeds), "127.0.0.1"]:
        await asyncio.start_server(handle, host, port)
    await asyncio.Event().wait()


@contextmanager
def serving(feeds, entries, pages=0):
    """Run the server in a process of its own, and yield the feeds' addresses and the site's."""
    port = free_port()
    with running(sys.executable, __file__, port, feeds, entries, pages):
        wait_for(port)
        yield [f"http://{host}:{port}/feed" for host in hosts(feeds)], f"http://127.0.0.1:{port}/p/0"


if __name__ == "__main__":
    asyncio.run(serve(*map(int, sys.argv[1:])))
