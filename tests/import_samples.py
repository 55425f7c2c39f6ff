"""The same two links in each format that `import` reads, and ways to hand a file to it."""

import gzip
import io
import json
import zipfile

from click.testing import CliRunner

from likelier.cli.main import likelier
from likelier.profile.formats.detect import read
from likelier.profile.formats.streams import CountingStream

A, B = "https://a.example/crème", "https://b.example/?x=1&copy=2"
TITLE = "Crème brûlée, “déjà” vu & more"
_FEED = {"feed_url": "https://a.example/feed", "username": "ann", "password": "made-up"}
_ESCAPED = TITLE.replace("&", "&amp;")


def _json(value):
    return json.dumps(value, indent=1, ensure_ascii=False)


def json_lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


# Name: the file, the format that it is reported as, and the stars of its two links.
SAMPLES = {
    "netscape": (
        f"""<!DOCTYPE NETSCAPE-Bookmark-file-1>
<DL><p>
<DT><A HREF="place:sort=8">Recent</A>
<DT><A HREF="{A}" ADD_DATE="1600000000000000" TAGS="custard,sugar">{_ESCAPED}</A>
<DD>A note
<DT><H3>Folder</H3>
<DD>About the folder
<DL><p><DT><A HREF="{B}" ADD_DATE="1500000000" ICON="data:image/png;base64,AA==">Second</A>
</DL><p></DL>""",
        "bookmarks",
        (4, 4),
    ),
    "chrome": (
        _json(
            {
                "roots": {
                    "bookmark_bar": {"children": [{"name": TITLE, "url": A, "date_added": "13244473600000000"}]},
                    "other": {"children": [{"name": "Second", "url": B, "date_added": "13144473600000000"}]},
                }
            }
        ),
        "bookmarks",
        (4, 4),
    ),
    "pocket csv": (
        f'title,url,time_added,tags,status\n"{TITLE}",{A},1600000000,a|b,unread\nSecond,{B},1500000000,,archive\n',
        "pocket",
        (4, 4),
    ),
    "pocket html": (
        f"""<!DOCTYPE html><title>Pocket Export</title><h1>Unread</h1><ul>
<li><a href="{A}" time_added="1600000000" tags="">{_ESCAPED}</a></li>
<li><a href="{B}" time_added="1500000000" tags="">Second</a></li></ul>""",
        "pocket",
        (4, 4),
    ),
    "instapaper": (
        f'URL,Title,Selection,Folder,Timestamp,Tags\n{A},"{TITLE}",,Starred,1600000000,[]\n'
        f",By mail,,Unread,1,[]\n{B},Second,,Recipes,1500000000,[]\n",
        "instapaper",
        (5, 4),
    ),
    "instapaper html": (
        f"""<html><title>Instapaper: Export</title><h1>Starred</h1><ol><li><a href="{A}">{_ESCAPED}</a></ol>
<h1>Archive</h1><ol><li><a href="{B}">Second</a></ol>""",
        "instapaper",
        (5, 4),
    ),
    "raindrop": (
        "id,title,note,excerpt,url,tags,created,cover,highlights,favorite\n"
        f'1,"{TITLE}",,Sweet,{A},"a, b",2020-09-13T12:26:40.000Z,,,false\n'
        f"2,Second,,,{B},,2017-07-14T02:40:00Z,,,TRUE\n",
        "raindrop",
        (4, 5),
    ),
    "pinboard": (
        _json(
            [
                {"href": A, "description": TITLE, "extended": "", "time": "2020-09-13T12:26:40Z", "tags": "a b"},
                {"href": B, "description": "Second", "time": "2017-07-14T02:40:00Z", "toread": "yes"},
            ]
        ),
        "pinboard",
        (4, 4),
    ),
    "starred": (
        _json(
            {
                "items": [
                    {"title": TITLE, "canonical": [{"href": A}], "content": {"content": "<p>Burnt <b>cream</b></p>"}},
                    {"title": "Second", "alternate": [{"href": B}], "summary": {"content": "Short"}},
                ]
            }
        ),
        "starred",
        (5, 5),
    ),
    "opml": (
        f"""<?xml version="1.0"?>
<opml version="1.0"><body><outline text="Food"><outline text="{TITLE}" xmlUrl="{A}"/></outline>
<outline title="Second" xmlUrl="{B}"/>
</body></opml>""",
        "opml",
        (None, None),
    ),
    "karakeep": (
        json.dumps(
            {
                "bookmarks": [
                    {"createdAt": 1600000000, "title": TITLE, "tags": ["a"], "content": {"type": "link", "url": A}},
                    {"createdAt": 1550000000, "title": "A note", "content": {"type": "text", "text": "Buy oats"}},
                    {"createdAt": 1500000000, "title": "Second", "content": {"type": "link", "url": B}, "note": None},
                ],
                "lists": [],
            }
        ),
        "karakeep",
        (4, 4),
    ),
    "linkwarden": (
        json.dumps(
            {
                "username": "ann",
                "collections": [
                    {"name": "Food", "links": [{"name": TITLE, "url": A, "createdAt": "2020-09-13T12:26:40.000Z"}]},
                    {"name": "More", "links": [{"name": "Second", "url": B, "importDate": "2017-07-14T02:40:00Z"}]},
                ],
                "pinnedLinks": [{"name": "Second", "url": B}],
            }
        ),
        "linkwarden",
        (4, 5),
    ),
    "wallabag": (
        _json(
            [
                {
                    "is_archived": 0,
                    "is_starred": 1.0,
                    "title": TITLE,
                    "url": A,
                    "created_at": "2020-09-13T14:26:40+02:00",
                },
                {"is_archived": 1, "is_starred": 0, "title": "Second", "url": B, "created_at": "2017-07-14T02:40:00Z"},
            ]
        ),
        "wallabag",
        (5, 4),
    ),
    "miniflux": (
        json.dumps(
            {
                "total": 3,
                "entries": [
                    {"feed_id": 1, "status": "read", "starred": star, "title": title, "url": url, "feed": _FEED}
                    for star, title, url in ((True, TITLE, A), (False, "Unread", f"{A}/2"), (True, "Second", B))
                ],
            }
        ),
        "miniflux",
        (5, 5),
    ),
    "bibtex": (
        f"""% From https://refs.example/
@article{{one,
  Title = {{Cr{{\\`e}}me br\\^ul\\'{{e}}e, ``d{{\\'e}}j\\`a'' {{vu}} \\& more}},
  url = {{{A}}},
}}
@misc{{one, title = "Second", howpublished = {{\\url{{{B}}}}}}}
""",
        "bibtex",
        (4, 4),
    ),
    "ris": (
        f"Provider: A press\n\nTY  - JOUR\nTI  - {TITLE}\nUR  - {A}\nER  - \n\n"
        f"TY  - ELEC\nT1  - Second\nUR  - {B}\nER  -\n",
        "ris",
        (4, 4),
    ),
    "own names": (f'Nr;Titel;Webseite;Bewertung\n1;"{TITLE}";{A};5\n2;Second;{B};1\n', "csv", (5, 1)),
    "list": (f"# To read\n{A} {TITLE}\n\n- [Second]({B})\n", "list", (4, 4)),
    "own csv": (f'url,rating,title\n{A},5,"{TITLE}"\n{B},1,Second\n', "csv", (5, 1)),
    "jsonl": (
        json_lines([{"url": A, "title": TITLE}, {"url": B, "title": "Second", "text": "."}]),
        "jsonl",
        (None, None),
    ),
}


