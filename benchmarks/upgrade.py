"""Opening a large library from the last release, and using it while the rest is brought up to date behind."""

import argparse
import itertools
import shutil
import tempfile
import time
from pathlib import Path
from statistics import median

from serving import Client, seconds, serving

from likelier.service import Library
from likelier.store import search_index


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="written by the last release; a copy of it is upgraded")
    with tempfile.TemporaryDirectory() as folder:
        path = shutil.copy(parser.parse_args().library, Path(folder, "library.db"))
        print(f"Opening {Path(path).stat().st_size / 1e6:.0f} MB: {seconds(lambda: Library(path).close()):.1f} s")
        started = time.perf_counter()
        with Library(path) as library, serving(path, "--no-crawl") as server:
            client, urls = Client(server.port), [page.url for page in library.pages.table(limit=50)]

            def rate_and_list(url):
                client.send("PUT", "/api/v1/profiles/default/ratings", {"url": url, "rating": 5})
                client.get("/api/v1/profiles/default/recommendations")

            for url in urls[:3]:
                rate_and_list(url)
            print(f"From starting the server to its first list: {time.perf_counter() - started:.1f} s", flush=True)
            times = []
            for url in itertools.cycle(urls):
                times.append(1000 * seconds(lambda url=url: rate_and_list(url)))
                if not (library.storage.usage().outdated or search_index.needs_refill(library._context.db)):
                    break
                time.sleep(1)
            print(f"Up to date after {time.perf_counter() - started:.0f} s")
            print(f"Rate, then the list, meanwhile: median {median(times):.0f} ms, at most {max(times):.0f} ms")


if __name__ == "__main__":
    main()
