from click.testing import CliRunner
from loopback import Reply, article, redirect
from samples import store_pages

from likelier.cli.main import likelier
from likelier.common.records import OWNER


def save(library, *urls, holder=OWNER):
    records = [{"url": url, "title": "As saved", "text": "", "kind": "bookmark", "holder": holder} for url in urls]
    store_pages(library, records)


def kinds(library):
    return library._context.db.column("SELECT kind FROM pages WHERE holder ORDER BY id")


def test_bookmarks_are_filled_in_privately_and_dead_ones_keep_their_titles(library, public):
    routes = {
        "/live": article("stars", 1, links=["/linked"]),
        "/moved": redirect("/live"),
        "/to-home": redirect("/"),
        "/barred": article("stars", 2),
        "/unsubscribe?id=7": article("stars", 3),
        "/robots.txt": Reply("User-agent: *\nDisallow: /barred"),
    }
    site = public("news.example", routes)
    dead = [site.url(path) for path in ("/missing", "/to-home", "/barred", "/unsubscribe?id=7")]
    dead += ["http://lapsed.example/a", site.url("/x").replace("//", "//me:word@")]
    save(library, site.url("/live"), site.url("/moved"), *dead)
    assert library.sources.crawl().changed == 2
    assert kinds(library) == ["article"] * 2 + ["title"] * len(dead)
    assert {library.pages.get(url).title for url in dead} == {"As saved"}
    assert set(site.paths) == {"/robots.txt", "/live", "/moved", "/missing", "/to-home"}
    assert list(library.pages.table()) == [] and library.sources.crawl().fetched == 0


def test_a_bookmark_that_failed_for_a_while_gets_its_text(library, public, clock):
    site = public("news.example", {"/a": Reply(status=500)})
    save(library, site.url("/a"))
    library.sources.crawl()
    site.routes["/a"] = article("stars", 1)
    clock(600)
    library.sources.crawl()
    assert kinds(library) == ["article"]


def test_a_private_bookmark_is_fetched_only_for_the_owner_and_under_a_source(library, site, serve):
    other = serve({"*": article("code", 1)})
    site.routes = {"*": article("stars", 1)}
    library.sources.add(site.url("/"), depth=0, allow_private=True)
    save(library, site.url("/owners"), other.url("/uncovered"))
    save(library, site.url("/members"), holder=2)
    library.sources.crawl()
    assert kinds(library) == ["article", "title", "title"]
    assert not other.hits and "/members" not in site.paths


def test_a_saved_address_is_kept_and_fetched_and_is_not_a_like(library, public):
    site = public("news.example", {"/a": Reply(status=404)})
    profile = library.profile()
    saved = profile.save(site.url("/a"), "  Read\nthis ")
    assert saved.title == "Read this" and profile.marked("saved") == [saved] and not profile.ratings()
    assert library.pages.request_article(saved.id) and not site.hits
    library.sources.crawl()
    assert not library.pages.request_article(saved.id)
    site.routes["/a"] = article("stars", 1)
    assert profile.save(site.url("/a?utm_source=x")).id == saved.id
    library.sources.crawl()
    assert "<p>" in library.pages.get(saved.id, html=True).html and list(library.pages.table()) == []


def test_saving_from_the_command_line(library):
    def cli(*arguments):
        return CliRunner().invoke(likelier, ["--db", str(library.path), "save", *arguments])

    assert cli("news.example/rye-bread").stdout == "Saved rye bread\n"
    assert cli("javascript:alert(1)").exit_code == 1
    assert [page.url for page in library.profile().marked("saved")] == ["https://news.example/rye-bread"]