def stream(data):
    return io.BytesIO(data.encode() if isinstance(data, str) else data)


def records_of(data):
    contents = read(CountingStream(stream(data)))
    return contents.format, list(contents.records)


def zipped(files, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as packed:
        for name, content in files.items():
            packed.writestr(zipfile.ZipInfo(name), content, method)
    return out.getvalue()


def import_pages(library, records):
    return library.imports.add(stream(json_lines(records)))


def ratings_of(library, profile="default"):
    """Address, stars and whether imported; oldest first."""
    return [(one.page.url, one.stars, one.imported) for one in library.profile(profile).ratings(limit=1000)][::-1]


_SPLINTERS = [*"\"'<>&,;\t\r\n\0\\{}[]#=/ ", "\\ud800", "&#xd800;", "&#0;", "null", "1e999", "-1", "[]", "{}", "<!--"]
_SPLINTERS += ["9" * 30, "http://", "%00", "%ff", "<a href=", "</body>", "<outline ", "\x85", "\u2028", "\ufeff", "²"]


def mutated(text, rng):
    """A file with a few random faults, sometimes packed before or after."""
    pack = rng.choice([bytes] * 6 + [gzip.compress, lambda data: zipped({"part.csv": data})])
    packed_first = rng.random() < 0.5
    data = bytearray(pack(text.encode()) if packed_first else text.encode())
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        other = rng.randrange(len(data) + 1)
        new = rng.choice([b"", rng.randbytes(1), data[other : other + 30], *[rng.choice(_SPLINTERS).encode()] * 3])
        data[at : at + rng.choice([0, 1, 1, 5, 40])] = new
    return bytes(data) if packed_first else pack(bytes(data))


def invoke(library, *arguments, **options):
    """Run a command in this process, which is much quicker than starting another."""
    arguments = ["--db", str(library.path), *map(str, arguments)]
    return CliRunner().invoke(likelier, arguments, catch_exceptions=False, **options)


def invoke_json(library, *arguments):
    return json.loads(invoke(library, *arguments, "--json").stdout)
