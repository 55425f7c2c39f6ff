"""Slow clients and slow routes must not delay other requests."""

import http.client
import socket
import tempfile
import threading
import time
from contextlib import ExitStack

import pytest
from live_server import request, serving, status

from likelier.service.exports import Exports
from likelier.web import server

LARGE = 24 * 2**20
CLIENTS = sum(server.THREADS.values()) + 1


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    """The folder in which downloads are written. A backup is a large, sparse file."""

    def backup(_, path):
        with path.open("wb") as out:
            out.truncate(LARGE)

    monkeypatch.setattr(Exports, "backup", backup)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "downloads"))
    (tmp_path / "downloads").mkdir()
    return tmp_path / "downloads"


def test_paused_downloads_hold_no_thread_and_can_go_on(library, downloads):
    with serving(library) as port:
        with ExitStack() as stack:
            paused = [stack.enter_context(request(port, "/export/backup", times=2)) for _ in range(CLIENTS)]
            assert all(connection.recv(12, socket.MSG_PEEK) for connection in paused)
            assert status(port, "/api/v1/health") == 200
            response = http.client.HTTPResponse(paused[0])
            response.begin()
            assert len(response.read()) == LARGE
        wait_until(lambda: not any(downloads.iterdir()))


def test_downloads_being_written_leave_other_routes_free(library, monkeypatch):
    release = threading.Event()
    monkeypatch.setattr(Exports, "everything", lambda *_: release.wait(60))
    with serving(library) as port, ExitStack() as stack:
        stack.callback(release.set)
        for _ in range(CLIENTS):
            stack.enter_context(request(port, "/export/everything"))
        assert status(port, "/api/v1/health") == 200


def test_a_stalled_download_is_dropped_in_the_end(library, downloads, monkeypatch):
    with serving(library) as port, request(port, "/export/backup") as stalled:
        assert stalled.recv(12, socket.MSG_PEEK) and any(downloads.iterdir())

        def later_and_dropped():
            later = time.time() + server.IDLE_SECONDS + 1
            monkeypatch.setattr(time, "time", lambda: later)
            return status(port, "/export/none") and not any(downloads.iterdir())

        wait_until(later_and_dropped)
