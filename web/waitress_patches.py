"""Changes to waitress: a thread pool for each kind of route, no thread waiting for a client, and JSON errors."""

import copy
import json
from collections.abc import Mapping
from typing import Any, cast

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask, ThreadedTaskDispatcher, WSGITask
from werkzeug.exceptions import HTTPException

from . import sessions
from .app import MAX_BODY
from .errors import too_large
from .route_flags import Pool, pool_of

_SERVER = {"SERVER_NAME": "localhost", "SERVER_PORT": "80", "wsgi.url_scheme": "http"}
_MAX_PIPELINED_BACKLOG = 2**20


class PooledDispatcher(ThreadedTaskDispatcher):
    """Queues each request for the pool that its route names. A queued request holds no thread."""

    def __init__(self, app: Flask, threads: Mapping[Pool, int]) -> None:
        super().__init__()
        self._views, self._routes = app.view_functions, app.url_map.bind("")
        self._pools = {pool: ThreadedTaskDispatcher() for pool in threads}
        for pool, count in threads.items():
            self._pools[pool].set_thread_count(count)

    def add_task(self, task: Any) -> None:
        self._pools[self._pool_for(task.requests[0])].add_task(task)

    def _pool_for(self, request: Any) -> Pool:
        if request.error:
            return Pool.DEFAULT
        try:
            endpoint, _ = self._routes.match(request.path, request.command)
        except HTTPException:
            return Pool.DEFAULT
        return pool_of(self._views[endpoint])

    def shutdown(self, cancel_pending: bool = True, timeout: int = 5) -> bool:
        for pool in self._pools.values():
            pool.shutdown(cancel_pending, timeout)
        return cancel_pending


class _Task(WSGITask):
    def finish(self) -> None:
        """Drop the pipelined requests of a client that is not reading, or their responses would fill the disk."""
        super().finish()
        if len(self.channel.requests) > 1 and self.channel.total_outbufs_len > _MAX_PIPELINED_BACKLOG:
            self.close_on_finish = True


class _JsonErrorTask(ErrorTask):
    """The response to a request that waitress refuses before the app sees it."""

    def execute(self) -> None:
        request = cast(Any, self.request)
        error, limit = request.error, request.adj.max_request_body_size - 1
        advice = " until you log in" if limit == MAX_BODY else ""
        body = json.dumps({"message": too_large(limit) + advice if error.code == 413 else error.body}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json")]
        self.content_length = len(body)
        self.set_close_on_finish()
        self.write(body)


def channel_for(app: Flask) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            """waitress spools a whole body before the app sees it, so an anonymous request gets a small limit."""
            super().parse_header(header_plus)
            if (self.chunked or self.content_length > MAX_BODY) and not self._is_authenticated():
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = MAX_BODY + 1

        def _is_authenticated(self) -> bool:
            headers = {f"HTTP_{name}": value for name, value in self.headers.items()}
            path = cast(Any, self).path
            with app.request_context({"REQUEST_METHOD": "GET", "PATH_INFO": path, **_SERVER, **headers}):
                return not sessions.owners_library().accounts.is_set_up() or sessions.identify() is not None

    class Channel(HTTPChannel):
        parser_class = Parser
        task_class = _Task
        error_task_class = _JsonErrorTask

        def writable(self) -> bool:
            # A request's own thread sends its answer. Left alone, waitress's loop spins and takes the GIL from it.
            if self.requests:
                return self.will_close
            # waitress closes a timed-out connection when it can next be written to, which a stalled one never can.
            if self.will_close:
                self.handle_close()
                return False
            return super().writable()

    return Channel
