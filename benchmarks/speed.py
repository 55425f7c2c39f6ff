"""Times each feature through Python, HTTP, rendered pages and the command line, at several sizes of library.

Times are 95th percentiles in milliseconds, except that whole processes are medians. Linux only; the crawl is of a
loopback site that nginx serves. A million pages take about 10 GB of disk and a quarter of an hour to import.

The pages' dates are spread over three years, so a list draws on the last few days' arrivals. With `--undated` all
are new, and every list scores them all. `--against` times an earlier release beside this one, on its own library.
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

import corpus
from crawling import real_site
from serving import LIKELIER, Client, p95, seconds, serving

from likelier.service import Library
from likelier.store import events, ratings

PREFERENCE = 'LSPO(NCO(FO(minutes <= 3), FO(age <= 365), FO(site != "site0.example")), SO(score))'
SEARCHES = ["patients", "neural network", "election", "randomized trial placebo", "the", '"mobile phone"', "rugby"]
KINDS = {"the list": {}, "with three wishes": {"order": PREFERENCE}, "classic": {"scorer": "classic"}}
ROUNDS = 5
RATINGS = (10, 300, 5000)
EVENTS = 20_000
CROWD = 50


def report(name, value, unit="ms"):
    print(f"  {name:58}{value:10,.1f} {unit}", flush=True)


def build(folder, size, *, dated=True, command=LIKELIER):
    name = f"{size}{'' if dated else '-undated'}{'' if command == LIKELIER else '-earlier'}"
    db, file = folder / f"{name}.db", folder / f"{name}.jsonl"
    if not db.exists():
        corpus.write(file, size, dated)
        taken = seconds(lambda: subprocess.run([command, "--db", db, "import", file], check=True, capture_output=True))
        report("import", size / taken, "pages/s")
        file.unlink()
    stored = sum(path.stat().st_size for path in [db, *folder.glob(f"{name}.db.cache/*/*")])
    report("disk per page, index included", stored / size / 1000, "kB")
    return db


def give_sources(library):
    """One paused feed for each site, so that Latest has sources and folders to list."""
    db = library._context.db
    if not library.sources.list():
        library.sources.add([f"https://site{number}.example/feed" for number in range(corpus.SITES)])
        with db.write():
            db.execute("UPDATE sources SET kind = 'feed', paused = 1, folder = 'Folder ' || (id % 10)")
            db.execute(
                "UPDATE pages SET source_id = (SELECT id FROM sources WHERE url = 'https://' || site || '/feed')"
            )
        library._context.index_new_pages()


class Reader:
    """Rates random pages, mostly well. Later it only changes its ratings, so that their number holds steady."""

    def __init__(self, library, name, count, size):
        self.name, self._library, self._size, self._rng = name, library, size, random.Random(name)
        if name in library.profiles.names():
            library.profiles.remove(name)
        self.profile = library.profiles.add(name)
        self._urls = [library.pages.get(page).url for page in self._rng.sample(range(1, size + 1), count)]
        with library._context.db.write():
            for url in self._urls:
                self.profile.rate(url, self._stars())
        for url in self._urls[:3]:
            self.profile.rate(url, 5)

    def with_events(self):
        """Eighty cards seen on each of the last days, and a quarter of them opened."""
        db, cards = self._library._context.db, min(EVENTS * 4 // 5, self._size // 2)
        pages = self._rng.sample(range(1, self._size + 1), cards)
        with db.write():
            for start in range(0, cards, 80):
                seen, then = pages[start : start + 80], int(time.time()) - 86_400 * ((cards - start) // 80)
                events.record(db, self.profile.id, seen, seen[:20], then)
                ratings.set_read(db, self.profile.id, seen[:20], True, then)
        return self

    def _stars(self):
        return self._rng.choice([5, 5, 4, 4, 1])

    def next_rating(self):
        return self._rng.choice(self._urls[3:]), self._stars()

    def any_page(self):
        return self._library.pages.get(self._rng.randint(1, self._size))

    def rate_and_list(self, client, **query):
        url, stars = self.next_rating()
        client.send("PUT", f"/api/v1/profiles/{self.name}/ratings", {"url": url, "rating": stars})
        result = json.loads(client.get(f"/api/v1/profiles/{self.name}/recommendations?{urlencode(query)}"))
        assert result["ready"] and len(result["items"]) == 20


def timed(name, work, repeats):
    work()
    times = [seconds(work) for _ in range(repeats)]
    report(name, 1000 * p95(times), f"ms (median {1000 * median(times):,.1f})")
    return p95(times)


def through_python(library, readers, repeats):
    def rate_and_list(reader, **options):
        reader.profile.rate(*reader.next_rating())
        reader.profile.recommend(**options)

    for count, reader in readers.items():
        timed(f"Python: rate, then the list, {count:,} ratings", lambda r=reader: rate_and_list(r), repeats)
    timed("Python: related", lambda: library.related(reader.any_page().id), repeats)
    timed("Python: search", lambda: library.pages.search(random.choice(SEARCHES)), repeats)


def through_http(client, readers, repeats):
    for kind, query in KINDS.items():
        for count, reader in readers.items():
            name = f"HTTP: rate, then {kind}, {count:,} ratings"
            timed(name, lambda r=reader, q=query: r.rate_and_list(client, **q), repeats)
    path = f"/api/v1/profiles/{reader.name}"
    cards = [{"url": reader.any_page().url, "event": "seen"} for _ in range(20)]
    timed("HTTP: twenty events", lambda: client.send("POST", f"{path}/events", {"events": cards}), repeats)
    timed("HTTP: Latest", lambda: client.get(f"{path}/latest"), repeats)
    timed("HTTP: related", lambda: client.get(f"/api/v1/related?{urlencode({'url': reader.any_page().url})}"), repeats)
    timed("HTTP: search", lambda: client.get(f"/api/v1/search?{urlencode({'q': random.choice(SEARCHES)})}"), repeats)


def through_pages(client, readers, repeats):
    for count, reader in readers.items():
        client.profile = reader.name
        for name, path in (("Today", "/"), ("Profile", "/profile"), ("Scorer", "/profile/scorer")):
            timed(f"Page: {name}, {count:,} ratings", lambda path=path: client.get(path), repeats // 2)
    for name, path in {
        "like this but shorter": lambda: f"/like?step={reader.any_page().id}:shorter:",
        "search": lambda: f"/search?{urlencode({'q': random.choice(SEARCHES)})}",
        "Latest": lambda: "/latest",
        "Latest, unread in a folder": lambda: "/latest?unread=1&folder=Folder+3",
        "Latest, by best match": lambda: "/latest?sort=best",
        "an article": lambda: f"/read/{reader.any_page().id}",
        "rating history": lambda: "/profile/ratings",
        "Steer": lambda: "/steer",
        "Sources": lambda: "/sources",
    }.items():
        timed(f"Page: {name}", lambda path=path: client.get(path()), repeats // 2)


def through_commands(db, readers):
    reader = readers[max(readers)]
    commands = {f"recommend, {count:,} ratings": ["recommend", "--profile", one.name] for count, one in readers.items()}
    commands |= {
        "related": ["related", reader.any_page().url],
        "search": ["search", "neural", "network"],
        "rate": ["rate", reader.next_rating()[0], "5", "--profile", reader.name],
        "sources": ["sources"],
        "--help": ["--help"],
    }
    for name, arguments in commands.items():
        command = [LIKELIER, "--db", db, *arguments]
        times = [seconds(lambda c=command: subprocess.run(c, check=True, capture_output=True)) for _ in range(5)]
        report(f"Command: {name}", 1000 * median(times))


def crowd(library, server, size, duration):
    def ask(reader):
        client, answered = Client(server.port), 0
        while time.monotonic() < deadline:
            reader.rate_and_list(client)
            answered += 2
        return answered

    readers = [Reader(library, f"crowd{number}", 30, size) for number in range(CROWD)]
    started = time.monotonic()
    deadline = started + duration
    with ThreadPoolExecutor(CROWD) as pool:
        answered = sum(pool.map(ask, readers))
    report(
        f"HTTP: {CROWD} profiles rating and asking, with no error",
        answered / (time.monotonic() - started),
        "requests/s",
    )


def while_crawling(library, db, folder, reader):
    """The same requests before and during the server's own crawl of 3,000 pages, with no delay."""
    with real_site(folder / "site", 3000) as port, serving(db) as server:
        client = Client(server.port)
        idle = timed("HTTP: rate, then the list, before a crawl", lambda: reader.rate_and_list(client), 200)
        home = f"http://127.0.0.1:{port}/p/0.html"
        [added] = library.sources.add([home], delay=0, depth=100, allow_private=True)
        try:
            while not library.sources.get(added.source.id).pages:
                time.sleep(0.02)
            stored, times = time.perf_counter(), []
            query = urlencode({"order": 'FO(site == "127.0.0.1")', "limit": 1})
            while b'"site":"127.0.0.1"' not in client.get(f"/api/v1/profiles/{reader.name}/recommendations?{query}"):
                time.sleep(0.1)
            report("from a page being stored to its being in a list", 1000 * (time.perf_counter() - stored))
            while library.sources.progress().running:
                times.append(seconds(lambda: reader.rate_and_list(client)))
                time.sleep(0.05)
            report(f"HTTP: the same during the crawl ({p95(times) / idle:.1f} times as long)", 1000 * p95(times))
            report("server's peak memory, crawling", server.megabytes("VmHWM"), "MB")
        finally:
            library.sources.remove(added.source.id)


