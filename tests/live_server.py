"""The real server, in a thread of the test's own process."""

import http.client
import socket
import threading
from contextlib import closing, contextmanager

from likelier.web import server
from likelier.web.app import create_app


@contextmanager
def serving(library, **options):
    """The port of a server for the library."""
    with server.listen("127.0.0.1", 0) as listener:
        running = server.http_server(create_app(library, **options), listener)
        thread = threading.Thread(target=running.run, daemon=True)
        thread.start()
        try:
            yield listener.getsockname()[1]
        finally:
            running.task_dispatcher.shutdown()
            running.trigger.pull_trigger(lambda: running.asyncore.close_all(running._map))
            thread.join(30)


def request(port, path, times=1):
    """A connection that has asked for a path, and reads nothing."""
    connection = socket.create_connection(("127.0.0.1", port), timeout=30)
    connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * times)
    return connection


def status(port, path, timeout=30):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=timeout)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status
