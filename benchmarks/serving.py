"""A real `likelier serve` on loopback, a plain client for it, and timing."""

import http.client
import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from statistics import quantiles

LIKELIER = str(Path(sys.executable).with_name("likelier"))


class Client:
    def __init__(self, port):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.profile = "default"

    def send(self, method, path, body=None):
        headers = {"Content-Type": "application/json", "Cookie": f"likelier_profile={self.profile}"}
        self._connection.request(method, path, body and json.dumps(body), headers)
        answer = self._connection.getresponse()
        data = answer.read()
        if answer.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer.status} {data[:300]}")
        return data

    def get(self, path):
        return self.send("GET", path)


class Server:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r":(\d+)/", process.stdout.readline())[1])

    def megabytes(self, kind):
        """`kind` is VmHWM for the peak, or VmRSS for what it holds now."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(rf"{kind}:\s*(\d+)", status)[1]) * 1024 / 1e6


@contextmanager
def serving(db, *options, command=LIKELIER):
    with subprocess.Popen(
        [command, "--db", db, "serve", "--port", "0", *options], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def p95(times):
    return quantiles(times, n=20, method="inclusive")[-1]
