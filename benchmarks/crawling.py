"""What the crawl benchmarks share: nginx on loopback, the site of real pages, and a command's cost. Needs Linux."""

import compileall
import json
import socket
import sqlite3
import subprocess
import sys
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
    """Every quarter second, the megabytes of the command and of its largest child."""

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
def real_site(folder, pages):
    """Build the site of saved pages in the folder unless it is there, serve it, and yield its port."""
    from public_data import DATA

    if not (folder / "nginx.conf").exists():
        options = ["--out", folder, "--pages", pages, "--port", free_port()]
        subprocess.run([sys.executable, PEERS / "make_site.py", DATA / "pages", *map(str, options)], check=True)
    for page in folder.glob("www/p/*"):  # so that the first crawler does not pay for reading the disk
        page.read_bytes()
    port = int((folder / "nginx.conf").read_text().partition("127.0.0.1:")[2].partition(";")[0])
    with running("nginx", "-p", folder.resolve(), "-c", "nginx.conf"):
        wait_for(port)
        yield port


def likelier(db, *arguments):
    """Run the command with --json, and measure it from start to exit."""
    for name in (
        "cli",
        "common",
        "content",
        "crawler",
        "recommender",
        "service",
        "store",
    ):  # as an installer would have
        compileall.compile_dir(import_module(f"likelier.{name}").__path__[0], quiet=1)
    command = [sys.executable, "-m", "likelier.cli", "--db", db, *arguments, "--json"]
    started, memory, own_cpu, children = time.perf_counter(), [], 0, {}
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE)
    while True:
        with suppress(psutil.Error):
            own_cpu = sum(process.cpu_times()[:2])
            children |= {child.pid: sum(child.cpu_times()[:2]) for child in process.children()}
            sizes = [each.memory_info().rss / 2**20 for each in (process, *process.children())]
            memory.append((sizes[0], max(sizes[1:], default=0)))
        with suppress(subprocess.TimeoutExpired):
            output, _ = process.communicate(timeout=0.25)
            break
    assert process.returncode == 0, command
    return Run(time.perf_counter() - started, own_cpu + sum(children.values()), own_cpu, memory, json.loads(output))


def stored_pages(db):
    with closing(sqlite3.connect(db)) as connection:
        return set(connection.execute("SELECT digest, kind FROM pages"))
