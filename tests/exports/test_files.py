"""Exports, and what importing them into a new library gives."""

import csv
import io
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from import_samples import SAMPLES, A, B, import_pages, invoke, invoke_json, ratings_of, stream
from samples import sample_page, sample_pages, store_pages

from likelier.cli.main import likelier
from likelier.common.errors import BadInput, Forbidden, StoreError
from likelier.profile.formats.archive_lines import VERSION
from likelier.service import Library
from likelier.store import pages as stored_pages
from likelier.store import predetermined

HOME = "http://localhost:9/"
KEY = "OWNERKEY"
LETTER = f"https://paid.example/1?token={KEY}"
EPISODE = {
    "url": "https://pod.example/1",
    "html": '<title>Oats</title><p>Soak <em>them</em> overnight.<a href="#n">1</a><img src="/a.png"><p id="n">Or not.',
    "authors": ["Ann Lee"],
    "image": "https://pod.example/a.png",
    "comments_url": "https://talk.example/1",
    "enclosure": {"url": "https://pod.example/1.mp3", "type": "audio/mpeg", "seconds": 600},
}
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def other(tmp_path):
    with Library(tmp_path / "other.db") as library:
        yield library


@pytest.fixture
def lived_in(library):
    """Some of everything that a library can hold."""
    [added] = library.sources.add(HOME, depth=2, delay=0.5, schedule="0 7 * * *", allow_private=True, title="A <&> B")
    library.sources.add("https://news.example/feed", folder="World / Daily", user_agent="Reader/1")
    [keyed] = library.sources.add(f"https://paid.example/feed?token={KEY}", title="Paid letters")
    library.sources.share(library.sources.add("https://club.example/feed?token=shared")[0].source.id)
    store_pages(library, [{"url": LETTER, "title": "Zither", "text": "Zither strings", "source_id": keyed.source.id}])
    import_pages(library, [EPISODE])
    library.sources.pause("https://news.example/feed")
    library.exports.set_public(HOME)
    records = sample_pages()
    store_pages(library, [r | {"source_id": added.source.id, "first_seen": 1_700_000_000} for r in records[:30]])
    import_pages(library, [r | {"published": "2024-05-01"} for r in records[30:]])
    with library._context.db.write():
        stored_pages.alias(library._context.db, library.pages.get(records[0]["url"]).id, "a-short.example/x")
    library.profiles.add("new").recommend()
    library.pages.set_predetermined(records[9]["url"])
    library.imports.add(stream(SAMPLES["starred"][0]))
    work = library.profiles.add("work")
    for profile, numbers in ((library.profile(), (20, 0, 5, 1)), (work, (2, 7, 12, 3))):
        for number, stars in zip(numbers, (5, 4, 5, 1), strict=True):
            profile.rate(records[number]["url"], stars)
    work.configure(scorer="classic", latest_three=True)
    work.mute("word", "helmet")
    work.mark(records[17]["url"], "hidden")
    work.mark(records[22]["url"], "saved")
    work.mute("author", "Ann Lee")
    work.mark(records[23]["url"], "read")
    work.record(records[24]["url"], "seen")
    work.record(records[25]["url"], "opened")
    work.prefer_source(HOME, "more")
    work.set_interest(work.taste().interests[0].id, "down")
    work.configure(learn_from_reading=False)
    library.imports.add(stream(f"url,rating,note\n{records[2]['url']},5,Worth a second look"), profile="work")
    return library


def everything(library):
    library.exports.everything(out := io.BytesIO())
    return out.getvalue()


def seen_by_user(library):
    profiles = [library.profile(name) for name in library.profiles.names()]
    return {
        "sources": [source.to_json() | {"next_crawl": None} for source in library.sources.list()],
        "tables": [[page.to_json() for page in library.pages.table(predetermined=on, text=True)] for on in (0, 1)],
        "profiles": [(p.name, p.settings(), p.mutes(), ratings_of(library, p.name)) for p in profiles],
        "marks": [[page.url for page in p.marked(mark)] for p in profiles for mark in ("saved", "hidden", "read")],
        "learnt": [(p.count_events(), list(p.source_preferences().values())) for p in profiles],
        "episode": library.pages.get(EPISODE["url"], html=True).to_json(),
        "lists": [[item.to_json() for item in p.recommend().items] for p in profiles],
    }


