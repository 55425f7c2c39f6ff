"""A small web site on loopback for the demo to follow: articles, and feeds that date them over the last three weeks."""

import random
import re
import threading
import time
from collections.abc import Generator
from contextlib import contextmanager
from email.utils import formatdate
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from ...common.dates import DAY
from .articles import Article, all_articles

_PAGE = '<!doctype html><html lang="en"><title>{title}</title><main><article><h1>{title}</h1>{html}</article></main>'


class Feed(NamedTuple):
    folder: str
    title: str
    pattern: str
    """For the paths of its articles. An article goes to the first feed that matches."""

    @property
    def path(self) -> str:
        return f"/feeds/{self.title.lower().replace(' ', '-')}.xml"


FEEDS = (
    Feed("Language", "The language reference", "^/reference/"),
    Feed("Systems", "Concurrency", "asyncio|concurrent|multiprocessing|thread|queue|sched|subprocess|selectors"),
    Feed(
        "Systems", "Networks and mail", "email|http|url|socket|ssl|(ftp|imap|pop|smtp|nntp|telnet)|wsgi|cgi|ipadd|mail"
    ),
    Feed("Systems", "Files and archives", "file|path|zip|bz2|lzma|shutil|glob|/os$|/io$|dbm|shelve"),
    Feed("Data", "Text and formats", "json|xml|html|csv|pickle|config|/re$|text|string|codecs|base64|diff|plist|toml"),
    Feed("Data", "Numbers and time", "decimal|fraction|numbers|random|statistics|calendar|date|zoneinfo|heapq|bisect"),
    Feed("Language", "Testing and debugging", "test|db$|trace|profile|logging|inspect|timeit|warnings|pstats"),
    Feed("Language", "Tools of the trade", ""),
)


@contextmanager
def serving() -> Generator[str]:
    """Serve the site, and give its origin."""
    files = _files()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = files.get(self.path, "").encode(errors="replace")
            media_type = "application/rss+xml" if self.path.startswith("/feeds/") else "text/html"
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", f"{media_type}; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def _files() -> dict[str, str]:
    articles, now = all_articles(), time.time()
    items: dict[Feed, list[str]] = {feed: [] for feed in FEEDS}
    for article in articles:
        items[next(feed for feed in FEEDS if re.search(feed.pattern, article.path))].append(_item(article, now))
    pages = {one.path: _PAGE.format(title=escape(one.title), html=one.html) for one in articles}
    return pages | {
        feed.path: f'<rss version="2.0"><channel><title>{feed.title}</title>{"".join(its)}</channel></rss>'
        for feed, its in items.items()
    }


def _item(article: Article, now: float) -> str:
    age = 21 * DAY * random.Random(article.path).random() ** 2  # Most are recent, as in a feed that is alive.
    date = formatdate(now - age, usegmt=True)
    return f"<item><title>{escape(article.title)}</title><link>{article.path}</link><pubDate>{date}</pubDate></item>"
