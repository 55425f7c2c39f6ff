"""`crawl --cluster` on two Dask workers on loopback, beside a local crawl of the same 3,000 real pages.

What matters is the coordinator's cost a page, since that bounds how many workers it can feed. Needs nginx and psutil.
"""

import argparse
import tempfile
from pathlib import Path

import psutil
from crawling import EVERYTHING, likelier, real_site, stored_pages
from distributed import Client, LocalCluster


def worker_cpu():
    return sum(psutil.Process().cpu_times()[:2])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path, help="keep the generated site in this folder, and use it again")
    site = parser.parse_args().site
    with tempfile.TemporaryDirectory() as folder, real_site(site or Path(folder, "site"), 3000) as port:
        here, there = Path(folder, "local.db"), Path(folder, "cluster.db")
        for db in (here, there):
            likelier(db, "add", f"http://127.0.0.1:{port}/p/0.html", *EVERYTHING)
        runs = {"Local": likelier(here, "crawl")}
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
        with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, Client(cluster) as client:
            before = sum(client.run(worker_cpu).values())
            run = runs["Cluster"] = likelier(there, "crawl", "--cluster", cluster.scheduler_address)
            spent = sum(client.run(worker_cpu).values()) - before
        pages = run.output["fetched"]
        for name, each in runs.items():
            print(
                f"{name}: {pages / each.seconds:.0f} pages/s; coordinator {1000 * each.own_cpu / pages:.2f} ms a page"
            )
        print(f"Cluster workers: {1000 * spent / pages:.2f} ms of CPU a page")
        print(f"One coordinator stores {pages / run.own_cpu:.0f} pages/s, the work of {spent / run.own_cpu:.1f} cores")
        print(f"Pages that only one of the two libraries has: {len(stored_pages(here) ^ stored_pages(there))}")


if __name__ == "__main__":
    main()
