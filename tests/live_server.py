"""The real server, in a thread of the test's own process."""

import threading
from contextlib import contextmanager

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
