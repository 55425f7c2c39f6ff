"""A server, a crawl from cron and the command line, all writing one library."""

import re
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import requests
from kills import linked_site
from samples import command, run, url_of


def test_no_one_is_locked_out_and_no_page_is_fetched_twice(stocked):
    def slowly(body):
        return lambda _: time.sleep(0.02) or body

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with linked_site(150) as site, subprocess.Popen(command(stocked.path, "serve", "--port", 0), **pipes) as server:
        try:
            site.routes = {path: slowly(body) for path, body in site.routes.items()}
            ratings = re.search(r"http\S+", server.stdout.readline())[0] + "api/v1/profiles/default/ratings"
            stocked.sources.add([site.url("/0")], delay=0, depth=20, allow_private=True)
            with ThreadPoolExecutor(8) as pool:
                commands = [pool.submit(run, stocked.path, "crawl") for _ in range(2)]
                commands += [pool.submit(run, stocked.path, "rate", url_of("code", n), 5) for n in range(6)]
                statuses = Counter()
                while not all(one.done() for one in commands) or statuses.total() < 12:
                    body = {"url": url_of("stars", statuses.total() % 12), "rating": 4}
                    statuses[requests.put(ratings, json=body, timeout=60).ok] += 1
                    time.sleep(0.02)
        finally:
            server.terminate()
        assert server.communicate(timeout=60)[1] == ""
    assert [one.result().returncode for one in commands] == [0] * 8
    assert set(statuses) == {True}
    assert stocked.profile().count_by_stars() == {4: 12, 5: 6}
    assert stocked.pages.count() == 60 + 150
    assert set(Counter(site.paths).values()) == {1}
