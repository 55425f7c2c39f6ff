"""A requests adapter with the address check where the socket opens, and one deadline for a whole answer."""

import http.client
import io
import os
import socket
import ssl
import time
from functools import cache, cached_property
from typing import Any

import requests.adapters
import requests.utils
from urllib3 import PoolManager
from urllib3.connection import HTTPConnection
from urllib3.util.connection import create_connection

from ..urls.networks import is_allowed, is_private_ip

MAX_ADDRESSES_TRIED = 3
_KEPT_HOSTS, _KEPT_CONNECTIONS = 48, 16


class PrivateAddress(Exception):
    """A name that resolves to a private address."""

    def __init__(self, address: str) -> None:
        self.address = address


def public_addresses(hostname: str, port: int | None) -> list[str]:
    """What a name resolves to, with IPv4 second at the latest. Raises if any of it is private."""
    found = [str(info[4][0]) for info in socket.getaddrinfo(hostname.strip("[]"), port, type=socket.SOCK_STREAM)]
    for address in found:
        if is_private_ip(address) and not is_allowed(address):
            raise PrivateAddress(address)
    return found[:1] + sorted(found[1:], key=lambda address: ":" in address)


class _Guarded(HTTPConnection):
    def _new_conn(self) -> socket.socket:
        """Connect to the very addresses that were checked, so that a second lookup cannot give another."""
        failure = OSError("no address")
        for address in public_addresses(self._dns_host, self.port)[:MAX_ADDRESSES_TRIED]:
            try:
                return create_connection((address, self.port), self.timeout, socket_options=self.socket_options)
            except OSError as error:
                failure = error
        raise failure


class _TimedReader(io.RawIOBase):
    """Makes the socket's timeout cover all reads together, which a server that drips would otherwise renew for ever."""

    def __init__(self, stream: Any, sock: socket.socket) -> None:
        self._stream, self._socket = stream, sock
        self._deadline = time.monotonic() + (sock.gettimeout() or 0)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int | None:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise TimeoutError("timed out")
        self._socket.settimeout(left)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, sock: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(sock, *arguments, **options)
        self.fp = io.BufferedReader(_TimedReader(self.fp.detach(), sock))


@cache
def _pool_class(pool: Any, guarded: bool) -> type:
    bases = (_Guarded, pool.ConnectionCls) if guarded else (pool.ConnectionCls,)
    connection = type(pool.ConnectionCls.__name__, bases, {"response_class": _TimedResponse})
    return type(pool.__name__, (pool,), {"ConnectionCls": connection})


def _use_our_connections(manager: PoolManager, guarded: bool) -> None:
    pools = manager.pool_classes_by_scheme
    manager.pool_classes_by_scheme = {scheme: _pool_class(pool, guarded) for scheme, pool in pools.items()}


class Adapter(requests.adapters.HTTPAdapter):
    """Used without a session, so that it keeps no cookies, reads no .netrc and follows no redirect."""

    def __init__(self, *, guarded: bool) -> None:
        super().__init__(_KEPT_HOSTS, _KEPT_CONNECTIONS)
        _use_our_connections(self.poolmanager, guarded)

    def proxy_manager_for(self, proxy: str, **proxy_kwargs: Any) -> Any:
        """The owner's proxy is trusted, wherever it is. The caller checks the target."""
        known = proxy in self.proxy_manager
        manager = super().proxy_manager_for(proxy, **proxy_kwargs)
        if not known:
            _use_our_connections(manager, guarded=False)
        return manager

    @cached_property
    def _tls(self) -> ssl.SSLContext:
        """One for all connections, since loading the authorities costs more than a handshake."""
        bundle = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE")
        if bundle:
            folder = os.path.isdir(bundle)  # noqa: PTH112
            return ssl.create_default_context(cafile=None if folder else bundle, capath=bundle if folder else None)
        context = ssl.create_default_context()
        if "SSL_CERT_FILE" not in os.environ:
            context.load_verify_locations(requests.utils.DEFAULT_CA_BUNDLE_PATH)
        return context

    def build_connection_pool_key_attributes(self, request: Any, verify: Any, cert: Any = None) -> Any:
        host, options = super().build_connection_pool_key_attributes(request, verify, cert)
        return host, options | ({"ssl_context": self._tls} if host["scheme"] == "https" else {})

    def build_response(self, req: Any, resp: Any) -> requests.Response:
        """Without the cookie jar and the copy of the headers, which cost a good part of a request."""
        response = requests.Response()
        response.status_code, response.headers, response.raw = resp.status, resp.headers, resp
        return response

    def cert_verify(self, conn: Any, url: Any, verify: Any, cert: Any) -> None:
        """The shared context verifies. The inherited method would load the authorities again for each connection."""
