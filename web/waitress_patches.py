"""Where waitress's handling of a connection is changed."""

import copy
import json
from typing import Any, cast

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask

from . import sessions
from .app import MAX_BODY
from .errors import too_large

_SERVER = {"SERVER_NAME": "localhost", "SERVER_PORT": "80", "wsgi.url_scheme": "http"}


class _Refusal(ErrorTask):
    """A request that waitress turns away before the app sees it gets JSON with a `message` too."""

    def execute(self) -> None:
        request = cast(Any, self.request)
        error, limit = request.error, request.adj.max_request_body_size - 1
        for_strangers = " until you log in" * (limit == MAX_BODY)
        body = json.dumps({"message": too_large(limit) + for_strangers if error.code == 413 else error.body}).encode()
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json")]
        self.content_length = len(body)
        self.set_close_on_finish()
        self.write(body)


def channel_for(app: Flask) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        def parse_header(self, header_plus: bytes) -> None:
            """waitress puts a whole body on disk before the app sees it, so a stranger's is held to a small size."""
            super().parse_header(header_plus)
            if (self.chunked or self.content_length > MAX_BODY) and not self._is_from_a_member():
                self.adj = copy.copy(self.adj)
                self.adj.max_request_body_size = MAX_BODY + 1

        def _is_from_a_member(self) -> bool:
            headers = {f"HTTP_{name}": value for name, value in self.headers.items()}
            path = cast(Any, self).path
            with app.request_context({"REQUEST_METHOD": "GET", "PATH_INFO": path, **_SERVER, **headers}):
                return not sessions.owners_library().accounts.is_set_up() or sessions.identify() is not None

    class Channel(HTTPChannel):
        parser_class = Parser
        error_task_class = _Refusal

        def writable(self) -> bool:
            # A request's own thread sends its answer. Left alone, waitress's loop spins and takes the GIL from it.
            if self.requests and not self.will_close:
                return self.total_outbufs_len > self.adj.outbuf_high_watermark
            return super().writable()

    return Channel
