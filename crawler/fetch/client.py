"""One HTTP request, within a deadline and a size cap. Everything that Likelier fetches goes through `get`."""

import re
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, lru_cache
from http.cookiejar import Cookie, CookieJar
from importlib.metadata import version
from typing import NamedTuple

import requests
from requests.cookies import extract_cookies_to_jar
from urllib3.exceptions import HTTPError
from urllib3.util.request import ACCEPT_ENCODING

from ..jobs import Problem
from ..urls import safety
from ..urls.parsed import parse
from ..urls.scope import resolved
from . import problems
from .adapter import Adapter, PrivateAddress, public_addresses

CONNECT_SECONDS, ANSWER_SECONDS = 10, 30

USER_AGENT = f"Likelier/{version('likelier')} (a self-hosted feed reader; obeys robots.txt when it crawls pages)"

_HEADERS = {"User-Agent": USER_AGENT, "Accept-Encoding": ACCEPT_ENCODING}
_MAX_DRAINED_BYTES = 2**14
_CONTENT_TYPE = re.compile(r'([\w.+-]+/[\w.+-]+)(?:"[^"]*"|[^,])*')


class Request(NamedTuple):
    url: str
    max_bytes: Callable[[str], int]
    """The largest body to read, given its media type. 0 refuses that type."""

    headers: Mapping[str, str | None]
    allow_private: bool = False
    cookies: tuple[Cookie, ...] = ()
    seconds: float = ANSWER_SECONDS
    truncate: bool = False
    """Keep the start of a body that is too large, instead of refusing it."""


@dataclass(slots=True)
class Reply:
    """A body, a redirect or a problem. `latency` is the seconds until the answer began, if one did."""

    problem: Problem | None = None
    latency: float | None = None
    status: int = 0
    headers: Mapping[str, str] = field(default_factory=dict)
    content_type: str = ""
    data: bytes = b""
    redirect: str | None = None
    cookies: tuple[Cookie, ...] = ()
    """For the next request in a chain of redirects."""

    @property
    def text(self) -> str:
        return self.data.decode("utf-8-sig", "replace")


def get(request: Request) -> Reply:
    """Send a request. A redirect is not followed, and a failure is returned as the reply's problem."""
    reply, started = Reply(cookies=request.cookies), time.monotonic()
    try:
        prepared = _prepare(request)
        with closing(_send(request, prepared)) as response:
            reply.latency = time.monotonic() - started
            reply.status, reply.headers = response.status_code, response.headers
            if reply.status in (200, 203):
                _read_body(request, response, reply)
            else:
                _read_status(prepared, response, reply)
    except PrivateAddress as error:
        reply.problem = problems.private(error.address, proxied=bool(_proxies(parse(request.url).origin)))
    except (OSError, HTTPError, ValueError) as error:
        reply.problem = problems.of_error(error, answered=reply.latency is not None)
    return reply


def disconnect() -> None:
    """Close this process's idle connections, and read the proxy and CA settings afresh next time."""
    for guarded in (True, False):
        _adapter(guarded).close()
    _adapter.cache_clear()
    _proxies.cache_clear()


@cache
def _adapter(guarded: bool) -> Adapter:
    return Adapter(guarded=guarded)


@lru_cache(1024)
def _proxies(origin: str) -> dict[str, str]:
    proxy = requests.utils.select_proxy(origin, requests.utils.get_environ_proxies(origin))
    return {"all": proxy} if proxy else {}


def _prepare(request: Request) -> requests.PreparedRequest:
    prepared = requests.PreparedRequest()
    prepared.method, prepared.url = "GET", safety.without_credentials(parse(request.url))
    prepared.prepare_headers(_HEADERS | {name: value for name, value in request.headers.items() if value})
    if request.cookies:
        prepared.prepare_cookies(_jar(request.cookies))
    return prepared


def _jar(cookies: tuple[Cookie, ...]) -> CookieJar:
    jar = CookieJar()
    for cookie in cookies:
        jar.set_cookie(cookie)
    return jar


def _send(request: Request, prepared: requests.PreparedRequest) -> requests.Response:
    url = parse(request.url)
    if (proxies := _proxies(url.origin)) and not request.allow_private:
        with suppress(socket.gaierror):  # behind a proxy, it is often the only one that can resolve names
            public_addresses(url.hostname, None)
    send = _adapter(not request.allow_private).send
    timeout = min(CONNECT_SECONDS, request.seconds), request.seconds
    try:
        return send(prepared, stream=True, timeout=timeout, proxies=proxies)
    except requests.ConnectionError as error:
        # A server may drop an idle connection just as it is used again.
        if not problems.caused_by(error, ConnectionResetError, BrokenPipeError):
            raise
    return send(prepared, stream=True, timeout=timeout, proxies=proxies)


def _read_body(request: Request, response: requests.Response, reply: Reply) -> None:
    reply.content_type = _content_type(response.headers.get("Content-Type", ""))
    media_type = reply.content_type.partition(";")[0].strip().lower()
    cap, coding = request.max_bytes(media_type), response.headers.get("Content-Encoding")
    if not cap:
        reply.problem = Problem("unusable", f"It is not a web page but {media_type[:60]}")
    elif coding in ("br", "zstd", "compress") and coding not in ACCEPT_ENCODING:
        reply.problem = problems.UNDECODABLE
    elif request.truncate:
        reply.data = _read_up_to(response, cap)[:cap]
    elif (response.raw.length_remaining or 0) > cap or len(data := _read_up_to(response, cap)) > cap:
        reply.problem = problems.too_large(cap)
    else:
        reply.data = data


def _content_type(header: str) -> str:
    """One value from a header that may have been sent twice. As in browsers, the last type wins and keeps a charset."""
    values = list(_CONTENT_TYPE.finditer(header))
    same = [value[0] for value in values if value[1].lower() == values[-1][1].lower()]
    return max(reversed(same), key=lambda value: "charset" in value.lower(), default="")


def _read_up_to(response: requests.Response, cap: int) -> bytes:
    """The decoded body, or a little more than `cap` bytes of it."""
    chunks, size = [], 0
    for chunk in response.raw.stream(2**18, decode_content=True):
        chunks.append(chunk)
        if (size := size + len(chunk)) > cap:
            break
    return b"".join(chunks)


def _read_status(prepared: requests.PreparedRequest, response: requests.Response, reply: Reply) -> None:
    if reply.status in (301, 302, 303, 307, 308):
        # Headers are read as Latin-1, and browsers read this one as UTF-8.
        location = response.headers.get("Location", "").encode("latin-1").decode("utf-8", "replace")
        reply.redirect = resolved(location, prepared.url or "")
        reply.problem = None if reply.redirect else Problem("unusable", "It redirects to no web address")
        extract_cookies_to_jar(jar := _jar(reply.cookies), prepared, response.raw)
        reply.cookies = tuple(jar)
    else:
        reply.problem = problems.of_status(reply.status, response.headers)
    # Reading a short body to its end lets the connection be used again.
    if reply.status == 304 or 0 < (response.raw.length_remaining or 0) < _MAX_DRAINED_BYTES:
        response.raw.drain_conn()
