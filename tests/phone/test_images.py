"""Images through the server, from a loopback site."""

import re
import time
from contextlib import ExitStack

import pytest
from live_server import request, serving, status
from loopback import Reply, Site, redirect
from samples import sample_page, store_pages

from likelier.common import articles
from likelier.common.records import Details
from likelier.content.sanitize import sanitize
from likelier.service import images
from likelier.service.images import cache, formats
from likelier.web import server
from likelier.web.app import create_app

PNG = b"\x89PNG\r\n\x1a\n" + bytes(5000)
SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'


@pytest.fixture
def site():
    with Site({"*": Reply(PNG, type="application/octet-stream")}) as site:
        yield site


@pytest.fixture
def stranger(library):
    library.accounts.add("ann", "ann's password")
    return create_app(library).test_client()


def addresses(library, site, *paths, allowed=True):
    """Store a page that shows these images, and return their addresses on the server."""
    source = library.sources.add(site.url("/feed"), allow_private=True)[0].source.id if allowed else None
    html = sanitize("".join(f'<img alt="<img src=" src="{site.url(p) if p[0] == "/" else p}">' for p in paths))
    fields = {"html": articles.pack(html), "details": Details(image=site.url("/cover")), "source_id": source}
    [stored] = store_pages(library, [sample_page("code", int(allowed), **fields)])
    rewritten = library.images.article(library.pages.get(stored.id, html=True), "/")
    assert "127.0.0.1" not in rewritten
    return re.findall('src="(/images/.*?)"', rewritten)


def test_an_image_needs_no_session_and_is_fetched_once(library, site, stranger):
    site.routes["/moved"] = redirect("/b.png")
    shown = [*addresses(library, site, "/a.png?w=1&h=2", "/moved"), library.images.picture(library.pages.get(1), "/")]
    for address in shown * 2:
        response = stranger.get(address, headers={"Sec-Fetch-Site": "cross-site", "Cookie": "a=b"})
        assert (response.status_code, response.content_type, response.data) == (200, "image/png", PNG)
    assert site.paths == ["/a.png?w=1&h=2", "/moved", "/b.png", "/cover"]
    assert not any(hit.headers["Cookie"] or hit.headers["Referer"] for hit in site.hits)


def test_only_the_images_of_stored_pages_are_fetched(library, site, stranger):
    [address] = addresses(library, site, "/a.png")
    addresses(library, site, "/a.png", allowed=False)
    for wrong in (address[:-1], address + "é", address.replace("/1/", "/2/"), address.replace("/1/", "/9/")):
        assert stranger.get(wrong).status_code == 404
    library.sources.remove(1)
    assert (stranger.get(address).status_code, site.paths) == (404, [])


def test_a_private_address_is_allowed_only_for_the_source_s_own_host(library, site, stranger):
    with Site({"*": Reply(PNG)}) as other:
        site.routes["/out"] = redirect(other.url("/a.png"))
        own, *refused = addresses(library, site, "/a.png", "/out", other.url("/a.png"))
        refused += addresses(library, site, "/a.png", allowed=False)
        assert [stranger.get(address).status_code for address in (own, *refused)] == [200, 404, 404, 404]
        assert other.paths == []


def test_what_is_large_or_no_image_is_refused_and_tried_again_later(library, site, stranger, monkeypatch):
    monkeypatch.setattr(images, "MAX_IMAGE_BYTES", len(PNG))
    site.routes |= {"/large": Reply(PNG + b"0"), "/page": Reply("<script>x</script>", type="image/png")}
    shown = addresses(library, site, "/large", "/page")
    assert {stranger.get(address).status_code for address in shown * 2} == {404}
    assert len(site.hits) == 2
    del site.routes["/page"]
    later = time.time() + cache.RETRY_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert stranger.get(shown[1]).status_code == 200


@pytest.mark.parametrize(
    "svg",
    [
        SVG.format("<script>x</script>"),
        SVG.format('<rect onload="x"/>'),
        SVG.format('<a href="java&#9;script:x"/>'),
        SVG.format('<foreignObject><iframe xmlns="http://www.w3.org/1999/xhtml"/></foreignObject>'),
        '<?xml-stylesheet href="#a" type="text/xsl"?>' + SVG.format(""),
        '<html xmlns="http://www.w3.org/1999/xhtml"/>',
        '<?xml version="1.0" encoding="unknown"?>' + SVG.format(""),
    ],
)
def test_an_svg_that_holds_script_is_no_image(svg):
    assert formats.media_type(svg.encode()) is None


def test_a_plain_svg_is_served_in_a_sandbox(library, site, stranger):
    site.routes["/a.svg"] = Reply(SVG.format('<rect width="1"/>'))
    response = stranger.get(addresses(library, site, "/a.svg")[0])
    assert response.content_type == "image/svg+xml"
    assert response.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")


def test_the_cache_is_bounded_and_keeps_what_is_used(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 10 * len(PNG))
    kept = cache.ImageCache(tmp_path / "images")
    for number in range(40):
        monkeypatch.setattr(time, "time", lambda number=number: 1e9 + number)
        kept.put(str(number), PNG)
        assert kept.get("0") == PNG
        assert sum(file.stat().st_size for file in (tmp_path / "images").iterdir()) <= cache.MAX_BYTES


def test_slow_images_leave_other_routes_free(library, site):
    site.routes["*"] = lambda _: site.closing.wait(60) and None
    shown = addresses(library, site, *(f"/{number}" for number in range(sum(server.THREADS.values()) + 1)))
    with serving(library) as port, ExitStack() as stack:
        stack.callback(site.closing.set)
        for address in shown:
            stack.enter_context(request(port, address))
        assert status(port, "/api/v1/health", timeout=images.FETCH_SECONDS - 2) == 200
