"""One HTTP request, within a deadline and a size cap, with every failure put in plain words."""

import http
import socket
import ssl
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, lru_cache
from importlib.metadata import version

import requests
from urllib3.exceptions import DecodeError, HTTPError, NewConnectionError
from urllib3.util.request import ACCEPT_ENCODING

from ...common.dates import parse_date
from ..jobs import Body, FetchOutcome, Job, Problem
from ..schedule import MAX_HOLD
from ..urls import safety
from ..urls.parsed import parse
from ..urls.scope import resolved
from .adapter import Adapter, PrivateAddress, public_addresses

CONNECT_SECONDS, ANSWER_SECONDS = 10, 30
MAX_PAGE_BYTES, MAX_CATALOGUE_BYTES, MAX_ROBOTS_BYTES = 10 * 2**20, 50 * 2**20, 512 * 2**10
MAX_ROBOTS_REDIRECTS = 5
MAX_VALIDATOR_LENGTH = 500

USER_AGENT = f"Likelier/{version('likelier')} (a self-hosted page recommender; obeys robots.txt)"
_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html, application/xhtml+xml, application/atom+xml, application/rss+xml, */*;q=0.8",
    "Accept-Encoding": ACCEPT_ENCODING,
}
_PAGE_TYPES = ("", "text/html", "application/xhtml+xml", "text/plain", "text/markdown")
_NEVER_TEXT = ("image/", "audio/", "video/", "font/", "application/pdf", "application/zip")
_UNDECODABLE = Problem("unusable", "Its compressed body cannot be decoded")


@cache
def _adapter(guarded: bool) -> Adapter:
    return Adapter(guarded=guarded)


@lru_cache(1024)
def _proxies(origin: str) -> dict[str, str]:
    proxy = requests.utils.select_proxy(origin, requests.utils.get_environ_proxies(origin))
    return {"all": proxy} if proxy else {}


def disconnect() -> None:
    """Close this process's idle connections, and read the proxy and CA settings afresh next time."""
    for guarded in (True, False):
        _adapter(guarded).close()
    _adapter.cache_clear()
    _proxies.cache_clear()


def fetch(job: Job) -> tuple[FetchOutcome, Body | None]:
    """The body is given only when it is whole, and differs from the last one."""
    if job.problem:
        return FetchOutcome(job.problem), None
    return (_fetch_robots(job), None) if job.for_robots else _fetch(job)


def _fetch_robots(job: Job) -> FetchOutcome:
    """By RFC 9309, a file that is not to be had allows everything, and a server in trouble allows nothing."""
    first = url = parse(parse(job.url).origin + "/robots.txt")
    for _ in range(MAX_ROBOTS_REDIRECTS + 1):
        private, authorization = job.allow_private and url.host == first.host, job.authorization
        authorization = authorization if url.origin == first.origin else None
        outcome, body = _fetch(replace(job, url=url.href, allow_private=private, authorization=authorization))
        if outcome.problem and (outcome.problem.may_pass or (outcome.problem.cause == "private" and url is first)):
            return outcome
        if not outcome.redirect or safety.is_sensitive(url := parse(outcome.redirect)):
            return FetchOutcome(
                latency=outcome.latency, robots=body.data.decode("utf-8-sig", "replace") if body else ""
            )
    return FetchOutcome(latency=0)


def _fetch(job: Job) -> tuple[FetchOutcome, Body | None]:
    outcome, started = FetchOutcome(), time.monotonic()
    try:
        with closing(_send(job)) as response:
            outcome.latency = time.monotonic() - started
            return outcome, _read(job, response, outcome)
    except PrivateAddress:
        outcome.problem = Problem("private", safety.PRIVATE)
    except (OSError, HTTPError, ValueError) as error:
        outcome.problem = _explained(error, answered=outcome.latency is not None)
    return outcome, None


def _send(job: Job) -> requests.Response:
    url, visit = parse(job.url), job.visit
    headers = _HEADERS | {"Authorization": job.authorization}
    # After a permanent redirect the body is needed, to prove the new address.
    if not job.for_robots and not (job.hops and job.permanent):
        headers |= {"If-None-Match": visit.etag, "If-Modified-Since": visit.modified}
    request = requests.PreparedRequest()
    request.method, request.url = "GET", safety.without_credentials(url)
    request.prepare_headers({name: value for name, value in headers.items() if value})
    if (proxies := _proxies(url.origin)) and not job.allow_private:
        with suppress(socket.gaierror):  # behind a proxy, it is often the only one that can resolve names
            public_addresses(url.hostname, None)
    send = _adapter(not job.allow_private).send
    try:
        return send(request, stream=True, timeout=(CONNECT_SECONDS, ANSWER_SECONDS), proxies=proxies)
    except requests.ConnectionError as error:
        # A server may drop an idle connection just as it is used again.
        if not any(isinstance(cause, ConnectionResetError | BrokenPipeError) for cause in _causes(error)):
            raise
    return send(request, stream=True, timeout=(CONNECT_SECONDS, ANSWER_SECONDS), proxies=proxies)


def _read(job: Job, response: requests.Response, outcome: FetchOutcome) -> Body | None:
    status, headers = response.status_code, response.headers
    if status not in (200, 203):
        _read_status(job, response, outcome)
        if status == 304 or (response.raw.length_remaining or 0) in range(1, 2**14):
            response.raw.drain_conn()
        return None
    content_type = headers.get("Content-Type", "")
    media = content_type.partition(";")[0].strip().lower()
    is_page = job.visit.role in ("entry", "page", "bookmark")
    cap = MAX_PAGE_BYTES if is_page or media == "text/html" else MAX_CATALOGUE_BYTES
    if job.for_robots:
        data = _capped(response, MAX_ROBOTS_BYTES)
        return Body(data if len(data) <= MAX_ROBOTS_BYTES else data[: data.rfind(b"\n") + 1], "", "")
    if media.startswith(_NEVER_TEXT) or (is_page and media not in _PAGE_TYPES):
        outcome.problem = Problem("unusable", f"It is not a web page but {media[:60]}")
    elif (coding := headers.get("Content-Encoding")) in ("br", "zstd", "compress") and coding not in ACCEPT_ENCODING:
        outcome.problem = _UNDECODABLE
    elif (response.raw.length_remaining or 0) > cap or len(data := _capped(response, cap)) > cap:
        outcome.problem = too_large(cap)
    else:
        outcome.etag, outcome.modified = _validator(headers.get("ETag")), _validator(headers.get("Last-Modified"))
        body = Body(data, content_type, headers.get("X-Robots-Tag", ""))
        circumstances = zlib.crc32(f"{job.url} {job.permanent} {body.robots_tag}".encode())
        outcome.digest = len(data) << 32 | zlib.crc32(data, circumstances)
        return None if outcome.digest == job.visit.digest else body
    return None


def too_large(cap: int) -> Problem:
    return Problem("unusable", f"It is larger than the limit of {cap // 2**20} MB")


def _capped(response: requests.Response, cap: int) -> bytes:
    """The decoded body, or a little more than `cap` bytes of it."""
    chunks, size = [], 0
    for chunk in response.raw.stream(2**18, decode_content=True):
        chunks.append(chunk)
        if (size := size + len(chunk)) > cap:
            break
    return b"".join(chunks)


def _validator(value: str | None) -> str | None:
    return value.strip() if value and len(value) <= MAX_VALIDATOR_LENGTH and value.isprintable() else None


def _read_status(job: Job, response: requests.Response, outcome: FetchOutcome) -> None:
    status, reason = response.status_code, f"The server answered {response.status_code}"
    with suppress(ValueError):
        reason += f" {http.HTTPStatus(status).phrase}"
    if status in (301, 302, 303, 307, 308):
        outcome.redirect, outcome.permanent = (
            _target(job.url, response.headers.get("Location", "")),
            status in (301, 308),
        )
        outcome.problem = None if outcome.redirect else Problem("unusable", "It redirects to no web address")
    elif status == 304 and job.visit.digest is not None:
        outcome.etag, outcome.modified, outcome.digest = job.visit.etag, job.visit.modified, job.visit.digest
    elif status in (404, 410):
        outcome.problem = Problem("gone", reason)
    elif status in (401, 402, 403, 451) or "cf-mitigated" in response.headers:
        outcome.problem = Problem("blocked", f"It is blocked: t{reason[1:]}")
    elif status in (408, 429) or status >= 500:
        wait = retry_after(response.headers.get("Retry-After", ""), response.headers.get("Date", ""))
        outcome.problem = Problem("busy" if status == 429 else "failed", reason, wait)
    else:
        outcome.problem = Problem("unusable", reason)


def _target(base: str, location: str) -> str | None:
    """Headers are read as Latin-1, and browsers read this one as UTF-8."""
    return resolved(location.encode("latin-1").decode("utf-8", "replace"), base)


def retry_after(value: str, date: str) -> int | None:
    """Seconds to wait. A date is measured against the server's own clock, where it gives that."""
    value = value.strip()
    if value.isascii() and value.isdigit():
        seconds = int(value[:20])
    elif value and (moment := parse_date(value)):
        seconds = moment - (parse_date(date) or int(time.time()))
    else:
        return None
    return min(max(seconds, 1), MAX_HOLD)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _explained(error: Exception, *, answered: bool) -> Problem:
    causes = list(_causes(error))
    for kinds, reason in (
        (requests.exceptions.ProxyError, "The proxy cannot be reached, or refused the request"),
        (requests.exceptions.InvalidSchema, "The proxy setting cannot be used"),
        (ssl.SSLCertVerificationError, "Its TLS certificate cannot be trusted"),
        (socket.gaierror, "Its host name cannot be found"),
        (ConnectionRefusedError, "The connection was refused"),
        (TimeoutError, "It took too long to answer"),
        (ssl.SSLError, "The secure connection failed"),
        (FileNotFoundError, "The CA bundle that the environment names cannot be found"),
        (NewConnectionError, "Its host cannot be reached"),
    ):
        if any(isinstance(cause, kinds) for cause in causes):
            return Problem("failed" if answered else "unreachable", reason)
    if isinstance(error, DecodeError):
        return _UNDECODABLE
    if isinstance(error, ValueError):
        return Problem("unusable", "Its address or its answer is malformed")
    if answered:
        return Problem("failed", "The answer was cut short")
    return Problem("unreachable", "The connection failed before an answer came")
