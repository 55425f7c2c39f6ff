import io

from likelier.service import Library
from likelier.web.pages.sources import PAGE_SIZE

BOOKMARKS = b"""<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p>
<DT><A HREF="https://a.example/bread">Sourdough bread</A>
<DT><A HREF="javascript:void(0)">A bookmarklet</A></DL>"""


def log_in(visitor, name, password="long enough", path="/login"):
    return visitor.open(path).press("Log in", name=name, password=password)


def test_a_starter_set_is_stored_and_nothing_is_fetched(visitor, library):
    assert "Tick at least one" in visitor.open("/").press("Follow these topics").text
    visitor.press("Follow these topics", topic=["Science", "Food"])
    assert "Added 7 sources" in visitor.text
    assert "Waiting for the crawler" in visitor.text
    assert all(source.title and source.last_success is None for source in library.sources.list())


def test_only_a_server_that_permits_it_takes_a_private_address(visitor, new_visitor, library):
    typed = {"url": "http://127.0.0.1:9/", "allow_private": "1"}
    assert "--permit-private" in visitor.open("/").press("Add source", url=typed["url"]).text
    assert "--allow-private" not in visitor.text
    assert visitor.html.find(attrs={"name": "url"})["value"] == typed["url"]
    assert visitor.open("/sources", "POST", data=typed).status == 403
    assert library.sources.list() == []
    new_visitor(permit_private=True).open("/").press("Add source", **typed)
    assert visitor.open("/sources/1").press("Save settings", depth="1").status == 200
    assert library.sources.get(1).allow_private


def test_a_source_is_configured_paused_published_and_removed(visitor, library):
    visitor.open("/").press("Add source", url="example.org/blog", depth="2")
    visitor.open("/sources").follow("example.org/blog").press("Save settings", schedule="0 7 * * *", delay="2.5")
    source = library.sources.get(1)
    assert (source.depth, source.delay, source.schedule) == (2, 2.5, "0 7 * * *")
    visitor.press("Save settings", schedule="", depth="")
    source = library.sources.get(1)
    assert (source.depth, source.delay, source.schedule) == (None, 2.5, None)
    assert "Paused" in visitor.press("Pause").text
    visitor.press("Make related pages public")
    assert library.exports.public_sources() == [1]
    visitor.press("Make related pages private")
    assert library.exports.public_sources() == []
    assert "You follow nothing yet" in visitor.press("Remove").text


def test_many_sources_come_a_screenful_at_a_time(visitor, library):
    library.sources.add([f"https://site{number:03}.example/" for number in range(PAGE_SIZE + 1)])
    assert len(visitor.open("/sources").html.select(".source")) == PAGE_SIZE
    assert len(visitor.follow("Next sources").html.select(".source")) == 1
    assert len(visitor.press("Find", q="SITE01").html.select(".source")) == 10


def test_an_upload_is_reported_and_undone(visitor, library):
    visitor.open("/").press("Import", file=(io.BytesIO(BOOKMARKS), "marks.html"))
    assert "read 2 added 1 already known 0 skipped 1" in visitor.text
    assert len(visitor.html.select("tbody tr")) == len(library.profile().ratings()) == 1
    assert "Took back 1 page, 1 rating" in visitor.press("Undo this import").text
    assert visitor.press("Import", file=(io.BytesIO(b"\x89PNG\0\0"), "cat.png")).status == 400
    assert library.profile().ratings() == []


def test_downloads_restore_the_library(visitor, reader, tmp_path):
    for link in visitor.open("/transfer").html.select('a[href^="/export/"]'):
        with visitor.client.get(link["href"]) as response:
            (tmp_path / response.headers["Content-Disposition"].partition("=")[2]).write_bytes(response.data)
    assert "baking/2" in (tmp_path / "likelier-ratings.csv").read_text("utf-8-sig")
    assert b"<opml" in (tmp_path / "likelier-sources.opml").read_bytes()
    with Library(tmp_path / "likelier-backup.db") as backup, Library(tmp_path / "new.db") as new:
        new.imports.add(tmp_path / "likelier-export.jsonl")
        assert backup.profile().count_by_stars() == new.profile().count_by_stars() == {5: 3}


def test_a_feed_address_works_until_it_is_revoked(visitor, reader):
    address = visitor.open("/transfer").press("Make a feed address").html.find(attrs={"name": "feed"})["value"]
    assert visitor.client.get(address).mimetype == "application/atom+xml"
    visitor.press("Revoke")
    assert visitor.client.get(address).status_code == 404


def test_an_owner_adds_a_member_who_cannot_manage_sources(visitor, new_visitor, library):
    assert "differ" in visitor.open("/account").press("Make my account", name="a", password="x" * 8, again="y").text
    visitor.press("Make my account", name="ada", password="long enough", again="long enough")
    visitor.press("Add member", member="bo", password="first try").press("Set password", password="long enough")
    member = new_visitor()
    assert log_in(member, "bo", "first try").status == 403
    assert "first try" not in member.response.text
    assert "Only its owner can add sources" in log_in(member, "bo").text
    assert member.open("/sources", "POST", data={"url": "example.org"}).status == 403
    assert member.open("/account/members/password", "POST", data={"name": "bo", "password": "x" * 8}).status == 400
    visitor.press("Remove")
    assert member.open("/").html.h1.text == "Log in"


def test_a_token_is_shown_once_and_can_be_revoked(visitor, library):
    library.accounts.add("ada", "long enough")
    log_in(visitor, "ada", path="/account").press("Make token", token="phone")
    secret = visitor.html.find(attrs={"name": "secret"})["value"]
    assert library.accounts.identify("token", secret) == 1
    assert secret not in visitor.open("/account").response.text
    visitor.press("Revoke")
    assert library.accounts.identify("token", secret) is None


def test_logging_in_leads_only_to_our_own_pages(visitor):
    for target in ["//example.org/", "/\\example.org", "https://example.org/", "/\t/x", "/logout"]:
        assert visitor.client.get("/login", query_string={"next": target}).location == "/"


def test_the_theme_is_remembered(visitor):
    assert visitor.open("/saved").press("Dark").html.html["data-theme"] == "dark"
    assert visitor.html.h1.text == "Saved"


def test_an_upload_keeps_a_private_source_only_where_that_is_permitted(new_visitor, library, tmp_path):
    with Library(tmp_path / "old.db") as old:
        old.sources.add("http://127.0.0.1:9/", allow_private=True)
        old.exports.everything(export := io.BytesIO())
    for permitted in (False, True):
        new_visitor(permit_private=permitted).open("/").press("Import", file=(io.BytesIO(export.getvalue()), "all"))
        assert any(source.allow_private for source in library.sources.list()) == permitted