def test_everything_restores_the_same_library(lived_in, other):
    before = seen_by_user(lived_in)
    data = everything(lived_in)
    report = other.imports.add(stream(data), trust_private=True)
    assert (report.format, report.skipped, report.read) == ("likelier", [], data.count(b"\n") - 2)
    assert everything(other) == data
    assert seen_by_user(other) == before
    assert other.pages.get("https://a-short.example/x").url == sample_pages()[0]["url"]
    assert other.imports.add(stream(data)).added == lived_in.imports.add(stream(data)).added == 0


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_each_released_format_is_restored_whole(other, version):
    """Each fixture is an export of the same library, with all that its release could hold."""
    assert other.imports.add(FIXTURES / f"export-{version}.jsonl.gz", trust_private=True).skipped == []
    work = other.profile("work")
    assert [stars for _, stars, _ in ratings_of(other, "work")] == [5, 4, 5, 1]
    assert (work.settings().scorer, len(work.marked("saved"))) == ("classic", 1)
    assert ("word", "helmet") in work.mutes()
    assert other.sources.get(HOME).schedule == "0 7 * * *"
    assert len(predetermined.picks(other._context.db, other.profile("new").id)) > 1
    assert not other.as_account(99).pages.search("zither") and other.pages.search("zither")
    assert other.sources.get(f"https://paid.example/feed?token={KEY}").private
    if version > 1:
        assert (work.count_events(), len(work.marked("read")), work.settings().learn_from_reading) == (3, 2, False)
        assert "down" in [interest.level for interest in work.taste().interests]
        assert other.sources.get("https://news.example/feed").folder == "World / Daily"
        assert other.pages.get(EPISODE["url"]).authors == ["Ann Lee"]
    if version > 2:
        assert work.notes(sample_pages()[2]["url"]) == ["Worth a second look"]


def test_an_export_s_html_is_sanitised_again(lived_in, other):
    other.imports.add(stream(everything(lived_in).replace(b"<em>", b"<script>x()</script><em onclick=x()>")))
    assert other.pages.get(EPISODE["url"], html=True).html == lived_in.pages.get(EPISODE["url"], html=True).html


def test_a_member_s_export_holds_nothing_of_a_private_source(lived_in):
    lived_in.accounts.add("owner", "a long password")
    member = lived_in.as_account(lived_in.accounts.add("guest", "another password").id)
    paid = lived_in.sources.share(f"https://paid.example/feed?token={KEY}").id
    member.profile().rate(LETTER, 5)
    member.profile().mark(LETTER, "saved")
    member.profile().record(LETTER, "opened")
    member.profile().prefer_source(paid, "always")
    lived_in.sources.share(paid, False)
    for data in (everything(member), member.exports.ratings()):
        assert not any(word in data.decode() for word in (KEY, "paid.example", "Paid", "Zither"))
    assert member.imports.add(stream(LETTER)).added == 1
    assert member.pages.get(LETTER, text=True).text == ""


def test_a_restore_can_be_undone(lived_in, other):
    empty = everything(other)
    other.imports.undo(other.imports.add(stream(everything(lived_in)), trust_private=True).id)
    assert everything(other) == empty


@pytest.mark.parametrize("known_as", ["https://a-short.example/x", sample_pages()[0]["url"]])
def test_ratings_find_a_page_that_is_known_by_any_one_of_its_addresses(lived_in, other, known_as):
    import_pages(other, [{"url": known_as, "title": "Here first"}])
    assert other.imports.add(stream(everything(lived_in)), trust_private=True).skipped == []
    assert (known_as, 4, False) in ratings_of(other)


def test_an_untrusted_file_cannot_allow_private_addresses(lived_in, other):
    data = everything(lived_in).replace(b'"allow_private":false', b'"allow_private":true')
    assert "private address" in other.imports.add(stream(data)).skipped[0].reason
    assert [source.allow_private for source in other.sources.list()] == [False] * 3


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[: data.rindex(b"{")], "cut short"),
        (lambda data: data.replace(b'"rating":1', b'"rating":9'), "is damaged"),
        (lambda data: data.replace(b'"profile":"work"', b'"profile":"wok"'), "unknown profile"),
        (lambda data: data.replace(b'"preference":""', b'"preference":"FO("'), "character"),
        (lambda data: data + data, "more follows"),
        (lambda data: data.partition(b"\n")[2], "first line"),
        (lambda data: b"[" + b",".join(data.splitlines()) + b"]", "first line"),
    ],
)
def test_a_damaged_export_restores_nothing(lived_in, other, spoil, cause):
    empty = everything(other)
    with pytest.raises(BadInput, match=cause):
        other.imports.add(stream(spoil(everything(lived_in))))
    assert everything(other) == empty


def test_each_account_exports_only_its_own(lived_in, other):
    lived_in.accounts.add("owner", "a long password")
    member = lived_in.as_account(lived_in.accounts.add("guest", "another password").id)
    member.imports.add(stream("https://secret.example/diary"))
    member.profile().rate(rated := sample_page("code", 3)["url"], 2)
    secret = lived_in.exports.make_feed_secret()
    assert not any(word in everything(lived_in).decode() for word in ("secret.example", "guest", "scrypt", secret))
    assert not any(word in everything(member).decode() for word in (A, "localhost", "work", "baking"))

    other.accounts.add("owner", "a long password")
    moved = other.as_account(other.accounts.add("guest", "another password").id)
    moved.imports.add(stream(everything(member)))
    assert ratings_of(moved) == [("https://secret.example/diary", 4, True), (rated, 2, False)]
    assert len(moved.imports.add(stream(everything(lived_in))).skipped) == 5
    assert list(other.pages.table()) == other.sources.list() == []
    for refused in (member.exports.sources, lambda: member.exports.backup("x"), lambda: member.exports.set_public(1)):
        with pytest.raises(Forbidden):
            refused()


