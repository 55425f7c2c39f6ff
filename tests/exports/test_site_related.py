"""Related pages for a whole site, from each kind of input."""

import json
from itertools import pairwise

import pytest
from import_samples import invoke
from loopback import Reply, Site, article, page, redirect
from samples import sample_page, store_pages

from likelier.common.errors import BadInput, TooLarge
from likelier.service.related_site import site_pages

PAGES = {f"/{topic}/{number}/": (topic, number) for topic in ("baking", "stars", "code") for number in range(4)}


def assert_related_by_topic(pages, base=""):
    assert list(pages) == sorted(base + path for path in PAGES)
    for path, related in pages.items():
        others = {base + other for other in PAGES if other.split("/")[1] == path.split("/")[-3]} - {path}
        assert {link["url"] for link in related} == others
        assert all(link["title"].startswith("On ") for link in related)


def sitemap(addresses, tag="url"):
    root = "urlset" if tag == "url" else "sitemapindex"
    return f"<{root}>{''.join(f'<{tag}><loc>{address}</loc></{tag}>' for address in addresses)}</{root}>"


@pytest.fixture
def site():
    with Site({path: article(*which) for path, which in PAGES.items()}) as site:
        listed = [*map(site.url, PAGES), site.url("/gone")]
        site.routes["/pages.xml"] = Reply(sitemap(listed), type="text/xml")
        site.routes["/index.xml"] = Reply(sitemap(map(site.url, ["/pages.xml", "/index.xml"]), "sitemap"))
        site.routes["/sitemap.xml"] = redirect("/index.xml")
        yield site


@pytest.fixture
def folder(tmp_path):
    files = {f"{path[1:]}index.html": article(*which) for path, which in PAGES.items()}
    files["404.html"] = article("code", 9)
    files["draft.html"] = article("code", 8, head='<meta name="robots" content="noindex">')
    files["old/index.html"] = page("Moved", head='<meta http-equiv="refresh" content="0; url=/code/1/">')
    for name, html in files.items():
        (file := tmp_path / "public" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(html, encoding="utf-8")
    return tmp_path / "public"


def test_a_folder_by_the_command(library, folder, tmp_path):
    done = invoke(library, "site-related", folder, "--limit", 3, "--base", "/blog/", "-o", tmp_path / "related.json")
    assert "Pages: 12. Left out: 3." in done.stderr
    assert_related_by_topic(json.loads((tmp_path / "related.json").read_bytes()), "/blog")
    assert not library.pages.any()


def test_a_sitemap_fetches_only_what_the_library_lacks(library, site):
    known = list(PAGES)[::2]
    store_pages(library, [sample_page(*PAGES[path], words=240, url=site.url(path)) for path in known])
    related = library.exports.site_related(site.url("/sitemap.xml"), limit=3, delay=0, allow_private=True)
    assert_related_by_topic(related.pages)
    assert list(related.left_out) == [site.url("/gone")]
    assert sorted(path for path in site.paths if path in PAGES) == sorted(PAGES.keys() - set(known))
    assert (len(list(library.pages.table())), library.sources.list()) == (len(known), [])


def test_a_crawled_source_and_a_sitemap_file_need_no_network(library, site, tmp_path):
    [added] = library.sources.add(site.url("/"), allow_private=True)
    own = [sample_page(*which, url=site.url(path), source_id=added.source.id) for path, which in PAGES.items()]
    store_pages(library, [*own, sample_page("baking", 7)])
    (file := tmp_path / "sitemap.xml").write_text(sitemap(map(site.url, PAGES)))
    for given in (site.url("/"), file):
        assert_related_by_topic(library.exports.site_related(given, limit=3).pages)
    assert site.paths == []


def test_sitemaps_are_fetched_as_politely_as_pages(library, site):
    site.routes["/robots.txt"] = Reply("User-agent: *\nDisallow: /pages.xml", type="text/plain")
    with pytest.raises(BadInput, match=r"robots\.txt"):
        library.exports.site_related(site.url("/sitemap.xml"), delay=0, allow_private=True)
    assert site.paths == ["/robots.txt", "/sitemap.xml", "/index.xml"]

    site.routes["/one.xml"] = Reply(sitemap([site.url("/code/1/")]))
    del site.hits[:]
    library.exports.site_related(site.url("/one.xml"), delay=0.1, allow_private=True)
    assert min(later.at - earlier.at for earlier, later in pairwise(site.hits)) >= 0.1


def test_refusals(library, site, folder, tmp_path, monkeypatch):
    with pytest.raises(BadInput, match="private"):
        library.exports.site_related(site.url("/sitemap.xml"))
    assert site.paths == []
    with pytest.raises(BadInput, match="not a sitemap"):
        library.exports.site_related(site.url("/code/1/"), allow_private=True)
    for absent in ("sitemap.xml", tmp_path / "absent"):
        with pytest.raises(BadInput, match="not a folder, a file or a web address"):
            library.exports.site_related(absent)
    with pytest.raises(BadInput, match="No page"):
        library.exports.site_related(folder / "old")
    monkeypatch.setattr(site_pages, "MAX_SITEMAPS", 1)
    with pytest.raises(TooLarge, match="1 sitemaps"):
        library.exports.site_related(site.url("/sitemap.xml"), allow_private=True)
    monkeypatch.setattr(site_pages, "MAX_PAGES", 14)
    with pytest.raises(TooLarge, match="14 pages"):
        library.exports.site_related(folder)
