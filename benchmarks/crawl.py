"""The whole `crawl` process against Scrapy, on 3,000 real pages that nginx serves on loopback.

Likelier's time includes starting up, storing and indexing; Scrapy's leaves out its imports. Needs nginx, psutil,
scrapy, trafilatura and resiliparse.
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="keep the generated site in this folder, and use it again")
    parser.add_argument("--peers", type=int, default=2, choices=[0, 1, 2], help="how many of the peers to run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, real_site(options.site or Path(folder, "site"), 3000) as port:
        db = Path(folder, "library.db")
        likelier(db, "add", f"http://127.0.0.1:{port}/p/0.html", *EVERYTHING)
        run = likelier(db, "crawl")
        pages = run.output["fetched"] - 1  # one request looked for a sitemap
        speed = pages / run.seconds
        print(
            f"Likelier: {pages:,} pages read and {run.output['added']:,} stored in {run.seconds:.1f} s, "
            f"{speed:.0f} pages/s, {1000 * run.cpu / pages:.1f} ms of CPU a page "
            f"({1000 * run.own_cpu / pages:.1f} in the coordinator)"
        )
        for name, arguments in list(PEER_OPTIONS.items())[: options.peers]:
            command = [sys.executable, PEERS / "scrapy_crawl.py", "--port", str(port), *arguments]
            peer = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
            print(
                f"{name}: {peer['pages']:,} pages, {peer['pages_per_s']:.0f} pages/s, {peer['cpu_ms_per_page']:.1f} ms "
                f"of CPU a page. Likelier is {speed / peer['pages_per_s']:.1f} times as fast"
            )


if __name__ == "__main__":
    main()
