"""Fetching one address outside a crawl, through its redirects and behind the address guard."""

import time
from collections.abc import Callable
from typing import NamedTuple

from ...common.errors import BadInput
from .. import options
from ..jobs import Problem
from ..urls import safety
from ..urls.parsed import Address, parse
from . import client
from .client import ANSWER_SECONDS, Reply, Request
from .robots import Rules

MAX_REDIRECTS, MAX_ROBOTS_REDIRECTS = 10, 5
MAX_ROBOTS_BYTES = 512 * 2**10
MAX_WAIT = 60
"""The longest `Crawl-delay` that a `PoliteDownloader` waits for."""


class Download(NamedTuple):
    """`url` is the address after any redirects."""

    url: str
    data: bytes
    content_type: str
    robots_tag: str


class FetchError(BadInput):
    """An address that gave no body."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.reason)
        self.problem = problem


def download(
    url: str,
    *,
    max_bytes: int,
    accept: str = "*/*",
    private_host: str | None = None,
    seconds: float = ANSWER_SECONDS,
    user_agent: str | None = None,
    send: Callable[[Request], Reply] = client.get,
) -> Download:
    """Fetch an address without asking robots.txt. Only `private_host`, with its port, may be a private address.

    `seconds` covers all of the redirects. Raises `FetchError`.
    """
    headers = {"Accept": accept, "User-Agent": user_agent}
    request = Request(url, lambda _: max_bytes, headers, seconds=seconds)
    url, reply = _follow(request, private_host, MAX_REDIRECTS, send)
    if reply.problem:
        raise FetchError(reply.problem)
    return Download(url, reply.data, reply.content_type, reply.headers.get("X-Robots-Tag", ""))


def _follow(
    request: Request, private_host: str | None, limit: int, send: Callable[[Request], Reply] = client.get
) -> tuple[str, Reply]:
    """The last address in a chain of redirects, and its reply. Credentials stay with the first origin."""
    first, reply = parse(request.url), Reply()
    for _ in range(limit + 1):
        url = parse(request.url)
        if url.host != private_host and safety.is_private_name(url.hostname):
            return url.href, Reply(Problem("private", safety.PRIVATE), reply.latency)
        headers = request.headers if url.origin == first.origin else {**request.headers, "Authorization": None}
        answered = reply.latency
        reply = send(request._replace(headers=headers, allow_private=url.host == private_host))
        if not reply.redirect:
            reply.latency = reply.latency if answered is None else answered
            return url.href, reply
        if safety.is_action(parse(reply.redirect)):
            return url.href, Reply(Problem("blocked", "It redirects to a log-in or one-time link"), reply.latency)
        seconds = max(request.seconds - (reply.latency or 0), 0.001)
        request = request._replace(url=reply.redirect, cookies=reply.cookies, seconds=seconds)
    return request.url, Reply(Problem("unusable", f"It redirects more than {limit} times"), reply.latency)


def fetch_robots(url: Address, *, allow_private: bool, headers: dict[str, str | None]) -> Reply:
    """The robots.txt of an address's origin.

    By RFC 9309, a file that is not to be had allows everything, so its reply is empty. A server in trouble allows
    nothing, so its reply has the problem.
    """
    request = Request(f"{url.origin}/robots.txt", lambda _: MAX_ROBOTS_BYTES, headers, truncate=True)
    last, reply = _follow(request, url.host if allow_private else None, MAX_ROBOTS_REDIRECTS)
    if reply.problem and not (reply.problem.may_pass or (reply.problem.cause == "private" and last == request.url)):
        reply.problem = None
    if len(reply.data) == MAX_ROBOTS_BYTES:
        reply.data = reply.data[: reply.data.rfind(b"\n") + 1]
    return reply


class PoliteDownloader:
    """Downloads that obey robots.txt, and leave `delay` seconds or the `Crawl-delay` between requests to a host."""

    def __init__(self, delay: float | None = None, private_host: str | None = None) -> None:
        self._delay = options.DEFAULT_DELAY if delay is None else delay
        self._private_host = private_host
        self._rules: dict[str, Rules] = {}
        self._answered_at: dict[str, float] = {}

    def download(self, url: str, *, max_bytes: int) -> Download:
        return download(url, max_bytes=max_bytes, private_host=self._private_host, send=self._send)

    def _send(self, request: Request) -> Reply:
        url = parse(request.url)
        if url.origin not in self._rules:
            robots = fetch_robots(url, allow_private=request.allow_private, headers={})
            if robots.problem:
                return robots
            self._rules[url.origin], self._answered_at[url.host] = Rules(robots.text), time.monotonic()
        rules = self._rules[url.origin]
        if not rules.allow(url.href):
            return Reply(Problem("unusable", "The site's robots.txt does not allow it"))
        if rules.delay > max(MAX_WAIT, self._delay):
            return Reply(Problem("busy", f"The site's robots.txt asks for {rules.delay:,.0f} s between requests"))
        time.sleep(max(self._answered_at[url.host] + max(self._delay, rules.delay) - time.monotonic(), 0))
        reply = client.get(request)
        self._answered_at[url.host] = time.monotonic()
        return reply