def test_sources_as_opml(library, other):
    library.imports.add(stream(SAMPLES["opml"][0]))
    library.sources.add("https://c.example/", title='"><outline xmlUrl="x"/> &amp;\x01x')
    library.sources.add("https://d.example/")
    other.imports.add(stream(library.exports.sources()))
    assert [source.url for source in other.sources.list()] == [A, B, "https://c.example/", "https://d.example/"]
    assert other.exports.sources() == library.exports.sources()


def test_ratings_as_csv_hold_no_formula_and_import_again(library, other):
    titles = ["=1+1", "+x", "-x", "@SUM(1)", "'=quoted", "'tis", 'a;=b,"c"']
    import_pages(library, [{"url": f"https://a.example/log#{n}", "title": title} for n, title in enumerate(titles)])
    for number in (6, 5, 4, 3, 2, 1, 0):
        library.profile().rate(f"https://a.example/log#{number}", number % 5 + 1)
    library.imports.add(stream(SAMPLES["instapaper"][0]))
    data = library.exports.ratings()
    assert not [cell for row in csv.reader(data.decode("utf-8-sig").splitlines()) for cell in row if cell[0] in "=+-@"]
    other.imports.add(stream(data))
    assert ratings_of(other) == ratings_of(library)
    assert other.exports.ratings() == data


@pytest.mark.parametrize("arguments", [["ratings"], ["sources"], ["everything", "-"]])
def test_a_terminal_gets_no_escape_codes(library, monkeypatch, capsys, arguments):
    title = "Rye\x1b[2J\x9b31m\u202ebread"
    store_pages(library, [{"url": A, "title": title, "text": title}])
    library.profile().rate(A, 5)
    library.sources.add(B, title=title)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    likelier(["--db", str(library.path), "export", *arguments], standalone_mode=False)
    shown = capsys.readouterr().out
    assert "bread" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_backup_is_one_state_of_the_library(lived_in, tmp_path):
    with closing(sqlite3.connect(lived_in.path)) as writer:
        writer.execute("DELETE FROM ratings")
        lived_in.exports.backup(path := tmp_path / "copy.db")
    assert [file.name for file in tmp_path.glob("*copy*")] == ["copy.db"]
    assert sys.platform == "win32" or path.stat().st_mode & 0o777 == 0o600
    with Library(path) as copy:
        assert seen_by_user(copy) == seen_by_user(lived_in)
        with pytest.raises(BadInput, match="in use"):
            lived_in.exports.backup(path)


def test_a_name_may_start_with_a_tilde(library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~links.txt").write_text(A, encoding="utf-8")
    assert library.imports.add("~links.txt").added == 1
    library.exports.backup("~copy.db")
    with Library("~copy.db") as copy:
        assert ratings_of(copy) == [(A, 4, True)]


def test_nothing_overwrites_the_library_or_leaves_half_a_file(library, tmp_path):
    (tmp_path / "link").hardlink_to(library.path)
    for path in (library.path, f"{library.path}-wal", f"{library.path}.lock", tmp_path / "link"):
        with pytest.raises(BadInput, match="the library itself"):
            library.exports.backup(path)
    with pytest.raises(StoreError, match="Cannot write"):
        library.exports.backup(tmp_path / "absent" / "copy.db")
    (old := tmp_path / "old.txt").write_text("old")
    with pytest.raises(KeyboardInterrupt), library.exports.replacing(old) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [file.read_text() for file in tmp_path.glob("*old*")] == ["old"]


def test_the_commands(lived_in, tmp_path):
    assert invoke(lived_in, "export").stdout == everything(lived_in).decode()
    invoke(lived_in, "export", tmp_path / "all.jsonl.gz")
    assert invoke_json(lived_in, "import", tmp_path / "all.jsonl.gz")["known"] == everything(lived_in).count(b"\n") - 2
    invoke(lived_in, "export", "-o", tmp_path / "work.csv", "--profile", "work")
    assert (tmp_path / "work.csv").read_bytes() == lived_in.exports.ratings("work")
    assert invoke(lived_in, "export", "sources").stdout == lived_in.exports.sources().decode()
    assert invoke(lived_in, "export", "rating").exit_code == 2
    assert invoke(lived_in, "backup", tmp_path).exit_code == 0
    assert len(list(tmp_path.glob("likelier-*.db"))) == 1
