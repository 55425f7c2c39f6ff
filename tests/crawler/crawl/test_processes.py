"""Real processes: workers that die, crawls that are killed or run side by side, the background crawl and a cluster."""

import logging
import math
import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from itertools import pairwise

import psutil
import pytest
from loopback import article, rss
from samples import command

from likelier.common.errors import BadInput
from likelier.common.processes import WorkerDied, Workers
from likelier.content.text import extract_features
from likelier.crawler.engine import coordinator, runners
from likelier.crawler.record import source_refresh

PAGES = 60


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def working_children():
    """Without the small helpers that clean up after `multiprocessing`, which last as long as their parent."""
    with suppress(psutil.Error):
        return {one for one in psutil.Process().children(True) if "resource_tracker" not in " ".join(one.cmdline())}
    return working_children()


class Gate:
    """Holds back the answer for one page until it is opened."""

    def __init__(self, site, path):
        self.reached, self.opened, self._page = threading.Event(), threading.Event(), site.routes[path]
        site.routes[path] = self

    def __call__(self, _):
        self.reached.set()
        self.opened.wait(60)
        return self._page


@pytest.fixture
def tree(site, library):
    for n in range(PAGES):
        site.routes[f"/{n}"] = article("stars", n, links=[f"/{m}" for m in (2 * n + 1, 2 * n + 2, 0) if m < PAGES])
    library.sources.add(site.url("/0"), delay=0, allow_private=True)
    return {site.url(f"/{n}") for n in range(PAGES)}


def stored(library):
    return {page.url for page in library.pages.table()}


def test_the_pool_outlives_a_dead_or_stuck_worker(caplog):
    with Workers(1) as pool:
        assert isinstance(pool.submit(os._exit, 1).exception(), WorkerDied)
        assert isinstance(pool.submit(math.sqrt, -1).exception(), ValueError)
        pool.submit(logging.getLogger("likelier.worker").warning, "Said %s", "there").result()
        eventually(lambda: "Said there" in caplog.text)
        assert list(pool.map(abs, [-1, -2])) == [1, 2]
    with Workers(1, patience=0.05) as pool:
        assert isinstance(pool.submit(time.sleep, 60).exception(), WorkerDied)


