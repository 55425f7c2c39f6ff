"""Kills a process at a random moment of its work, and checks what is left. Run as a script, it forks such processes."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from unittest.mock import patch

from loopback import Site, article
from samples import TOPICS, like, sample_page, sample_pages, store_pages

from likelier.common.processes import Threads
from likelier.crawler.engine import runners
from likelier.recommender.index import segments
from likelier.service import Library
from likelier.service.upkeep import features
from likelier.store import schema, search_index

WORK = ("rating", "reading", "crawling", "importing", "upgrading", "migrating", "indexing", "pruning")
_IMPORTED = 400
_LAST_RELEASE = Path(__file__).with_name("fixtures") / "format-5.sqlite.gz"

os.environ["LIKELIER_ENCODER"] = "off"

# What a later release might do: rebuild the table that matters most.
_MIGRATION = """
CREATE TABLE old_ratings AS SELECT * FROM ratings;
DELETE FROM ratings;
CREATE TABLE old_texts AS SELECT texts.* FROM texts, (SELECT 1 FROM pages LIMIT 50);
INSERT INTO ratings SELECT * FROM old_ratings;
DROP TABLE old_ratings;
DROP TABLE old_texts;
"""


def linked_site(count):
    topics = list(TOPICS)
    routes = {
        f"/{number}": article(
            topics[number % 5], 100 + number, links=[f"/{2 * number + 1}", f"/{2 * number + 2}", "/0"]
        )
        for number in range(count)
    }
    return Site(routes)


@contextmanager
def next_release(folder):
    with patch.multiple(schema, MIGRATIONS=[*schema.MIGRATIONS, folder / "next.sql"], LATEST=schema.LATEST + 1):
        yield


def told(library):
    """All that the person has told the library, as pairs of what and where."""
    profile = library.profile()
    events = "SELECT iif(opened_at, 'opened', 'seen'), url FROM events JOIN pages ON id = page_id"
    return {
        *((rating.stars, rating.page.url) for rating in profile.ratings(limit=1000)),
        *((mark, page.url) for mark in ("saved", "read") for page in profile.marked(mark, limit=1000)),
        *library._context.db.rows(events),
    }


def contents(library):
    """Pages are compared by address, since a resumed crawl may number them otherwise."""
    return (
        told(library),
        {page.url: (page.title, page.text, page.keywords) for page in library.pages.table(text=True)},
        {page.url for page in library.pages.search("telescope", limit=1000)},
        {
            item.page.url: round(item.score, 4)
            for item in library.profile().recommend(limit=1000, scorer="classic").items
        },
    )


@contextmanager
def forker():
    """A process that has loaded everything, so that each trial starts at once and its moments all fall in the work."""
    with subprocess.Popen([sys.executable, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as one:
        yield one


class Trials:
    """One kind of work, done first without a fault, to learn its result and how long it takes."""

    def __init__(self, work, folder, site, forker):
        self._work, self._folder, self._start, self._forker = work, folder, folder / "start.db", forker
        folder.mkdir()
        (folder / "next.sql").write_text(_MIGRATION)
        lines = [json.dumps(sample_page("garden", 1000 + number)) for number in range(_IMPORTED)]
        (folder / "pages.jsonl").write_text("\n".join(lines))
        if work == "upgrading":
            self._start.write_bytes(gzip.decompress(_LAST_RELEASE.read_bytes()))
        else:
            with Library(self._start) as library:
                store_pages(library, [page | {"published": 1} for page in sample_pages(30)])
                like(library.profile(), "stars", 5)
                library.sources.add([site.url("/0")], delay=0, depth=20, allow_private=True)
        with self._reopened(self._fresh_copy()) as library:
            self._before = contents(library)
        path, _, finished, self._seconds = self._run(None)
        assert finished
        with self._reopened(path) as library:
            self._after = contents(library)

    def _fresh_copy(self):
        shutil.rmtree(self._folder / "run", ignore_errors=True)
        (self._folder / "run").mkdir()
        return Path(shutil.copy(self._start, self._folder / "run/library.db"))

    def _run(self, kill_after):
        """The library, what the process acknowledged, whether it finished, and how long it ran."""
        path = self._fresh_copy()
        print(json.dumps([self._work, str(path)]), file=self._forker.stdin, flush=True)
        lines = map(json.loads, iter(self._forker.stdout.readline, ""))
        child, started = next(lines), time.monotonic()
        if kill_after is not None:
            time.sleep(kill_after)
            os.kill(child, signal.SIGKILL)
        said = list(iter(lines.__next__, "ended"))
        return path, {tuple(one) for one in said if one != "done"}, "done" in said, time.monotonic() - started

    @contextmanager
    def _reopened(self, path):
        with next_release(self._folder) if self._work == "migrating" else nullcontext(), Library(path) as library:
            yield library

    def kill_once(self, rng):
        """Raises if anything is lost. Returns whether the process was still at work when it was killed."""
        path, acknowledged, finished, _ = self._run(rng.uniform(0, self._seconds))
        with self._reopened(path) as library:
            db = library._context.db
            assert (db.value("PRAGMA integrity_check"), db.rows("PRAGMA foreign_key_check")) == ("ok", [])
            db.execute("INSERT INTO search (search) VALUES ('integrity-check')")
            assert told(library) >= self._before[0] | acknowledged
            if self._work == "importing":
                assert contents(library) in (self._before, self._after)
            if self._work not in ("rating", "reading"):
                _do(self._work, library)
                assert contents(library) == self._after
        return not finished


def _say(value):
    os.write(1, json.dumps(value).encode() + b"\n")  # In one piece, however soon the kill comes.


def _do(work, library):
    profile, urls = library.profile(), [page["url"] for page in sample_pages(30)[25:]]
    if work == "rating":
        for number, url in enumerate(urls):
            profile.rate(url, 1 + number % 5)
            _say([1 + number % 5, url])
    elif work == "reading":
        for url, act in zip(urls, ["seen", "opened", "read", "saved"] * len(urls), strict=False):
            (profile.record if act in ("seen", "opened") else profile.mark)(url, act)
            _say([act, url])
    elif work == "crawling":
        # Only the coordinator writes, and starting worker processes would take most of a trial's time.
        with patch.object(runners, "Workers", lambda **_: Threads(2)):
            library.sources.crawl()
    elif work == "importing":
        library.imports.add(library.path.parents[1] / "pages.jsonl")
    elif work == "upgrading":
        library.upkeep.run()
    elif work == "indexing":
        with patch.object(segments, "SEGMENT_SIZE", 4):
            library.pages.count()
    elif work == "pruning":
        library.sources.prune(3650)


def _in_child(work, path):
    _say(os.getpid())
    # A small library then goes through the background steps of a large one.
    refill = search_index.refill
    with (
        next_release(path.parents[1]) if work == "migrating" else nullcontext(),
        patch.object(search_index, "refill", lambda db, count=0: refill(db, 3)),
        patch.object(features, "BATCH", 3),
        Library(path) as library,
    ):
        _do(work, library)
    _say("done")


if __name__ == "__main__":
    import likelier.crawler.engine.coordinator
    import likelier.service.imports
    import likelier.service.lists  # noqa: F401
    from likelier.content.text import warm_up

    warm_up()
    for number, line in enumerate(sys.stdin):
        if number:
            os.wait()  # Only now, so that the last child's id was no one else's when the kill came.
        if not (child := os.fork()):
            try:
                work, path = json.loads(line)
                _in_child(work, Path(path))
            except BaseException:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(0)
        os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
        _say("ended")
