import base64
import dataclasses
import gzip
import itertools
import shutil
import ssl
import subprocess

import pytest
from loopback import Reply, article, page, redirect, rss

from likelier.common.errors import BadInput
from likelier.content import readers
from likelier.crawler.fetch import client, http
from likelier.crawler.record import outcomes
from likelier.crawler.urls import safety
from likelier.crawler.urls.parsed import parse


def raw(start, then=b"", pause=0.0):
    """A route that sends `start`, and then `then` again and again."""

    def answer(request):
        request.wfile.write(start)
        while (then or pause) and not request.server.site.closing.wait(pause):
            request.wfile.write(then)

    return answer


OK = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
HALF = article("code", 1).encode()[:-60]
MISBEHAVING = {
    "/stalls": (raw(b"", pause=5), "too long"),
    "/drips-headers": (raw(OK + b"X: ", b"x", 0.05), "too long"),
    "/drips-body": (raw(OK + b"\r\n" + HALF, b" ", 0.05), "too long"),
    "/cut": (raw(OK + b"Content-Length: 99999\r\n\r\n" + HALF), "cut short"),
    "/cut-chunk": (raw(OK + b"Transfer-Encoding: chunked\r\n\r\nffff\r\n" + HALF), "cut short"),
    "/not-http": (raw(b"hello\r\n\r\n"), "connection failed"),
    "/loop": (redirect("/loop", 302), f"more than {outcomes.MAX_REDIRECTS} times"),
    "/bad-location": (redirect("http://[bad"), "no web address"),
    "/other-scheme": (redirect("mailto:a@b.example"), "no web address"),
    "/endless-redirect-body": (raw(b"HTTP/1.1 302 F\r\nLocation: /missing\r\n\r\n", b"x" * 999, 0.01), "404"),
}


def test_misbehaving_answers_are_given_up_and_the_crawl_goes_on(site, follow, problems, monkeypatch):
    def send(adapter, request, *, timeout, real=client.Adapter.send, **options):
        """Only the answers that never end get a short deadline, so a busy machine cannot fail the others."""
        assert timeout[1] == client.ANSWER_SECONDS
        is_slow = request.path_url.startswith(("/stalls", "/drips"))
        return real(adapter, request, timeout=(timeout[0], 1) if is_slow else timeout, **options)

    monkeypatch.setattr(client.Adapter, "send", send)
    site.routes = {path: route for path, (route, _) in MISBEHAVING.items()}
    site.routes |= {"/": page("Home", links=[*MISBEHAVING, "/good"]), "/good": article("stars", 1)}
    assert list(follow()) == ["/good"]
    assert {path: words for path, (_, words) in MISBEHAVING.items() if words not in problems()[path]} == {}


def test_size_caps(site, follow, problems):
    over = b" " * (http.MAX_PAGE_BYTES + 1)
    site.routes = {
        "/large": Reply(over),
        "/bomb": Reply(gzip.compress(over, 1), headers={"Content-Encoding": "gzip"}),
        "/endless": raw(OK + b"\r\n", b"x" * 2**16),
    }
    site.routes["/"] = page("Home", links=list(site.routes))
    assert follow() == {}
    assert list(problems().values()) == ["It is larger than the limit of 10 MB"] * 3


def test_a_gzipped_sitemap_is_capped_too(site, library, follow):
    site.routes = {"/map.gz": Reply(gzip.compress(bytes(2**20)) * 50 + gzip.compress(b"x"), type="application/gzip")}
    follow("/map.gz")
    assert "limit of 50 MB" in library.sources.get(1).error


def test_one_bad_page_does_not_stop_a_crawl(site, follow, problems, monkeypatch):
    real = readers.read_html
    monkeypatch.setattr(
        readers, "read_html", lambda html, url, **rest: 1 / 0 if "bad" in url else real(html, url, **rest)
    )
    site.routes = {"/": page("Home", links=["/bad", "/good"]), "/bad": "<p>", "/good": article("stars", 1)}
    assert list(follow()) == ["/good"] and "could not be read" in problems()["/bad"]


def test_overlong_addresses_and_unstorable_values_do_not_stop_a_crawl(site, follow, problems, monkeypatch):
    def read_html(html, url, real=readers.read_html, **rest):
        document = real(html, url, **rest)
        return dataclasses.replace(document, title="\ud800") if "bad" in url else document

    monkeypatch.setattr(readers, "read_html", read_html)
    long = "/" + "é" * 3000
    site.routes = {"/": page("Home", links=[long, "/bad", "/good"]), "/bad": article("code", 1)}
    site.routes["/good"] = article("stars", 1, head=f'<link rel="canonical" href="{long}">')
    assert list(follow()) == ["/good"] and "cannot be stored" in problems()["/bad"]


def test_which_addresses_are_private():
    private = """127.0.0.1 10.1.2.3 192.168.0.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fe80::1%lo fd00::1
        ff0e::1 ::ffff:100.64.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: ::7f00:1
        192.0.0.8 192.0.0.170 192.88.99.1 198.19.0.1 255.255.255.255 3fff::1 5f00::1 100::1 2001::1 2001:db8::1
        fec0::1 ::ffff:192.0.0.8"""
    assert [text for text in private.split() if not safety.is_private_ip(text)] == []
    assert not any(map(safety.is_private_ip, ["93.184.216.34", "2606:2800::1", "64:ff9b::5db8:d822"]))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "LOCALHOST.", "[::1]", "2130706433", "0x7f.1"])