def beside_the_peer(client, readers, size, repeats):
    """The SVM's refits take turns with the requests, so that a slow spell of the machine falls on both."""
    from peers.svm import SvmRanker

    ranker = SvmRanker(f"{page['title']}\n{page['text']}" for page in corpus.pages(size))
    for count, reader in readers.items():
        liked = random.Random(0).sample(range(size), count)
        refits, times = [], {kind: [] for kind in ("the list", "with three wishes")}
        for _ in range(ROUNDS):
            refits.append(seconds(partial(ranker.top, liked, liked, 20)))
            for kind, taken in times.items():
                work = partial(reader.rate_and_list, client, **KINDS[kind])
                work()
                taken += [seconds(work) for _ in range(repeats // ROUNDS)]
        report(f"Peer: SVM refit, {count:,} likes, median", 1000 * median(refits))
        for kind, taken in times.items():
            note = f"ms (median {1000 * median(taken):,.1f}), {median(refits) / p95(taken):.1f} times as fast"
            report(f"  HTTP: rate, then {kind}", 1000 * p95(taken), note)


def beside_a_release(client, reader, db, command, repeats):
    """The two servers take turns. The earlier one's profile has the same ratings, and no events."""
    with serving(db, "--no-crawl", command=command) as server:
        earlier = Client(server.port)
        if reader.name not in [one["name"] for one in json.loads(earlier.get("/api/v1/profiles"))["items"]]:
            earlier.send("POST", "/api/v1/profiles", {"name": reader.name})
            for rating in reader.profile.ratings(limit=1000):
                body = {"url": rating.url, "rating": rating.stars}
                earlier.send("PUT", f"/api/v1/profiles/{reader.name}/ratings", body)
        turns = [[seconds(partial(reader.rate_and_list, one)) for one in (earlier, client)] for _ in range(repeats + 2)]
    theirs, ours = zip(*turns[2:], strict=True)
    report(
        "Earlier release: rate, then the list, no events",
        1000 * p95(theirs),
        f"ms (median {1000 * median(theirs):.1f})",
    )
    note = f"ms (median {1000 * median(ours):.1f}), {p95(ours) / p95(theirs):.2f} times as long"
    report(f"  This one, with {reader.profile.count_events():,} events", 1000 * p95(ours), note)


def measure(folder, size, arguments):
    print(f"{size:,} pages")
    parts, repeats, dated = arguments.parts, arguments.repeats, not arguments.undated
    db = build(folder, size, dated=dated)
    with Library(db) as library:
        library.set_encoder("off")  # Its vectors would be made in the background while requests are timed.
        give_sources(library)
        readers = {count: Reader(library, f"r{count}", count, size) for count in RATINGS if count <= size / 3}
        if "python" in parts:
            with Library(db) as own:
                through_python(own, {count: Reader(own, f"p{count}", count, size) for count in readers}, repeats)
        if "commands" in parts:
            through_commands(db, readers)
        started = time.perf_counter()
        with serving(db, "--no-crawl") as server:
            client = Client(server.port)
            client.get("/api/v1/profiles/r10/recommendations")
            report("serve, from start to first list", 1000 * (time.perf_counter() - started))
            if "http" in parts:
                through_http(client, readers, repeats)
            if "events" in parts:
                reader = Reader(library, "events", min(300, size // 3), size).with_events()
                timed("HTTP: rate, then the list, with events", partial(reader.rate_and_list, client), repeats)
                if command := arguments.against:
                    beside_a_release(
                        client, reader, build(folder, size, dated=dated, command=command), command, repeats
                    )
            if "peer" in parts and size <= 100_000:
                beside_the_peer(client, readers, size, repeats)
            if "pages" in parts:
                through_pages(client, readers, repeats)
            if "crowd" in parts:
                crowd(library, server, size, 30)
            report("server's peak memory", server.megabytes("VmHWM"), "MB")
            report("server's memory once idle", server.megabytes("VmRSS"), "MB")
        if "crawling" in parts:
            while_crawling(library, db, folder, readers[300])


def main():
    parts = ["python", "commands", "http", "events", "pages", "crowd", "crawling", "peer"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the libraries between runs")
    parser.add_argument("--undated", action="store_true", help="pages with no dates, which are all new")
    parser.add_argument("--against", metavar="COMMAND", help="the path of an earlier release's likelier")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for size in arguments.sizes:
            measure(arguments.keep or Path(scratch), size, arguments)


if __name__ == "__main__":
    main()
