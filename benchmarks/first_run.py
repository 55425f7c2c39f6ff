"""A new server's first crawl of 300 feeds of 30 entries, under default politeness.

Each feed has its own 127.x address and answers after 200 ms, and its articles are made up. Times run from the moment
that the feeds are added to a running `likelier serve`. Memory is that of the whole process tree. Needs Linux.
"""

import argparse
import json
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path
from urllib.request import urlopen

from crawl_server import serving
from crawling import Meter, command, free_port, running, wait_for

from likelier.service import Library

RESTING = 65
ENOUGH = 50
"""A new profile is ready to rate once the library has this many pages, and it is offered some."""


def stored(db):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute("SELECT count(*) FROM pages").fetchone()[0]


def offered(port):
    with urlopen(f"http://127.0.0.1:{port}/api/v1/profiles/default/recommendations") as answer:
        return len(json.load(answer)["items"])


def become_a_reader(db):
    """With a profile that reads, the server makes lists and runs the sentence encoder."""
    with Library(db) as library:
        library.set_encoder("")
        library.upkeep.run()
        pages = [page.id for page in library.pages.table(limit=30)]
        for page in pages[:10]:
            library.profile().rate(page, 5)
        library.profile().record(pages, "seen")


def settled(meter, port):
    """The tree's megabytes once the crawl and the encoder have rested for longer than the encoder waits."""
    resting_since = time.perf_counter()
    while time.perf_counter() - resting_since < RESTING:
        used = sum(meter.cpu.values())
        time.sleep(1)
        meter.sample()
        if sum(meter.cpu.values()) - used > 0.3:
            resting_since = time.perf_counter()
    offered(port)
    meter.sample()
    return meter.memory[-1][2]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--feeds", type=int, default=300)
    parser.add_argument("--entries", type=int, default=30)
    parser.add_argument("--library", type=Path, help="start from a copy of this library, and also measure it idle")
    options, port = parser.parse_args(), free_port()
    with tempfile.TemporaryDirectory() as folder, serving(options.feeds, options.entries) as (urls, _):
        db = Path(folder, "library.db")
        if options.library:
            shutil.copy(options.library, db)
            become_a_reader(db)
        with Library(db) as library, running(*command(db, "serve", "--port", port)) as server:
            wait_for(port)
            urlopen(f"http://127.0.0.1:{port}/api/v1/health").close()
            before, total = stored(db), options.feeds * options.entries
            meter, started, ready = Meter(server.pid), time.perf_counter(), None
            library.sources.add(urls, allow_private=True)
            while (count := stored(db) - before) < total and time.perf_counter() - started < 60 + 10 * options.entries:
                if ready is None and count >= ENOUGH and offered(port):
                    ready = time.perf_counter() - started
                meter.sample(memory=time.perf_counter() - started >= len(meter.memory))
                time.sleep(0.2)
            seconds = time.perf_counter() - started
            if options.library:
                print(f"Idle afterwards: {settled(meter, port):.0f} MB. {library.encoder_status().message}")
    print(f"Ready to rate in {ready or seconds:.1f} s; {count:,} of {total:,} pages stored in {seconds:.1f} s")
    print(f"{sum(meter.cpu.values()):.0f} s of CPU, and at most {max(size for *_, size in meter.memory):.0f} MB")


if __name__ == "__main__":
    main()
