"""Kills a process at a random moment of its work, and checks what is left. Run as a script, it is that process."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from loopback import Site, article
from samples import TOPICS, like, sample_page, sample_pages, store_pages

from likelier.recommender.index import segments
from likelier.service import Library
from likelier.store import schema

WORK = ("rating", "crawling", "importing", "migrating", "indexing")
_IMPORTED = 400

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


def contents(library):
    """Ratings, pages and the list. Pages are compared by address, since a resumed crawl may number them otherwise."""
    profile = library.profile()
    return (
        {rating.page.url: rating.stars for rating in profile.ratings(limit=1000)},
        {page.url: (page.title, page.text, page.keywords) for page in library.pages.table(text=True)},
        {item.page.url: round(item.score, 4) for item in profile.recommend(limit=1000, variety=False).items},
    )


class Trials:
    """One kind of work, done first without a fault, to learn its result and how long it takes."""

    def __init__(self, work, folder, site):
        self._work, self._folder, self._start = work, folder, folder / "start.db"
        folder.mkdir()
        (folder / "next.sql").write_text(_MIGRATION)
        lines = [json.dumps(sample_page("garden", 1000 + number)) for number in range(_IMPORTED)]
        (folder / "pages.jsonl").write_text("\n".join(lines))
        with Library(self._start) as library:
            store_pages(library, sample_pages(30))
            like(library.profile(), "stars", 5)
            library.sources.add([site.url("/0")], delay=0, depth=20, allow_private=True)
            self._before = contents(library)
        path, _, self._seconds = self._run(None)
        with self._reopened(path) as library:
            self._after = contents(library)

    def _run(self, kill_after):
        shutil.rmtree(self._folder / "run", ignore_errors=True)
        (self._folder / "run").mkdir()
        path = Path(shutil.copy(self._start, self._folder / "run/library.db"))
        with subprocess.Popen([sys.executable, __file__, self._work, path], stdout=subprocess.PIPE, text=True) as child:
            assert child.stdout.readline() == "begun\n"
            started = time.monotonic()
            if kill_after is not None:
                time.sleep(kill_after)
                child.kill()
            said = []
            while (line := child.stdout.readline()) not in ("", "done\n"):
                said.append(line)
            seconds = time.monotonic() - started
        assert line or kill_after is not None
        return path, (said, line == ""), seconds

    @contextmanager
    def _reopened(self, path):
        with next_release(self._folder), Library(path) as library:
            yield library

    def kill_once(self, rng):
        """Raises if anything is lost. Returns whether the process was still at work when it was killed."""
        path, (said, was_working), _ = self._run(rng.uniform(0, self._seconds))
        with self._reopened(path) as library:
            db = library._context.db
            assert (db.value("PRAGMA integrity_check"), db.rows("PRAGMA foreign_key_check")) == ("ok", [])
            db.execute("INSERT INTO search (search) VALUES ('integrity-check')")
            found = contents(library)
            acknowledged = self._before[0] | dict(json.loads(line) for line in said if line.endswith("\n"))
            assert found[0].items() >= acknowledged.items()
            if self._work == "rating":
                return was_working
            if self._work == "importing":
                assert found in (self._before, self._after)
            _do(self._work, library)
            assert contents(library) == self._after
        return was_working


def _do(work, library):
    if work == "rating":
        for number, page in enumerate(sample_pages(30)[25:]):
            library.profile().rate(page["url"], 1 + number % 5)
            print(json.dumps([page["url"], 1 + number % 5]), flush=True)
    elif work == "crawling":
        library.sources.crawl()
    elif work == "importing":
        library.imports.add(library.path.parents[1] / "pages.jsonl")
    elif work == "indexing":
        with patch.object(segments, "SEGMENT_SIZE", 4):
            library.pages.count()


if __name__ == "__main__":
    import likelier.recommender.index  # noqa: F401  So that the moments fall in the work, not in importing.

    work, path = sys.argv[1], Path(sys.argv[2])
    print("begun", flush=True)
    if work == "migrating":
        with next_release(path.parents[1]):
            Library(path).close()
    else:
        with Library(path) as opened:
            _do(work, opened)
    print("done", flush=True)
