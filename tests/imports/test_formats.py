"""Each format, as its program writes it and as Windows and spreadsheets save it again."""

import gzip
import io
import json

import pytest
from import_samples import SAMPLES, TITLE, A, B, records_of, zipped
from shared_data import SHARED, needs_shared

from likelier.common.errors import BadInput
from likelier.profile.formats.records import ImportedPage, Skip

APPS = ("karakeep", "linkwarden", "wallabag")
SAVED_AGAIN = {
    "as is": lambda text: text.encode(),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
    "ZIP": lambda text: zipped({"folder/export.txt": text, "__MACOSX/._export.txt": "\0\5", "cover.png": "\0"}),
}


def summary(data):
    format, records = records_of(data)
    return format, [
        (record.url, record.title, getattr(record, "vote", None) and record.vote.stars)
        for record in records
        if not isinstance(record, Skip)
    ]


@pytest.mark.parametrize("how", SAVED_AGAIN)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_in_every_form(name, how):
    text, format, stars = SAMPLES[name]
    assert summary(SAVED_AGAIN[how](text)) == (format, [(A, TITLE, stars[0]), (B, "Second", stars[1])])


@pytest.mark.parametrize(
    "data",
    [
        f'URL;Rating;Title\r\n{A};5,0;"{TITLE}"\r\n;;\r\n{B};2;Second\r\n'.encode("cp1252"),
        f"Link\tStars\tName\n{A}\t★★★★★\t{TITLE}\n{B}\t★★☆☆☆\tSecond\n".encode("utf-16"),
        f'sep=;\nMy list;;\n\n Rating ; Title ; Url \n5/5;"{TITLE}";{A}\n2 stars;Second;{B}\n'.encode(),
    ],
)
def test_a_rating_column_as_spreadsheets_save_it(data):
    assert summary(data) == ("csv", [(A, TITLE, 5), (B, "Second", 2)])


def test_a_rating_column_is_by_hand_and_an_empty_cell_is_a_saving():
    _, records = records_of(b"url,rating\na.example/1,1\na.example/2,\na.example/3,9\na.example/4,4.5\n,3\n")
    assert [record.vote[:2] for record in records[:2]] == [(1, False), (4, True)]
    assert [(record.row, record.reason[:12]) for record in records[2:]] == [
        (4, "A rating is "),
        (5, "A rating is "),
        (6, "No address"),
    ]


@pytest.mark.parametrize(
    "name", ["netscape", "pocket csv", "pocket html", "instapaper", "raindrop", "pinboard", "chrome", *APPS]
)
def test_dates_in_each_unit(name):
    assert [record.vote.at for record in records_of(SAMPLES[name][0])[1] if isinstance(record, ImportedPage)] == [
        1600000000,
        1500000000,
    ]


def test_notes_and_tags_are_the_text_and_a_folder_s_note_is_not():
    first, second = (record for record in records_of(SAMPLES["netscape"][0])[1] if isinstance(record, ImportedPage))
    assert (first.notes, second.notes) == ("A note\n\ncustard, sugar", "")


def test_a_stream_that_gives_a_few_bytes_at_a_time(library):
    class Drip(io.BytesIO):
        def read(self, size=-1):
            return super().read(min(size, 3))

    assert library.imports.add(Drip(SAMPLES["jsonl"][0].encode())).format == "jsonl"


def test_the_api_s_list_of_ratings_is_not_taken_for_stars():
    assert summary('{"items": [{"url": "https://a.example/", "rating": 1}]}')[1] == [
        ("https://a.example/", "a.example", 1)
    ]


def test_an_address_gives_a_missing_title_but_never_its_secrets():
    _, records = records_of("https://me:pw@a.example/2020/rye-sourdough_loaf.html?token=abc\nwww.b.example\n")
    assert [record.title for record in records] == ["rye sourdough loaf", "b.example"]


def test_pocket_s_zip_is_read_part_by_part_without_its_annotations():
    header = "title,url,time_added,cursor,tags,status\n"
    parts = {f"part_00000{n}.csv": f'{header}"Two\nlines",https://a.example/{n},1600000000,7,,unread\n' for n in (1, 0)}
    parts["annotations/part_000000.json"] = json.dumps([{"url": "https://a.example/0", "highlights": []}])
    assert summary(zipped(parts)) == ("pocket", [(f"https://a.example/{n}", "Two lines", 4) for n in (0, 1)])


def test_an_unreadable_part_of_a_zip_is_reported():
    _, records = records_of(zipped({"a.txt": "https://a.example/\nnonsense", "notes.txt": "Thanks for the fish"}))
    assert [record.reason.split(":")[0] for record in records if isinstance(record, Skip)] == ["notes.txt", "a.txt"]


