"""Times a reader app's first sync and a sync with nothing new, and Latest and an article beside Today.

The library has 300 feeds. Its pages are imported, and then given sources and articles with images.
"""

import argparse
import gzip
import http.client
import json
import shutil
import tempfile
import time
from html import escape
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import corpus
import speed
from serving import seconds, serving

from likelier.common import articles
from likelier.service import Library
from likelier.web.greader.ids import READ, READING_LIST, STARRED
from likelier.web.sessions import COOKIE

PASSWORD = "a benchmark's password"
UNREAD, ARTICLES = 10_000, 1000
UNREAD_PATTERNS = {
    "the newest": "coalesce(published, first_seen) DESC",
    "scattered": "id * 2654435761 % 4294967296",
}


def stock(library):
    added = library.sources.add([f"https://site{number}.example/feed" for number in range(corpus.SITES)])
    library.accounts.add("reader", PASSWORD)
    db = library._context.db
    with db.write():
        db.execute(
            "UPDATE sources SET kind = 'feed', paused = 1, title = 'Feed ' || id, folder = 'Folder ' || (id % 10)"
        )
        ids = {f"site{number}.example": one.source.id for number, one in enumerate(added)}
        sites = db.rows("SELECT site, id FROM pages")
        db.execute_many("UPDATE pages SET source_id = ? WHERE id = ?", [(ids[site], page) for site, page in sites])
        db.execute("UPDATE pages SET first_seen = published")
        texts = db.execute("SELECT page_id, text FROM texts")
        db.execute_many(
            "INSERT OR REPLACE INTO articles VALUES (?, ?)", [(page, html_of(page, text)) for page, text in texts]
        )
        for page in range(1, 301):
            library.profile().rate(page, 5 if page % 5 else 1)
            library.profile().mark(page + 300, "saved")
    library._context.index_new_pages()


def html_of(page, text):
    image = f'<figure><img src="https://cdn.example/{page}/{{}}.jpg" alt="A picture"></figure>'
    paragraphs = (f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n"))
    return articles.pack(image.format(1) + "".join(paragraphs) + image.format(2))


def leave_unread(library, order):
    db = library._context.db
    with db.write():
        db.execute("DELETE FROM reads")
        db.execute(f"INSERT INTO reads SELECT 1, id, 0 FROM pages ORDER BY {order} LIMIT -1 OFFSET {UNREAD}")


class App:
    """Makes the calls that phone apps make, over one connection and with gzip."""

    def __init__(self, port, headers):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self._headers = headers | {"Accept-Encoding": "gzip", "Content-Type": "application/x-www-form-urlencoded"}

    def fetch(self, path, form=None):
        self._connection.request("POST" if form else "GET", path, form and urlencode(form, True), self._headers)
        response = self._connection.getresponse()
        data = response.read()
        assert response.status == 200, (path, data[:200])
        return gzip.decompress(data) if response.getheader("Content-Encoding") else data

    def call(self, name, form=None, **query):
        return json.loads(self.fetch(f"/reader/api/0/{name}?{urlencode(query)}", form))

    def ids(self, stream, **query):
        return [ref["id"] for ref in self.call("stream/items/ids", s=stream, n=UNREAD, **query)["itemRefs"]]

    def sync(self, since):
        """Returns the unread ids, and those of what has arrived."""
        self.call("tag/list")
        assert len(self.call("subscription/list")["subscriptions"]) > corpus.SITES
        self.ids(STARRED)
        return self.ids(READING_LIST, xt=READ), self.ids(READING_LIST, ot=since)

    def first_sync(self):
        unread, _ = self.sync(int(time.time()) - 90 * 86_400)
        for start in range(0, ARTICLES, 250):
            assert len(self.call("stream/items/contents", {"i": unread[start : start + 250]})["items"]) == 250

    def idle_sync(self):
        unread, arrived = self.sync(int(time.time()) + 1)
        assert unread and not arrived


def measure(library, repeats):
    def timed(name, work):
        speed.report(name, 1000 * median(seconds(work) for _ in range(repeats)))

    token, session = library.accounts.add_token("app"), library.accounts.open_session("reader", PASSWORD)
    with serving(library.path, "--no-crawl") as server:
        app = App(server.port, {"Authorization": f"GoogleLogin auth={token}"})
        browser = App(server.port, {"Cookie": f"{COOKIE}={session}"})
        for pattern, order in UNREAD_PATTERNS.items():
            print(f"Unread: {pattern}")
            leave_unread(library, order)
            speed.report("The very first sync", 1000 * seconds(app.first_sync))
            timed("A first sync", app.first_sync)
            timed("A sync with nothing new", app.idle_sync)
            pages = {"Today": "/", "An article": "/read/1000", "Latest": "/latest?unread=0"}
            pages |= {"Latest, unread": "/latest?unread=1", "Latest, a folder": "/latest?unread=1&folder=Folder+3"}
            for name, path in (pages | {"Latest, by best match": "/latest?unread=1&sort=best"}).items():
                timed(f"Page: {name}", lambda path=path, browser=browser: browser.fetch(path))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="how many entries, at least 2,000")
    parser.add_argument("--folder", type=Path, help="where speed.py keeps its libraries; one is copied from there")
    parser.add_argument("--repeats", type=int, default=9, help="times are medians of this many")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        original = speed.build(arguments.folder or Path(scratch), arguments.size)
        with Library(shutil.copy(original, Path(scratch, "sync.db"))) as library:
            stock(library)
            measure(library, arguments.repeats)


if __name__ == "__main__":
    main()
