"""`likelier serve`, as a real process on loopback."""

import http.client
import json
import re
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from samples import command, sample_pages

from likelier.service import BadInput, Forbidden
from likelier.web.app import MAX_UPLOAD
from likelier.web.server import serve

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and file modes")


@contextmanager
def serving(library, *options, stop):
    """A server's port. It must stop quietly on the signal, having logged nothing."""
    arguments = command(library.path, "serve", "--port", 0, *options)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())
            assert found, process.stderr.read()
            yield int(found[1])
            process.send_signal(stop)
            assert (*process.communicate(timeout=30), process.returncode) == ("", "", 0)
        finally:
            process.kill()


def ask(port, method, path, body=None, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, f"/api/v1{path}", body and json.dumps(body), headers)
        response = connection.getresponse()
        return response.status, json.load(response)


@posix
def test_fifty_clients_at_once_and_then_sigterm(stocked):
    liked = [page["url"] for page in sample_pages(1)[:3]]

    def visit(port, number):
        profile, as_json = f"/profiles/p{number}", {"Content_Type": "application/json"}
        answers = [ask(port, "POST", "/profiles", {"name": f"p{number}"}, **as_json)]
        answers += [ask(port, "PUT", f"{profile}/ratings", {"url": url, "rating": 5}, **as_json) for url in liked]
        answers += [ask(port, "GET", f"{profile}/recommendations")]
        return [status for status, _ in answers], answers[-1][1].get("ready")

    with serving(stocked, "--no-crawl", stop=signal.SIGTERM) as port, ThreadPoolExecutor(50) as clients:
        assert list(clients.map(visit, [port] * 50, range(50))) == [([201, 200, 200, 200, 200], True)] * 50


@posix
def test_refusals_on_a_real_socket_and_then_ctrl_c(library):
    with serving(library, stop=signal.SIGINT) as port:
        assert ask(port, "GET", "/health") == (200, {"status": "ok"})
        assert ask(port, "GET", "/health", X_Forwarded_For="192.0.2.1")[0] == 403
        assert ask(port, "GET", "/health", Host="other.example")[0] == 403
        status, answer = ask(port, "POST", "/imports", Content_Length=str(MAX_UPLOAD + 1))
        assert status == 413 and "250 MB" in answer["message"]
        modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in library.path.parent.iterdir()}
        assert not any(mode & 0o077 for mode in modes.values()), modes


@posix
def test_only_a_member_may_send_a_large_body(library):
    library.accounts.add("owner", "correct horse")
    token = f"Bearer {library.accounts.add_token('script')}"
    with serving(library, "--no-crawl", stop=signal.SIGTERM) as port:
        for stranger in ({}, {"Authorization": "Bearer guess"}):
            status, answer = ask(port, "POST", "/imports", Content_Length="5000000", **stranger)
            assert status == 413 and "4 MB until you log in" in answer["message"]
        page = {"url": "https://a.example/", "title": "Padded", "text": "Words.", "padding": " " * 5_000_000}
        _, report = ask(port, "POST", "/imports", page, Authorization=token, Content_Type="application/octet-stream")
        assert report["added"] == 1


def test_a_port_in_use(library):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(BadInput, match="already in use"):
        serve(library, port=taken.getsockname()[1], on_ready=pytest.fail)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.other.example"])
def test_no_other_address_is_bound_without_an_account(library, host, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("went on to listen"))
    with pytest.raises(Forbidden, match="until it has an account"):
        serve(library, host=host, on_ready=pytest.fail)
