"""The HTTP server: the app on waitress."""

import errno
import gc
import logging
import os
import socket
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress

from flask import Flask
from waitress.server import TcpWSGIServer, create_server

from ..common.errors import BadInput, Forbidden
from ..service import Library
from .app import MAX_UPLOAD, create_app
from .guards import is_loopback
from .route_flags import Pool
from .waitress_patches import PooledDispatcher, channel_for

THREADS = {Pool.DEFAULT: 4, Pool.TRANSFERS: 2, Pool.IMAGES: 12}
MAX_CONNECTIONS = 500
IDLE_SECONDS = 120


def serve(
    library: Library,
    *,
    host: str = "127.0.0.1",
    port: int = 0,
    crawl: bool = False,
    permit_private: bool = False,
    on_ready: Callable[[str], object],
) -> None:
    """Serve until interrupted. `on_ready` gets the address once requests will be answered; port 0 means any free one.

    Connections made while the index loads wait for it, so any answer at all means that the server is ready.
    """
    with suppress(KeyboardInterrupt), ExitStack() as running:
        listener = running.enter_context(listen(host, port, anywhere=library.accounts.is_set_up()))
        app = create_app(library, permit_private=permit_private, crawling=crawl)
        library.warm_up()
        server = http_server(app, listener)
        running.callback(server.close)
        running.callback(library.upkeep.start().stop)
        if crawl:
            running.callback(library.sources.start_background().stop)
        gc.freeze()  # A full collection over everything loaded so far would stall a request.
        on_ready(_address_of(listener))
        server.run()


def http_server(app: Flask, listener: socket.socket) -> TcpWSGIServer:
    logging.getLogger("waitress").setLevel(logging.ERROR)  # It warns whenever a request is queued.
    server = create_server(
        app,
        sockets=[listener],
        threads=0,  # The pools below have them.
        outbuf_high_watermark=sys.maxsize,  # What a slow client has yet to read waits on disk, not in a thread.
        channel_timeout=IDLE_SECONDS,
        connection_limit=MAX_CONNECTIONS,
        asyncore_use_poll=True,
        max_request_body_size=MAX_UPLOAD + 1,
        clear_untrusted_proxy_headers=False,  # guards.py reads them.
        log_socket_errors=False,
        ident="Likelier",
    )
    assert isinstance(server, TcpWSGIServer)
    server.task_dispatcher = PooledDispatcher(app, THREADS)
    server.channel_class = channel_for(app)
    return server


def listen(host: str, port: int, *, anywhere: bool = False) -> socket.socket:
    host = "127.0.0.1" if host == "localhost" else host.strip("[]")
    if not anywhere and not is_loopback(host):
        raise Forbidden(f"Likelier listens only on loopback, not {host!r}, until it has an account", code="no_account")
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=1024)
    except (socket.gaierror, UnicodeError) as error:
        raise BadInput(f"Cannot listen on {host!r}: it is not an address or a known host name") from error
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise BadInput(f"Port {port} is already in use", code="port_in_use") from error
        raise BadInput(f"Cannot listen on {host} port {port}: {os.strerror(error.errno or 0)}") from error


def _address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
