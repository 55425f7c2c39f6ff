from ipaddress import ip_network
from itertools import pairwise

import pytest
from loopback import Reply, redirect

from likelier.crawler.fetch.client import disconnect
from likelier.crawler.fetch.download import FetchError, PoliteDownloader, download
from likelier.crawler.urls import networks
from likelier.crawler.urls.networks import SETTING


@pytest.fixture(autouse=True)
def fresh_connections():
    yield
    disconnect()


def own(site):
    return {"private_host": site.origin.removeprefix("http://")}


def test_a_download_follows_redirects_within_its_cap(site):
    site.routes = {"/old": redirect("/new?signature=abc"), "/new?signature=abc": Reply(b"12345", type="image/png")}
    found = download(site.url("/old"), max_bytes=5, **own(site))
    assert (found.url, found.data, found.content_type) == (site.url("/new?signature=abc"), b"12345", "image/png")
    with pytest.raises(FetchError, match="larger than"):
        download(site.url("/old"), max_bytes=4, **own(site))


def test_every_hop_of_a_download_is_guarded(site, serve, resolver):
    other = serve({"*": "secret"})
    resolver["inside.example"] = "127.0.0.1"
    site.routes = {"/ip": redirect(other.url()), "/name": redirect(f"http://inside.example:{other.port}/")}
    for url, options in ((other.url(), {}), (site.url("/ip"), own(site)), (site.url("/name"), own(site))):
        with pytest.raises(FetchError, match="private address"):
            download(url, max_bytes=100, **options)
    assert not other.hits


def test_a_polite_download_obeys_robots_and_the_delay(site):
    rules = Reply("User-agent: *\nDisallow: /no\nCrawl-delay: 0.1", type="text/plain")
    site.routes = {"/robots.txt": rules, "/yes": "text", "/hop": redirect("/no")}
    polite = PoliteDownloader(0, **own(site))
    assert polite.download(site.url("/yes"), max_bytes=100).data == b"text"
    with pytest.raises(FetchError, match=r"robots\.txt"):
        polite.download(site.url("/hop"), max_bytes=100)
    assert site.paths == ["/robots.txt", "/yes", "/hop"]
    assert all(later.at - first.at >= 0.095 for first, later in pairwise(site.hits))


def test_a_cookie_lasts_for_one_chain_of_redirects(site):
    site.routes = {"/set": Reply(status=302, headers={"Location": "/page", "Set-Cookie": "id=1"}), "/page": "text"}
    download(site.url("/set"), max_bytes=100, **own(site))
    download(site.url("/page"), max_bytes=100, **own(site))
    assert [hit.headers["Cookie"] for hit in site.hits] == [None, "id=1", None]


def test_one_setting_lets_names_resolve_into_a_vpns_network(site, resolver, monkeypatch):
    """Loopback stands in for the VPN's network, so that no connection leaves the machine."""
    monkeypatch.setattr(networks, "VPN_STAND_INS", ip_network("127.0.0.0/8"))
    resolver["news.example"], site.routes = "127.0.0.1", {"/": "text"}
    with pytest.raises(FetchError, match=f"set {SETTING}=127.0.0.0/8"):
        download(f"http://news.example:{site.port}/", max_bytes=100)
    monkeypatch.setenv(SETTING, "127.0.0.0/8")
    assert download(f"http://news.example:{site.port}/", max_bytes=100).data == b"text"
    with pytest.raises(FetchError, match="private address"):
        download(site.url(), max_bytes=100)


@pytest.mark.parametrize(
    ("header", "kept"),
    [
        ("text/html; charset=koi8-r, text/html", "text/html; charset=koi8-r"),
        ("text/plain; charset=utf-8, text/html", "text/html"),
        ('text/html; note="a, b/c"', 'text/html; note="a, b/c"'),
    ],
)
def test_a_content_type_that_was_sent_twice(site, header, kept):
    site.routes = {"/": Reply("text", type=header)}
    assert download(site.url(), max_bytes=100, **own(site)).content_type == kept
