"""The whole `crawl` process against Scrapy, on two sites of 3,000 real pages that nginx serves on loopback.

One has saved web pages, mostly in English. The other has the 26 translations in Debian's `debian-handbook` package.
Likelier's time includes starting up, storing and indexing; Scrapy's leaves out its imports. Needs nginx.
The peers need scrapy, trafilatura, resiliparse, nltk and scikit-learn.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from crawling import EVERYTHING, PEERS, likelier, real_site

PEER_OPTIONS = {
    "Scrapy, tuned, with resiliparse": ["--tuned", "--extractor", "resiliparse"],
    "Scrapy with trafilatura": ["--timeout", "60"],
}
SITES = {"web": None, "languages": Path("/usr/share/doc/debian-handbook/html")}


def compare(db, port, options):
    likelier(db, "add", f"http://127.0.0.1:{port}/p/0.html", *EVERYTHING)
    run = likelier(db, "crawl")
    assert not run.output["postponed"] and not run.output["errors"], run.output
    pages = run.output["fetched"] - 1  # one request looked for a sitemap
    speed, peak = pages / run.seconds, max(total for *_, total in run.memory)
    print(
        f"Likelier: {pages:,} pages read and {run.output['added']:,} stored in {run.seconds:.1f} s, "
        f"{speed:.0f} pages/s, {1000 * run.cpu / pages:.1f} ms of CPU a page "
        f"({1000 * run.own_cpu / pages:.1f} in the coordinator), at most {peak:.0f} MB"
    )
    for name, arguments in list(PEER_OPTIONS.items())[: options.peers]:
        command = [options.peer_python, PEERS / "scrapy_crawl.py", "--port", str(port), *arguments]
        peer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        print(
            f"{name}: {peer['pages']:,} pages, {peer['pages_per_s']:.0f} pages/s, {peer['cpu_ms_per_page']:.1f} ms "
            f"of CPU a page. Likelier is {speed / peer['pages_per_s']:.2f} times as fast"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", nargs="+", default=list(SITES), choices=SITES)
    parser.add_argument("--pages", type=int, default=3000)
    parser.add_argument("--keep", type=Path, help="keep the generated sites in this folder, and use them again")
    parser.add_argument("--peers", type=int, default=2, choices=[0, 1, 2], help="how many of the peers to run")
    parser.add_argument("--peer-python", default=sys.executable, help="the Python that has the peers' packages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.sites:
            print(f"The {name} site", flush=True)
            with real_site(Path(options.keep or folder, f"{name}-{options.pages}"), options.pages, SITES[name]) as port:
                compare(Path(folder, f"{name}.db"), port, options)


if __name__ == "__main__":
    main()