def test_a_private_address_is_refused_when_added(library, host):
    with pytest.raises(BadInput, match="private address"):
        library.sources.add(["https://fine.example/", f"http://{host}/"])
    assert library.sources.list() == []


def test_a_name_is_checked_when_its_socket_opens(site, library, resolver):
    resolver["inside.example"] = "127.0.0.1"
    library.sources.add(f"http://inside.example:{site.port}/")
    assert "private address" in "".join(library.sources.crawl().errors.values())
    assert not site.hits


def test_a_name_that_turns_private_after_robots_is_refused(serve, public, library, resolver):
    outside = public("shifty.example", {"/robots.txt": Reply(headers={"Connection": "close"})})
    answers = itertools.chain([resolver["shifty.example"]], itertools.repeat("127.0.0.1"))
    resolver["shifty.example"] = lambda: next(answers)
    library.sources.add(outside.url())
    assert "private" in library.sources.crawl().errors[outside.url()]


def test_allow_private_covers_only_the_sources_own_host(site, serve, follow, resolver, problems):
    other = serve({"*": article("code", 1)})
    resolver["inside.example"] = "127.0.0.1"
    links = other.url("/direct"), f"http://inside.example:{other.port}/named", "/hop"
    site.routes = {
        "/robots.txt": redirect(other.url("/robots.txt")),
        "/feed": rss(*({"link": link, "title": link} for link in links)),
        "/hop": redirect(other.url("/hopped"), 302),
    }
    assert [found.text for found in follow("/feed").values()] == [""] * 3
    assert not other.hits and all("private" in reason for reason in problems().values())


NEVER = """/login /wp-login.php?x=1 /users/sign_out /logout/ /unsubscribe/abc /newsletter/confirm/8f3a9c1d2e /confirm
    /account/verify?id=3 /password/reset /reset-password /a?token=abc /a?access_token=1 /x.php?action=logout
    /magic-link/1 /auth/callback?code=1 /w/Special:UserLogin /%6cogout
    /invite/a1b2c3d4e5f6 /login.html /a?key=0123456789abcdef0"""
FINE = """/blog/how-login-works /docs/git/reset /posts/confirmation-bias /library/token.html /wiki/Login /?p=12&key=c
    /2024/why-i-unsubscribe-from-everything /tags/oauth /library/signal.html /reset/my-life-in-2024 /a?author=me"""


def test_which_addresses_are_sensitive():
    def is_sensitive(path):
        return safety.is_sensitive(parse(f"https://site.example{path}"))

    assert [path for path in NEVER.split() if not is_sensitive(path)] == []
    assert [path for path in FINE.split() if is_sensitive(path)] == []
    assert not is_sensitive("/?" + "a_" * 4000)


def test_sensitive_links_and_hops_are_never_fetched(site, follow):
    with_password = site.url("/secret").replace("//", "//me:word@")
    site.routes = {
        "/login": page("Typed by the owner", links=["/logout", with_password, "/hop", "/hop2", "/how-login-works"]),
        "/hop": redirect("/unsubscribe?id=1"),
        "/hop2": redirect(with_password),
        "/how-login-works": article("code", 1),
    }
    assert list(follow("/login")) == ["/how-login-works"]
    assert set(site.paths) == {"/robots.txt", "/sitemap.xml", "/login", "/hop", "/hop2", "/how-login-works"}


def test_a_sources_credentials_go_to_its_host_alone_and_netrc_nowhere(site, public, library, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login made password up\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    other = public("news.example", {"/b": article("code", 1)})
    site.routes = {"/feed?k=hush": rss({"link": "/a", "title": "A"}, {"link": other.url("/b")}, {"title": "No link"})}
    library.sources.add(site.url("/feed?k=hush").replace("//", "//me:p%40ss@"), allow_private=True)
    library.sources.crawl()
    assert {hit.headers["Authorization"] for hit in site.hits} == {"Basic " + base64.b64encode(b"me:p@ss").decode()}
    assert {hit.headers["Authorization"] for hit in other.hits} == {None}
    library.sources.share(1)
    library.accounts.add("ann", "ann's password")
    library.accounts.add("bob", "bob's password")
    member = library.as_account(2)
    shown = str([member.sources.list(), member.sources.problems(1), list(member.pages.table())])
    assert "/a" in shown and "hush" not in shown and "//me" not in shown


def test_a_proxy_is_used_and_its_targets_are_checked(site, library, resolver, monkeypatch):
    monkeypatch.setenv("http_proxy", site.origin)
    resolver["inside.example"] = "127.0.0.1"
    site.routes = {"http://far.example/": article("stars", 1)}
    library.sources.add(["http://far.example/", "http://inside.example/"], depth=0)
    summary = library.sources.crawl()
    assert summary.added == 1 and list(summary.errors) == ["http://inside.example/"]
    assert site.paths == ["http://far.example/robots.txt", "http://far.example/"]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_tls_is_verified_against_the_configured_authorities(serve, library, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -days 2"
    files = ["-keyout", key, "-out", certificate, "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(make.split() + files, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    site = serve({"/": article("stars", 1)}, tls=tls)
    library.sources.add(site.url(), allow_private=True, depth=0)
    assert "certificate" in library.sources.crawl().errors[site.url()]
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
    assert library.sources.crawl(everything=True).added == 1
