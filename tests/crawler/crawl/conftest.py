"""Most tests analyse in threads, which spares starting processes and lets them patch what a worker would run."""

import socket
import time

import pytest
from loopback import Site

from likelier.common.processes import Threads
from likelier.crawler import options as policy
from likelier.crawler.engine import runners
from likelier.crawler.fetch import adapter
from likelier.crawler.urls import safety

PUBLIC_STAND_IN = "127.0.0.2"


@pytest.fixture(autouse=True)
def resolver(monkeypatch):
    """Only loopback addresses resolve, and the names that a test puts in this dictionary."""
    names, real = {}, socket.getaddrinfo

    def resolve(host, *arguments, **options):
        found = names.get(host, host)
        found = found() if callable(found) else found
        if not found.startswith("127."):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real(found, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return names


@pytest.fixture(autouse=True)
def in_threads(monkeypatch):
    monkeypatch.setattr(runners, "Workers", lambda **_: Threads(2))
    monkeypatch.setattr(policy, "DEFAULT_DELAY", 0.001)


@pytest.fixture
def serve():
    sites = []
    yield lambda routes=None, **options: sites.append(Site(routes, **options)) or sites[-1]
    for site in sites:
        site.close()


@pytest.fixture
def site(serve):
    return serve()


@pytest.fixture
def public(serve, resolver, monkeypatch):
    """Serves a made-up name at a loopback address that the guard is told to take for a public one."""
    monkeypatch.setattr(adapter, "is_private_ip", lambda ip: ip != PUBLIC_STAND_IN and safety.is_private_ip(ip))

    def start(name, routes=None):
        try:
            site = serve(routes, host=PUBLIC_STAND_IN)
        except OSError:
            pytest.skip("needs a second loopback address")
        resolver[name], site.origin = PUBLIC_STAND_IN, f"http://{name}:{site.port}"
        return site

    return start


@pytest.fixture
def follow(library, site):
    """Add a path of `site` as a source, crawl, and return the library's articles by path."""

    def add_and_crawl(path="/", **options):
        library.sources.add([site.url(path)], **{"delay": 0, "allow_private": True} | options)
        library.sources.crawl()
        return articles(library, site)

    return add_and_crawl


@pytest.fixture
def again(library, site):
    def crawl(everything=True):
        library.sources.crawl(everything=everything)
        return articles(library, site)

    return crawl


def articles(library, site):
    return {page.url.removeprefix(site.origin): page for page in library.pages.table(text=True)}


@pytest.fixture
def problems(library, site):
    return lambda: {url.removeprefix(site.origin): reason for url, reason in library.sources.problems(1)}


@pytest.fixture
def clock(monkeypatch):
    """Call it to move the wall clock by so many seconds."""
    real, offset = time.time, [0]
    monkeypatch.setattr(time, "time", lambda: real() + offset[0])
    return lambda seconds: offset.__setitem__(0, offset[0] + seconds)
