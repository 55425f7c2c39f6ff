"""What the exports of feed readers and read-later apps hold beside their links, and files of no known program."""

import json

import pytest
from import_samples import SAMPLES, A, B, import_pages, json_lines, ratings_of, records_of, stream, zipped

from likelier.common.dates import iso
from likelier.common.errors import BadInput
from likelier.common.records import Enclosure
from likelier.profile.formats import streams, zip_files
from likelier.profile.formats.records import Skip

TEXT = "A keeper should heft the hive in January, and offer fondant if it feels light. " * 4
HTML = f'<h2>Winter</h2><p onclick="x()">{TEXT}<a href="/more">More</a></p><script>alert(1)</script>'
STATE = "user/-/state/com.google/"


def add(library, data):
    return library.imports.add(stream(data if isinstance(data, str | bytes) else json.dumps(data)))


def links(data):
    records = records_of(data if isinstance(data, str | bytes) else json.dumps(data))[1]
    return [(one.url, one.title, one.vote.stars) for one in records if not isinstance(one, Skip)]


def omnivore(count, html=HTML):
    rows = [
        {"slug": f"s{n}", "url": f"{A}/{n}", "savedAt": "2024-10-18T20:44:54Z", "author": "Ann"} for n in range(count)
    ]
    parts = {f"metadata_{n}_to_{n + 20}.json": json.dumps(rows[n : n + 20]) for n in range(0, count, 20)}
    return zipped(parts | {f"content/s{n}.html": html for n in range(count)} | {"highlights/s0.md": "> my words"})


SAVED_COPIES = {
    "wallabag": [{"is_archived": 0, "url": f"{A}/0", "content": HTML, "published_by": ["Ann"], "tags": ["my words"]}],
    "wallabag CSV": "Title;URL;Content;Tags;MIME Type;Language;Creation date;Author\n"
    f'Bees;{A}/0;"{HTML.replace(chr(34), chr(39))}";my words;text/html;en;"01/02/2024 10:00:00";Ann\n',
    "Omnivore": omnivore(1),
}


@pytest.mark.parametrize("name", SAVED_COPIES)
def test_a_saved_copy_is_kept_with_its_notes_and_is_not_fetched(library, name):
    add(library, SAVED_COPIES[name])
    page = library.pages.get(f"{A}/0", text=True, html=True)
    assert (page.authors, "fondant" in page.text, page.text.endswith("my words")) == (["Ann"], True, True)
    assert "<h2>Winter</h2>" in page.html and 'href="https://a.example/more"' in page.html
    assert "alert" not in page.html + page.text and "onclick" not in page.html
    assert library.sources.progress().waiting == 0


def test_wallabag_s_apology_is_no_copy():
    content = 'wallabag can\'t retrieve contents for this article. Please <a href="https://doc.example/">see why</a>.'
    [page] = records_of(json.dumps([{"is_archived": 0, "url": A, "content": content * 2}]))[1]
    assert (page.kind, page.html) == ("bookmark", "")


def test_linkwarden_s_text_tags_and_feeds(library):
    link = {"name": "Bees", "description": "To try", "url": A, "textContent": TEXT, "tags": [{"name": "apiary"}]}
    collection = {"name": "Hobby", "links": [link], "rssSubscriptions": [{"url": B, "name": "Diary"}]}
    add(library, {"collections": [collection], "pinnedLinks": []})
    assert library.pages.get(A, text=True).text == f"{TEXT.strip()}\n\nTo try\n\napiary"
    assert [(source.url, source.title, source.folder) for source in library.sources.list()] == [(B, "Diary", "Hobby")]


def test_a_zip_s_limits_count_only_the_files_that_are_read(monkeypatch):
    monkeypatch.setattr(zip_files, "MAX_PARTS", 3)
    monkeypatch.setattr(streams, "MAX_FILE_BYTES", 5000)
    assert len(links(omnivore(60))) == 60
    assert len(links(zipped({"links.txt": A, "film.mp4": bytes(range(256)) * 100}, method=0))) == 1


def reader_file(stream_id, *states):
    items = [
        {"title": f"Q&amp;A {n}", "canonical": [{"href": f"{A}/{n}"}], "categories": categories}
        for n, categories in enumerate(states)
    ]
    return {"id": stream_id, "items": items}


@pytest.mark.parametrize(
    ("stream_id", "stars"),
    [
        ("user/ann/state/org.freshrss/starred", [5, 4]),
        ("user/ann/state/org.freshrss/feed/2", [5]),
        (f"{STATE}reading-list", [5]),
        (f"{STATE}starred", [5, 5]),
    ],
)
def test_only_starred_items_are_stars(stream_id, stars):
    file = reader_file(stream_id, [f"{STATE}read", f"{STATE}starred"], [f"{STATE}unread", "user/-/label/Later"])
    assert [link[2] for link in links(file)] == stars


def test_freshrss_s_feed_without_states_has_no_stars_and_its_titles_are_html():
    assert links(reader_file("user/ann/state/org.freshrss/feed/2", [])) == []
    assert links(reader_file("user/ann/state/org.freshrss/starred", [])) == [(f"{A}/0", "Q&A 0", 5)]


