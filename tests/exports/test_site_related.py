"""Related pages for a whole site, from each kind of input."""

import json
import re
import shutil
import subprocess
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
from import_samples import invoke
from loopback import Reply, Site, article, page, redirect
from samples import sample_page, store_pages

from likelier.common.errors import BadInput, TooLarge
from likelier.common.processes import Threads
from likelier.crawler.engine import runners
from likelier.service.related_site import site_pages

DOCS = Path(__file__).parents[2] / "docs"
PAGES = {f"/{topic}/{number}/": (topic, number) for topic in ("baking", "stars", "code") for number in range(4)}


@pytest.fixture(autouse=True)
def in_threads(monkeypatch):
    """Spares starting worker processes, which the crawler's own tests cover."""
    monkeypatch.setattr(runners, "Workers", lambda **_: Threads(2))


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
    done = invoke(library, "site-related", folder, "--limit", 3, "--base", "/blog/", "-o", tmp_path / "data/a.json")
    assert "Pages: 12. Left out: 3." in done.stderr
    assert_related_by_topic(json.loads((tmp_path / "data/a.json").read_bytes()), "/blog")
    assert not library.pages.any()


def test_pages_keep_to_their_language_and_come_with_a_date_and_an_excerpt(library, folder):
    text = "Der Teig für das Brot ruht über Nacht, und die Kruste wird im Ofen dunkel: sourdough, rye, flour. " * 5
    head = '<meta property="article:published_time" content="2024-05-01">'
    for name, ending in (("eins", "Wir backen am Morgen."), ("zwei", "Der Sauerteig braucht Wasser und Mehl. " * 30)):
        (folder / f"{name}.html").write_text(page(name, text + ending, head=head), encoding="utf-8")
    pages = library.exports.site_related(folder, limit=20).pages
    [link] = pages["/eins.html"]
    assert (link["url"], link["published"], link["excerpt"][:8]) == ("/zwei.html", "2024-05-01T00:00:00Z", "Der Teig")
    assert len(pages["/baking/0/"]) == 11
    assert len(library.exports.site_related(folder, limit=20, any_language=True).pages["/baking/0/"]) == 13


def test_exclude_and_min_score(library, folder):
    pages = library.exports.site_related(folder, base="blog", exclude=["/blog/code", "sta*/[12]"], limit=20).pages
    assert sorted(pages) == [f"/blog/baking/{n}/" for n in range(4)] + ["/blog/stars/0/", "/blog/stars/3/"]
    assert {link["url"] for links in pages.values() for link in links} == set(pages)
    lowest = pages["/blog/baking/0/"][2]["score"]
    pages = library.exports.site_related(folder, exclude=["/code/", "sta*/[12]"], min_score=lowest).pages
    assert [link["url"][:8] for link in pages["/baking/0/"]] == ["/baking/"] * 3


def test_a_sitemap_s_excluded_pages_are_not_fetched_and_its_subpath_is_not_doubled(library, site):
    options = {"base": "https://example.org/code", "exclude": ["baking", "stars", "gone"], "delay": 0}
    related = library.exports.site_related(site.url("/pages.xml"), allow_private=True, **options)
    assert list(related.pages) == [f"https://example.org/code/{n}/" for n in range(4)]
    assert not [path for path in site.paths if "baking" in path]


def test_the_public_endpoint_keeps_to_the_page_s_language(library):
    source = library.sources.add("https://mine.example/")[0].source.id
    german = "Der Teig für das Brot ruht über Nacht, und die Kruste wird im Ofen dunkel: sourdough, rye, flour."
    own = [sample_page("baking", n, source_id=source) for n in range(4)]
    store_pages(library, [*own, sample_page("baking", 9, text=german, source_id=source)])
    library.exports.set_public(source)
    assert [item.page.language for item in library.exports.public_related(own[0]["url"]).items] == ["en"] * 3
    assert len(library.exports.public_related(own[0]["url"], any_language=True).items) == 4


@pytest.mark.skipif(not shutil.which("hugo"), reason="needs hugo")
def test_the_hugo_recipe_under_a_subpath(library, tmp_path):
    recipe = (DOCS / "site-owners.md").read_text("utf-8").split("```go-html-template")[1].split("```")[0]
    files = {
        "config.toml": 'baseURL = "https://example.org/blog/"',
        "layouts/_default/single.html": "<title>{{ .Title }}</title><article>{{ .Content }}</article>" + recipe,
    }
    for path, which in PAGES.items():
        files[f"content{path[:-1]}.md"] = "---\ntitle: {title}\n---\n{text}".format(**sample_page(*which))
    for name, text in files.items():
        (file := tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, encoding="utf-8")
    build = partial(subprocess.run, ["hugo", "--quiet"], cwd=tmp_path / "site", check=True)
    build()
    for base in ("", "/blog", "https://example.org/blog/"):
        options = "--limit", 3, "--base", base, "-o", tmp_path / "site/data/related.json"
        invoke(library, "site-related", tmp_path / "site/public", *options)
        build()
        links = re.findall(
            'href="(?:https://example.org)?(.*?)"', (tmp_path / "site/public/code/0/index.html").read_text()
        )
        assert sorted(links) == [f"/blog/code/{n}/" for n in (1, 2, 3)]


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
