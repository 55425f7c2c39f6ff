"""What the crawl benchmarks share: nginx on loopback, the site of real pages, and a command's cost. Needs Linux."""

import compileall
import json
import re
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import psutil

PEERS = Path(__file__).with_name("peers")
EVERYTHING = ["--allow-private", "--delay", 0, "--max-pages", 1_000_000, "--depth", 100]


class Run(NamedTuple):
    seconds: float
    cpu: float
    own_cpu: float
    memory: list
    """Every two seconds, the megabytes of the command, of its largest descendant, and of them all."""

    output: object


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(*command):
    with subprocess.Popen(list(map(str, command))) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(port):
    for _ in range(1200):
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.05)
    sys.exit(f"Nothing listens on port {port}")


@contextmanager
def real_site(folder, pages, saved=None):
    """Build a site in the folder unless it is there, serve it, and yield its port. It is made of the `saved` pages."""
    from public_data import DATA

    if not (folder / "nginx.conf").exists():
        options = [saved or DATA / "pages", "--out", folder, "--pages", pages]
        subprocess.run([sys.executable, PEERS / "make_site.py", *map(str, options)], check=True)
    for page in folder.glob("www/p/*"):  # so that the first crawler does not pay for reading the disk
        page.read_bytes()
    port = free_port()
    with tempfile.NamedTemporaryFile("w", suffix=".conf", dir=folder.resolve()) as settings:
        settings.write(re.sub(r"(?<=127\.0\.0\.1:)\d+", str(port), (folder / "nginx.conf").read_text()))
        settings.flush()
        with running("nginx", "-p", folder.resolve(), "-c", settings.name):
            wait_for(port)
            yield port


def command(db, *arguments):
    """Likelier's command line, with the source compiled as an installer would have."""
    for name in ("cli", "common", "content", "crawler", "recommender", "service", "store", "web"):
        compileall.compile_dir(import_module(f"likelier.{name}").__path__[0], quiet=1)
    return [sys.executable, "-m", "likelier.cli", *map(str, ["--db", db, *arguments])]


class Meter:
    """The CPU time and memory of a process and its descendants, sampled from outside."""

    def __init__(self, pid):
        self.process, self.cpu, self.memory = psutil.Process(pid), {}, []

    def sample(self, *, memory=True):
        """The total counts a page of memory once, however many of the processes share it. That takes 10 ms."""
        with suppress(psutil.Error):
            tree = self.process, *self.process.children(recursive=True)
            self.cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in tree}
            if memory:
                own, *others = used = [each.memory_full_info() for each in tree]
                largest, total = max((one.rss for one in others), default=0), sum(one.pss for one in used)
                self.memory.append((own.rss / 2**20, largest / 2**20, total / 2**20))


def likelier(db, *arguments):
    """Run the command with --json, and measure it from start to exit."""
    line = command(db, *arguments, "--json")
    started = time.perf_counter()
    with subprocess.Popen(line, stdout=subprocess.PIPE) as process:
        meter = Meter(process.pid)
        while process.returncode is None:
            meter.sample(memory=time.perf_counter() - started >= 2 * len(meter.memory))
            with suppress(subprocess.TimeoutExpired):
                output, _ = process.communicate(timeout=0.5)
    assert process.returncode == 0, line
    seconds = time.perf_counter() - started
    return Run(seconds, sum(meter.cpu.values()), meter.cpu.get(process.pid, 0), meter.memory, json.loads(output))


def stored_pages(db):
    with closing(sqlite3.connect(db)) as connection:
        return set(connection.execute("SELECT digest, kind FROM pages"))