def test_stars_are_saved_until_their_import_is_undone(library):
    report = add(library, SAMPLES["wallabag"][0])
    assert [page.url for page in library.profile().marked("saved")] == [A]
    library.imports.undo(report.id)
    assert library.profile().marked("saved") == []


@pytest.mark.parametrize(
    "header", ["Channel Id,Channel Url,Channel Title", "Kanal-ID,Kanal-URL,Kanaltitel", "ID,渠道,名"]
)
def test_youtube_s_subscriptions_are_feeds(library, header):
    table = f"{header}\nUCa-1,http://www.youtube.com/channel/UCa-1,Hive Diary\n\n"
    history = json.dumps([{"title": "Watched", "titleUrl": "https://www.youtube.com/watch?v=1"}])
    report = add(library, zipped({"Takeout/subscriptions.csv": table, "Takeout/watch-history.json": history}))
    feed = "https://www.youtube.com/feeds/videos.xml?channel_id=UCa-1"
    assert [(source.url, source.title) for source in library.sources.list()] == [(feed, "Hive Diary")]
    assert (report.format, ratings_of(library), len(report.skipped)) == ("youtube", [], 1)


@pytest.mark.parametrize(
    "data",
    [
        f"Picture,Post title,Where\n{B},Rye,{A}\n",
        f"Name,Address,Website\nRye,1 High Street,{A}\n",
        f"My list\n\nName\tSite\nRye\t{A.removeprefix('https://')}\n",
        {"data": {"saves": [{"title": "Rye", "page": {"permalink": A}, "images": [{"src": B}]}]}},
        {"folders": [{"name": "Food", "links": [{"name": "Rye", "target": A}]}], "trash": [{"target": B}]},
        {"list": {"101": {"given_url": A, "given_title": "Rye"}}},
    ],
)
def test_addresses_are_found_by_their_content(data):
    assert links(data) == [(A, "Rye", 4)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"metadata": {}, "history": [{"url": A, "visit_count": 2}]}, "only 'history'"),
        (f"{A},ann,hunter22\n{B},ann,swordfish\n", "no header"),
        (f'```json\n["{A}"]\n```', "code fence"),
        (f"Seite,Urteil\n{A},1\n{B},5\n", "'Urteil' may hold ratings"),
        (f"Banks,My bank,ann@mail.example,hunter22,,\nShops,Shop,ann,x,{A},\n", "no header|no url column"),
    ],
)
def test_a_guess_is_not_made_where_it_could_do_harm(data, cause):
    with pytest.raises(BadInput, match=cause):
        links(data)


def dates(*texts):
    return [iso(page.published)[:10] for page in records_of(json_lines({"url": A, "published": d} for d in texts))[1]]


def test_day_and_month_are_told_apart_from_the_whole_file():
    assert dates("11/02/2024", "2020-01-02", "25/12/2023 10:00") == ["2024-02-11", "2020-01-02", "2023-12-25"]
    assert dates("12/25/23", "11/2/24") == ["2023-12-25", "2024-11-02"]
    assert dates("25/12/2023", "12/25/2023", "5/5/2020", "01.02.2024") == ["2023-12-25"] * 2 + [
        "2020-05-05",
        "2024-02-01",
    ]
    for texts in (["11/02/2024"], ["25/12/2023", "11-02-2024", "12/25/2023"]):
        with pytest.raises(BadInput, match=r"11.02.2024.*day or its month"):
            dates(*texts)


def test_json_lines_keep_their_html_authors_and_enclosure(library):
    enclosure = {"url": "https://a.example/1.mp3", "type": "audio/mpeg", "seconds": 1800}
    faulty = {"url": B, "html": HTML, "text": "Given", "authors": [None], "enclosure": "javascript:alert(1)"}
    import_pages(
        library, [{"url": A, "html": HTML, "authors": ["Ann", {"name": "Bo"}], "enclosure": enclosure}, faulty]
    )
    page, other = (library.pages.get(url, text=True, html=True) for url in (A, B))
    assert (page.authors, page.enclosure, page.minutes) == (["Ann", "Bo"], Enclosure(**enclosure), 30)
    assert (other.text, other.authors, other.enclosure) == ("Given", [], None)
    assert all("fondant" in one.html and "script" not in one.html for one in (page, other))


def test_opml_keeps_nested_folders_both_ways(library):
    library.sources.add("https://known.example/")
    report = add(
        library,
        f"""<opml><head><title/></head><body><outline text="Food"><outline title="Sweet"><outline xmlUrl="{A}"/>
        </outline><outline xmlUrl="https://known.example/"/></outline><outline xmlUrl="{B}"/>
        <outline xmlUrl="https://c.example/" category="/Boats"/></body></opml>""",
    )
    folders = {source.url: source.folder for source in library.sources.list()}
    assert list(folders.values()) == ["Food", "Food / Sweet", None, "Boats"]
    assert {source.url: source.folder for source in records_of(library.exports.sources())[1]} == folders
    assert b'text="Sweet"' in library.exports.sources()
    library.imports.undo(report.id)
    assert [source.folder for source in library.sources.list()] == [None]
