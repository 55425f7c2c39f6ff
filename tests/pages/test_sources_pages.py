import time

from likelier.common.dates import DAY

KEYED = "https://example.org/feed?token=s3cr3tKey"


def test_old_pages_are_counted_and_removed_only_when_confirmed(visitor, stocked, monkeypatch):
    stocked.sources.add("example.org")
    before = stocked.pages.count()
    stocked.profile().rate(1, 5)
    later = time.time() + 400 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert f"Remove {before - 1} pages?" in visitor.open("/sources").press("Count them").text
    assert stocked.pages.count() == before
    assert f"Removed {before - 1} pages" in visitor.press(f"Remove {before - 1} pages").text
    assert "Nothing to remove" in visitor.press("Count them").text


def test_adding_a_followed_source_again_changes_nothing(visitor, library):
    [(before, _)] = library.sources.add("example.org/feed", depth=2, folder="News")
    typed = {"url": "example.org/feed", "depth": "5", "folder": "Other", "predetermined": "1"}
    assert "nothing was changed" in visitor.open("/sources/new").press("Add source", **typed).text
    after = library.sources.get(1)
    assert (after.depth, after.folder, after.predetermined) == (before.depth, "News", False)


def test_sources_are_named_and_grouped_by_folder(visitor, library):
    library.sources.add(["a.example", "b.example", "c.example"])
    library.sources.move(3, "art")
    visitor.open("/sources/2").press("Save name and folder", title="Bee <b>", folder="News")

    def headings():
        return [one.text for one in visitor.open("/sources").html.select("main h2, main h3")]

    assert headings() == ["art", "c.example", "News", "Bee <b>", "In no folder", "a.example"]
    visitor.press("Rename the folder", name="News")
    assert headings() == ["News", "Bee <b>", "c.example", "In no folder", "a.example"]


def test_the_owner_shares_a_private_source_and_takes_it_back(visitor, library):
    library.sources.add(KEYED)
    assert "Private" in visitor.open("/sources").text and library.as_account(2).sources.list() == []
    visitor.open("/sources/1").press("Share with members")
    assert [source.url for source in library.as_account(2).sources.list()] == ["https://example.org/"]
    visitor.press("Make it private")
    assert library.as_account(2).sources.list() == []


def test_a_profile_says_how_much_of_a_source_it_wants(visitor, library):
    library.sources.add(["a.example", "b.example"])
    visitor.open("/sources").press("Always show", within=visitor.html.select(".source")[1])
    assert library.profile().source_preferences() == {2: "always"}
    assert visitor.open("/sources/2").html.select_one(".level [aria-pressed=true]").text == "Always show"
    assert visitor.open("/sources/2/level", "POST", data={"level": "never"}).status == 400
