"""A web server on loopback whose every answer a test can script, and builders for pages and feeds.

    with Site({"/": page("Home", links=["/a"]), "/a": article("stars", 1), "/old": redirect("/a")}) as site:
        library.sources.add([site.url("/")], delay=0, allow_private=True)

A route is text or bytes (sent as HTML), a `Reply`, or a function from the request handler to one of those; a function
that returns None has written its own answer. `site.routes` may be changed at any time. The route "*" takes the rest.
"""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from samples import sample_page


@dataclass
class Reply:
    body: str | bytes = b""
    status: int = 200
    type: str | None = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)


@dataclass
class Hit:
    path: str
    headers: object
    at: float


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        site.hits.append(Hit(self.path, self.headers, time.monotonic()))
        reply = site.routes.get(self.path, site.routes.get("*", Reply("Not found", 404)))
        reply = reply(self) if callable(reply) else reply
        if reply is None:
            self.close_connection = True
        else:
            self._send(reply if isinstance(reply, Reply) else Reply(reply))

    def _send(self, reply):
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        unchanged = "ETag" in reply.headers and reply.headers["ETag"] == self.headers["If-None-Match"]
        self.send_response(304 if unchanged else reply.status)
        for name, value in ({"Content-Type": reply.type, "Content-Length": len(body)} | reply.headers).items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if unchanged else body)

    def handle(self):
        with suppress(OSError):
            super().handle()

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class Site:
    def __init__(self, routes=None, *, host="127.0.0.1", tls=None):
        self.routes = dict(routes or {})
        self.hits = []
        self.closing = threading.Event()
        self._server = _Server((host, 0), _Handler)
        self._server.site = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.origin = f"{'https' if tls else 'http'}://{host}:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    @property
    def paths(self):
        """Every path that was asked for, in order."""
        return [hit.path for hit in self.hits]

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


def redirect(to, status=301):
    return Reply(status=status, headers={"Location": to})


def page(title, text="", *, links=(), head=""):
    paragraphs = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n\n") if paragraph)
    anchors = "".join(f'<li><a href="{escape(link)}">Link to {escape(link)}</a></li>' for link in links)
    return (
        f"<!doctype html><html><head><title>{escape(title)}</title>{head}</head><body>"
        f"<main><article><h1>{escape(title)}</h1>{paragraphs}</article></main><nav><ul>{anchors}</ul></nav></body></html>"
    )


def article(topic, number, **options):
    """The HTML of `samples.sample_page(topic, number)`."""
    sample = sample_page(topic, number, words=240)
    return page(sample["title"], sample["text"], **options)


def rss(*items, title="A feed", **options):
    """A feed whose items are dictionaries of RSS elements, such as `link`, `title`, `guid` and `description`."""
    body = "".join(
        "<item>" + "".join(f"<{name}>{escape(value)}</{name}>" for name, value in item.items()) + "</item>"
        for item in items
    )
    feed = f'<?xml version="1.0"?><rss version="2.0"><channel><title>{escape(title)}</title>{body}</channel></rss>'
    return Reply(feed, type="application/rss+xml", **options)