def test_untidy_opml():
    _, records = records_of(
        """<opml><body><!-- <outline xmlUrl="https://gone.example/"/> -->
        <outline text="Folder"><outline text="Inner">
          <outline text="The "best" of all" title="a > b" XMLURL='feed://a.example/rss'>
          <outline type="rss" text="No address"/>
          <outline xmlUrl="mailto:me@a.example"/>
          <outline xmlUrl="https://b.example/rss" text="never closed/>
          <outline xmlUrl="https://hidden.example/rss"/>
          <outline xmlUrl=" https://c.example/?a=1&amp;b=2&c=3 "/>
        </body></opml>"""
    )
    assert [record.row for record in records if isinstance(record, Skip)] == [2, 3, 4]
    assert "never closed" in records[3].reason
    assert (records[0].url, records[4].url) == ("http://a.example/rss", "https://c.example/?a=1&b=2&c=3")


def test_a_link_that_is_never_closed_does_not_swallow_the_next():
    text = '<DT><A HREF="https://a.example/">One <b>bold</b> a < b\n<DT><A HREF=https://b.example/>Two'
    assert summary(text)[1] == [("https://a.example/", "One bold a < b", 4), ("https://b.example/", "Two", 4)]


def test_faulty_json_lines_are_skipped_by_line_number():
    lines = [b"oops", b'{"url": "https://a.example/", "title": "\\ud800\\u0000x"}', b"", b"[1]", b'{"url": 5}']
    lines += [b'{"url": "https://b.example/"}', b'{"url": "https://c.example/", "text": "\xff"}', b"[" * 100_000]
    format, records = records_of(b"\n".join(lines))
    assert (format, records[1].title) == ("jsonl", "? x")
    assert [record.row for record in records if isinstance(record, Skip)] == [1, 4, 5, 7, 8]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        (b"Dear diary,\nnothing happened.", "no url column"),
        (b"<html><body><a href='https://a.example/'>a page</a>", "not a list of bookmarks"),
        (b'[{"name": "x"}]', "no list of addresses"),
        (zipped({"[Content_Types].xml": "<Types/>"}), "save it as CSV"),
        (zipped({}), "no file of links"),
    ],
)
def test_an_unknown_file_gets_the_cause_and_the_formats(data, cause):
    with pytest.raises(BadInput, match=f"{cause}.*Likelier reads .*Pocket"):
        records_of(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(SAMPLES["jsonl"][0].encode())[:-9], "cut short"),
        (zipped({"a.csv": SAMPLES["pocket csv"][0]})[:-30], "cut short"),
        (SAMPLES["opml"][0][:-40], "cut short"),
        (SAMPLES["pinboard"][0].replace(":", ";", 1), "not valid JSON on line"),
        (b"<?xml version='1.0'?><rss version='2.0'/>", "is a feed"),
        ('url,title\nhttps://a.example/,"open\n', "line 2 opens a quote"),
        ("https://a.example/,5\nhttps://b.example/,1\n", "names the columns"),
        ("https://a.example/,Rye bread\nhttps://b.example/,Oat cakes\n", "names the columns"),
        ('{"version": "https://jsonfeed.org/version/1.1", "items": [{"url": "https://a.example/"}]}', "is a feed"),
        ('{"likelier": 99}\n', "newer release"),
    ],
)
def test_a_damaged_or_ambiguous_file_is_refused(data, cause):
    with pytest.raises(BadInput, match=cause):
        records_of(data)


@needs_shared
@pytest.mark.parametrize(
    ("name", "read", "added", "skipped"),
    [
        ("Subs.opml", 207, 205, 0),
        ("chromium_nested.htm", 18, 18, 0),
        ("feedly_macintosh_initial.json", 20, 20, 0),
        ("firefox_nested.htm", 24, 21, 3),
        ("instapaper-export.csv", 4, 4, 0),
        ("pinboard_export", 3, 3, 0),
        ("pocket.csv", 7, 7, 0),
        ("ril_export.html", 2, 2, 0),
        ("safari_folded.htm", 3, 3, 0),
    ],
)
def test_real_exports(library, name, read, added, skipped):
    data = (SHARED / "imports" / name).read_bytes()
    first, again = (library.imports.add(io.BytesIO(data)) for _ in range(2))
    assert (first.read, first.added, len(first.skipped)) == (read, added, skipped)
    assert (again.read, again.added) == (read, 0)


@pytest.mark.parametrize("name", ["Rating (1-5)", "Ratings", "Star rating", "my_score"])
def test_a_dislike_stays_one_under_another_name_for_ratings(name):
    _, links = summary(f"url,{name}\n{A},1\n{B},5\n".encode())
    assert [stars for *_, stars in links] == [1, 5]


def test_a_score_of_another_kind_is_no_rating():
    _, links = summary(f"url,score\n{A},1\n{B},512\n".encode())
    assert [stars for *_, stars in links] == [4, 4]


def test_ratings_after_a_space_are_not_taken_for_titles():
    with pytest.raises(BadInput, match="url,rating"):
        records_of(f"{A} 1\n{B} 5\n".encode())


def test_a_json_line_with_a_rating_and_no_text_is_a_private_rating():
    lines = {"url": A, "rating": 1}, {"url": B, "rating": 1, "text": "A review"}
    _, (link, page) = records_of("\n".join(map(json.dumps, lines)).encode())
    assert (link.vote.stars, link.private, page.vote, page.private) == (1, True, None, False)