@pytest.mark.skipif(sys.platform != "linux", reason="Only there are workers forked")
@pytest.mark.parametrize("many_pages", [False, True])
def test_forked_workers_load_only_what_is_needed_and_give_the_same_features(tmp_path, many_pages):
    page = "Negotiating", "The parties are negotiating in the hall. " * 9
    (script := tmp_path / "script.py").write_text(f"""
import sys
from likelier.common.processes import PRELOAD, preload_for_workers
from likelier.crawler.engine.runners import Local

def look():
    from likelier.content.text import extract_features
    return sorted({{"nltk", "py3langid", "scipy", "sklearn"}} & sys.modules.keys()), extract_features(*{page!r})

if __name__ == "__main__":
    preload_for_workers(PRELOAD)
    runner = Local()
    if {many_pages}:
        runner.expect_pages()
    print(ascii(runner._workers.submit(look).result()))
    runner.close()
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert done.stdout.strip() == ascii((["nltk", "py3langid"] if many_pages else ["nltk"], extract_features(*page)))


def test_a_script_without_a_main_guard_can_use_workers(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from likelier.common.processes import Workers\n"
        "with Workers(1) as pool:\n    print(pool.submit(abs, -1).result())"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("1\n", "")


def test_only_the_page_that_crashes_its_worker_is_given_up(site, library, tree, monkeypatch):
    def analyse(batch, real=runners.analyse):
        if any(job.url.endswith("/40") for job, *_ in batch):
            raise WorkerDied
        return real(batch)

    monkeypatch.setattr(runners, "analyse", analyse)
    monkeypatch.setattr(runners.visit, "__defaults__", (analyse,))
    library.sources.crawl()
    assert stored(library) == tree - {site.url("/40")}
    assert library.sources.problems(1) == [(site.url("/40"), "The worker that read it crashed")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT", "SIGTERM"])
def test_a_stopped_crawl_leaves_no_worker_and_is_resumed_at_once(site, library, tree, stop):
    # Each signal is sent while an answer is awaited, and the first of them with pages half stored.
    gate = Gate(site, "/20" if stop == "SIGKILL" else "/0")
    with subprocess.Popen(command(library.path, "crawl"), stderr=subprocess.PIPE, text=True) as crawl:
        assert gate.reached.wait(60) and library.sources.progress().running
        eventually(psutil.Process(crawl.pid).children)
        workers = psutil.Process(crawl.pid).children(recursive=True)
        crawl.send_signal(getattr(signal, stop))
        assert crawl.communicate(timeout=60)[1].strip() in ("", "likelier: Stopped; finished work is kept")
    eventually(lambda: all(map(has_ended, workers)))
    gate.opened.set()
    library.sources.crawl()
    assert stored(library) == tree


def test_a_page_that_was_half_recorded_counts_once_against_the_limit(site, library, tree, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    library.sources.add(site.url("/0"), max_pages=5)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(coordinator, "TRANSACTION_SECONDS", 0)
        patch.setattr(source_refresh, "conclude", interrupt)
        library.sources.crawl()
    library.sources.crawl()
    assert len(stored(library)) == 5


def test_a_second_crawl_waits_for_the_first_and_fetches_nothing_twice(site, library, tree):
    gate = Gate(site, "/20")
    first = threading.Thread(target=library.sources.crawl)
    first.start()
    assert gate.reached.wait(60)
    library.sources.crawl(everything=True, on_progress=lambda _: gate.opened.set())
    assert stored(library) == tree
    first.join()
    assert max(Counter(site.paths).values()) == 1


def test_the_background_crawl_notices_a_source_and_keeps_no_process_when_idle(site, library):
    site.routes = {"/feed": rss({"link": "/a"}), "/a": article("stars", 1)}
    before = working_children()
    background = library.sources.start_background()
    try:
        library.sources.add(site.url("/feed"), delay=0, allow_private=True)
        eventually(lambda: stored(library) and working_children() <= before)
    finally:
        background.stop()
    assert not background.running and library.sources.progress().to_json() == {
        "running": False,
        "done": 0,
        "waiting": 0,
    }


@contextmanager
def dask_cluster(workers):
    distributed = pytest.importorskip("distributed")
    quiet = {"dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", **quiet) as cluster:
        start = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--host", "127.0.0.1"]
        start += ["--no-nanny", "--nthreads", "1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes = [subprocess.Popen(start, stderr=subprocess.DEVNULL) for _ in range(workers)]
        try:
            eventually(lambda: len(cluster.scheduler.workers) == workers)
            yield cluster.scheduler_address, processes
        finally:
            for process in processes:
                process.kill()
                process.wait()


def test_a_wrong_cluster_address_is_one_line(library, tree):
    pytest.importorskip("distributed")
    with pytest.raises(BadInput, match="No Dask scheduler"):
        library.sources.crawl(cluster="nonsense://x")


def test_a_cluster_gives_the_same_pages_though_a_worker_is_killed(site, serve, library, tree):
    polite = serve({"/": article("code", 0, links=["/a"]), "/a": article("code", 1)})
    library.sources.add(polite.url(), delay=0.1, allow_private=True)
    last = site.routes["/20"]
    with dask_cluster(2) as (address, workers):

        def kill_the_asker(request):
            site.routes["/20"] = last
            for worker in workers:
                if request.client_address in [each.laddr for each in psutil.Process(worker.pid).net_connections()]:
                    worker.kill()

        site.routes["/20"] = kill_the_asker
        library.sources.crawl(cluster=address)
        assert sum(worker.poll() is not None for worker in workers) == 1
    assert stored(library) == tree | {polite.url(), polite.url("/a")}
    # Dask itself repeats at once a request whose answer was still with the killed worker.
    assert all(later.at - first.at >= 0.095 for first, later in pairwise(polite.hits) if later.path != first.path)
