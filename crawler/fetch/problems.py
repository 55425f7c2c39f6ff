"""Why a request failed, in plain words."""

import socket
import ssl
import time
from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus

from requests.exceptions import InvalidSchema, ProxyError
from urllib3.exceptions import DecodeError, NewConnectionError

from ...common.dates import parse_date
from ..jobs import Problem
from ..schedule import MAX_HOLD
from ..urls import networks, safety

UNDECODABLE = Problem("unusable", "Its compressed body cannot be decoded")

_CONNECTION_FAILURES = (
    (ProxyError, "The proxy cannot be reached, or refused the request"),
    (InvalidSchema, "The proxy setting cannot be used"),
    (ssl.SSLCertVerificationError, "Its TLS certificate cannot be trusted"),
    (socket.gaierror, "Its host name cannot be found"),
    (ConnectionRefusedError, "The connection was refused"),
    (TimeoutError, "It took too long to answer"),
    (ssl.SSLError, "The secure connection failed"),
    (FileNotFoundError, "The CA bundle that the environment names cannot be found"),
    (NewConnectionError, "Its host cannot be reached"),
)


def too_large(cap: int) -> Problem:
    return Problem("unusable", f"It is larger than the limit of {round(cap / 2**20, 2):g} MB")


def private(address: str, *, proxied: bool) -> Problem:
    """For a name that resolved to this private address."""
    if networks.is_vpn_stand_in(address):
        where = f"as behind some VPNs; if that is the case, set {networks.SETTING}={networks.VPN_STAND_INS}"
    elif proxied:
        where = f"though a proxy is in use; if every name does, set {networks.SETTING} to that address's network"
    else:
        return Problem("private", safety.PRIVATE)
    return Problem("private", f"Its name resolves to a private address, {where}")


def of_status(status: int, headers: Mapping[str, str]) -> Problem:
    answer = f"server answered {status}"
    with suppress(ValueError):
        answer += f" {HTTPStatus(status).phrase}"
    if status in (404, 410):
        return Problem("gone", f"The {answer}")
    if status in (401, 402, 403, 451) or "cf-mitigated" in headers:
        return Problem("blocked", f"It is blocked: the {answer}")
    if status in (408, 429) or status >= 500:
        wait = retry_after(headers.get("Retry-After", ""), headers.get("Date", ""))
        return Problem("busy" if status == 429 else "failed", f"The {answer}", wait)
    return Problem("unusable", f"The {answer}")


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


def caused_by(error: BaseException | None, *kinds: type[BaseException]) -> bool:
    """Whether the error, or any that led to it, is of one of these kinds."""
    while error and not isinstance(error, kinds):
        error = error.__cause__ or error.__context__
    return error is not None


def of_error(error: Exception, *, answered: bool) -> Problem:
    for kind, reason in _CONNECTION_FAILURES:
        if caused_by(error, kind):
            return Problem("failed" if answered else "unreachable", reason)
    if isinstance(error, DecodeError):
        return UNDECODABLE
    if isinstance(error, ValueError):
        return Problem("unusable", "Its address or its answer is malformed")
    if answered:
        return Problem("failed", "The answer was cut short")
    return Problem("unreachable", "The connection failed before an answer came")
