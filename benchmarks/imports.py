"""How fast files come in and a site's related pages go out, through the installed command.

The peers are the plainest scripts for the first step of each job: one Beautiful Soup tree of the bookmarks, and
sqlite-utils storing the pages with a full-text index. Neither describes a page. Needs Linux and psutil.
"""

import argparse
import html
import itertools
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from crawling import Meter
from public_data import DATA, read_lines

from likelier.service import Library

SOUP = """
import sys, bs4, sqlite_utils
links = bs4.BeautifulSoup(open(sys.argv[1], encoding="utf-8"), "html.parser", parse_only=bs4.SoupStrainer("a"))
sqlite_utils.Database(sys.argv[2])["pages"].insert_all({"url": a["href"], "title": a.text} for a in links("a"))
"""
FULL_TEXT = """
import sys, json, sqlite_utils
table = sqlite_utils.Database(sys.argv[2])["pages"]
table.insert_all(map(json.loads, open(sys.argv[1], encoding="utf-8"))).enable_fts(["title", "text"], tokenize="porter")
"""
PROBE = "https://probe.example/"


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s ({self.cpu:.1f} s of CPU, largest process {self.megabytes:.0f} MB)"


def cost(*arguments):
    started = time.perf_counter()
    line = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        meter = Meter(process.pid)
        while process.returncode is None:
            meter.sample()
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
    assert process.returncode == 0, arguments
    largest = max(max(main, worker) for main, worker, _ in meter.memory)
    return Cost(time.perf_counter() - started, sum(meter.cpu.values()), largest)


def likelier(db, *arguments):
    return cost("-m", "likelier.cli", "--db", db, *arguments)


def articles(count):
    """News articles. Once they run out, each is made of sentences drawn from a few, so that none is a copy."""
    real, rng = read_lines(DATA / "topics/pages.jsonl.gz"), random.Random(0)
    sentences = [page["text"].split(". ") for page in real]
    for number in range(count):
        at = number % len(real)
        pool = [*sentences[at], *rng.choice(sentences), *rng.choice(sentences)]
        text = real[at]["text"] if number < len(real) else ". ".join(rng.sample(pool, len(sentences[at])))
        yield {"url": f"https://site{rng.randrange(5000)}.example/{number}", "title": real[at]["title"], "text": text}


@contextmanager
def rating_meanwhile(db):
    """Yields a list that gets the seconds taken by each rating, made from this process five times a second."""
    waits, done = [], threading.Event()

    def rate():
        while not done.wait(0.2):
            started = time.perf_counter()
            library.profile().rate(PROBE, 3)
            waits.append(time.perf_counter() - started)

    (file := db.with_suffix(".txt")).write_text(PROBE)
    likelier(db, "import", file)
    with Library(db) as library:
        (thread := threading.Thread(target=rate)).start()
        try:
            yield waits
        finally:
            done.set()
            thread.join()


def bookmarks(folder, count):
    titles = [page["title"] for page in read_lines(DATA / "ranking/citeulike-a/all/pages.jsonl.gz")]
    rng, file = random.Random(0), folder / "bookmarks.html"
    with file.open("w", encoding="utf-8") as out:
        out.write("<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n")
        for number, title in zip(range(count), itertools.cycle(titles)):
            address, added = f"https://site{rng.randrange(5000)}.example/{number}", rng.randrange(10**9, 17 * 10**8)
            out.write(f'<DT><A HREF="{address}" ADD_DATE="{added}">{html.escape(title)}</A>\n')
        out.write("</DL><p>\n")
    print(f"{count:,} bookmarks: {likelier(folder / 'library.db', 'import', file)}")
    print(f"  peer, links only: {cost('-c', SOUP, file, folder / 'peer.db')}")


def pages(folder, count):
    db, file = folder / "library.db", folder / "pages.jsonl"
    with file.open("w", encoding="utf-8") as out:
        out.writelines(json.dumps(page) + "\n" for page in articles(count))
    with rating_meanwhile(db) as waits:
        spent = likelier(db, "import", file)
    waits.sort()
    print(f"{count:,} pages of {file.stat().st_size / count / 1000:.1f} kB: {count / spent.seconds:,.0f}/s, {spent}")
    print(f"  a rating meanwhile: median {waits[len(waits) // 2] * 1000:.0f} ms, longest {waits[-1] * 1000:.0f} ms")
    print(f"  peer, text and search only: {count / cost('-c', FULL_TEXT, file, folder / 'peer.db').seconds:,.0f}/s")


def site(folder, count):
    db, built = folder / "library.db", folder / "built"
    built.mkdir()
    for number, page in enumerate(articles(count)):
        title = html.escape(page["title"])
        body = "".join(f"<p>{html.escape(sentence)}.</p>" for sentence in page["text"].split(". "))
        markup = f'<!doctype html><meta charset="utf-8"><title>{title}</title><article><h1>{title}</h1>{body}</article>'
        (built / f"page{number}.html").write_text(markup, encoding="utf-8")
    serve = [sys.executable, "-u", "-m", "http.server", "0", "-b", "127.0.0.1", "-d", built]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            origin = f"http://127.0.0.1:{server.stdout.readline().split(' port ')[1].split()[0]}"
            (built / "sitemap.txt").write_text("".join(f"{origin}/page{number}.html\n" for number in range(count)))
            likelier(db, "add", f"{origin}/sitemap.txt", "--delay", 0, "--allow-private")
            likelier(db, "crawl")
        finally:
            server.terminate()
    for name, given in (("crawled", built / "sitemap.txt"), ("in a folder", built)):
        spent = likelier(db, "site-related", given, "-o", folder / "related.json")
        print(f"related pages for {len(json.loads((folder / 'related.json').read_bytes())):,} pages {name}: {spent}")


def kills(folder, count):
    """Kill an import of links at random moments, always into the same library."""
    db, file, links, rng = folder / "library.db", folder / "links.txt", 5000, random.Random(0)
    file.write_text("".join(f"https://a.example/{n} {page['title']}\n" for n, page in enumerate(articles(links))))
    whole = likelier(folder / "timing.db", "import", file).seconds
    outcomes = Counter()
    for _ in range(count):
        command = [sys.executable, "-m", "likelier.cli", "--db", db, "import", file]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            time.sleep(rng.uniform(0, 1.2 * whole))
            process.kill()
        with Library(db) as library, closing(sqlite3.connect(db)) as raw:
            [(visible,)] = raw.execute("SELECT count(*) FROM pages WHERE holder >= 0")
            sound = raw.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            state = visible, library.profile().likes(), len(history := library.imports.history()), sound
            outcomes[{(0, 0, 0, True): "nothing", (links, links, 1, True): "all"}.get(state, "BROKEN")] += 1
            for past in history:
                library.imports.undo(past.id)
    print(f"{count} kills left: {outcomes['nothing']} nothing, {outcomes['all']} all, {outcomes['BROKEN']} in between")


def main():
    jobs = {bookmarks: [5000, 50_000, 500_000], pages: [10_000, 100_000], site: [10_000], kills: [40]}
    parser = argparse.ArgumentParser(description=__doc__)
    for job, sizes in jobs.items():
        parser.add_argument(f"--{job.__name__}", type=int, nargs="+", metavar="N", help=f"default: {sizes}")
    asked = vars(parser.parse_args())
    for job, sizes in jobs.items():
        for size in (asked[job.__name__] or []) if any(asked.values()) else sizes:
            with tempfile.TemporaryDirectory() as folder:
                job(Path(folder), size)


if __name__ == "__main__":
    main()
