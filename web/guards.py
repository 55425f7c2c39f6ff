"""Checks on where a request comes from, made before any route sees it."""

import functools
import ipaddress
import re
from collections.abc import Mapping
from typing import Any

from flask import current_app, request

from ..common.errors import Forbidden

_PROXY_HEADER = re.compile(
    r"HTTP_(FORWARDED|VIA|CDN_LOOP|X_SCHEME|(X_(FORWARDED|ORIGINAL|ENVOY)|CF|TAILSCALE)(_\w+)?|\w*(REAL|CLIENT)_IP)"
)
_HOST = re.compile(r"(?:\[(.+)\]|([^:]+))(?::\d+)?")
_SAFE_METHODS = ("GET", "HEAD", "OPTIONS")


@functools.lru_cache(maxsize=256)
def is_loopback(host: str) -> bool:
    """Whether a host is `localhost` or a loopback address. Names are not resolved, which would allow DNS rebinding."""
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host.lower().removesuffix(".") == "localhost"


def came_through_proxy(environ: Mapping[str, Any]) -> bool:
    # A bare `proxy_pass` in nginx adds no header, but asks an HTTP/1.0 connection to close, which no client needs to.
    bare = environ.get("SERVER_PROTOCOL") == "HTTP/1.0" and environ.get("HTTP_CONNECTION", "").lower() == "close"
    return bare or any(map(_PROXY_HEADER.fullmatch, environ))


def require_this_machine() -> None:
    """Refuse any request that is not made directly from this machine. It applies while there is no account."""
    host = _HOST.fullmatch(request.environ.get("HTTP_HOST", ""))
    if came_through_proxy(request.environ):
        refused = "requests that came through a proxy"
    elif not is_loopback(request.remote_addr or ""):
        refused = "requests from other machines"
    elif not host or not is_loopback(host[1] or host[2]):
        refused = "any host name but localhost"
    else:
        return
    raise Forbidden(f"Likelier refuses {refused} until it has an account", code="no_account")


def require_own_origin(*, public: bool) -> None:
    """CSRF protection, by Fetch Metadata and `Origin`. Another origin may only link here and read public routes."""
    if request.method in _SAFE_METHODS:
        environ = request.environ
        if public or "HTTP_SEC_FETCH_SITE" not in environ or environ.get("HTTP_SEC_FETCH_DEST") == "document":
            return
    if _is_cross_origin(request.environ):
        raise Forbidden("This request came from another site's page, so it was refused and nothing was changed")


def _is_cross_origin(environ: Mapping[str, Any]) -> bool:
    """Another port on the same host is another origin. A script sends none of these headers, and is let through."""
    if site := environ.get("HTTP_SEC_FETCH_SITE"):
        return site not in ("same-origin", "none")
    # Browsers leave Sec-Fetch-Site out over plain HTTP, except to localhost.
    sender = environ.get("HTTP_ORIGIN", environ.get("HTTP_REFERER"))
    host = environ.get("HTTP_HOST", "").lower().removesuffix(":80")
    return sender is not None and sender.lower().split("/")[2:3] != [host]


def require_private_permitted() -> None:
    """SSRF protection: the web app may allow a private address only if the server was started to permit that."""
    if not current_app.config["PERMIT_PRIVATE"]:
        raise Forbidden("A private address can be allowed here only if the server was started with --permit-private")


def client_address() -> str:
    """The client's IP address, for throttling. `X-Forwarded-For` is trusted only from a proxy on this machine."""
    peer = request.remote_addr or ""
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    return forwarded[:64] if forwarded and is_loopback(peer) else peer
