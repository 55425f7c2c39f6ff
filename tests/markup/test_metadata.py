"""Titles, dates, languages, links and robots' tags."""

import pytest

from likelier.common.dates import iso
from likelier.content.html import read_html

URL = "https://www.daily.example/a/b?q=1"


def read(html, url=URL):
    return read_html(html, url)


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>\n Bread &amp; butter </title>", "Bread & butter"),
        ("<title>Bread | The Baker</title>", "Bread"),
        ("<title>Bread | The Baker</title><h1>The Baker</h1>", "Bread"),
        ("<title>Bread | The Baker</title><h1>The Baker</h1><h2>Bread</h2>", "Bread"),
        ("<title>Daily » Bread</title>", "Bread"),
        ("<title>Baker - How to bake bread</title><h1>How to bake bread</h1>", "How to bake bread"),
        ("<title>Bread - a history</title><h1>Bread - a history</h1>", "Bread - a history"),
        ("<title>json — An encoder — Python 3 docs</title><h1>json — An encoder</h1>", "json — An encoder"),
        ("<title>Bread - Food - Baker</title><meta property=og:title content=Bread>", "Bread"),
        ("<title>Baker | Bread</title><meta property=og:site_name content=Baker>", "Bread"),
        ("<title>Baker: How to bake good bread</title><h1>How to bake good bread</h1>", "How to bake good bread"),
        ("<title>Ka\u0308se\x07</title>", "Käse"),
        ("<title>Well-fed starters</title>", "Well-fed starters"),
        ("<svg><title>Logo</title></svg><h1>Bread</h1>", "Bread"),
        ("<p>No title", ""),
    ],
)
def test_title(html, title):
    assert read(html).title == title


@pytest.mark.parametrize(
    "html",
    [
        '<meta property="article:published_time" content="2024-07-01T02:00:00+02:00"><time datetime=2020-01-01>',
        '<script type="application/ld+json">{"@graph": [{"datePublished": "2024-07-01"}]}</script>',
        '<meta property="article:published_time" content="soon"><meta name=DC.date content="2024-07-01">',
        "<aside><time datetime=2020-01-01></time></aside><article><time datetime=2024-07-01></time></article>",
        "<span itemprop=datePublished>July 1, 2024</span>",
    ],
)
def test_published(html):
    assert iso(read(html).published) == "2024-07-01T00:00:00Z"


def test_published_by_address_or_not_at_all():
    assert iso(read("", "https://a.example/2024/07/01/bread").published) == "2024-07-01T00:00:00Z"
    assert read("<div class=comments><time datetime=2020-01-01>", "https://a.example/2024/07/bread").published is None


@pytest.mark.parametrize(
    ("html", "language"),
    [
        ("<html lang=DE-at>", "de"),
        ("<html xml:lang=zh_CN>", "zh"),
        ("<meta http-equiv=Content-Language content='fr, en'>", "fr"),
        ("<html lang='{{ lang }}'>", None),
        ("<html lang>", None),
    ],
)
def test_language(html, language):
    assert read(html).language == language


@pytest.mark.parametrize(
    ("html", "wishes"),
    [
        ("<meta name=ROBOTS content='NoIndex, follow'>", (True, False)),
        ("<meta name=robots content=index><meta name=robots content=nofollow>", (False, True)),
        ("<meta name=robots content=none>", (True, True)),
        ("<meta name=likelier content=noindex>", (True, False)),
        ("<meta name=robots content='max-image-preview: none'><meta name=otherbot content=noindex>", (False, False)),
    ],
)
def test_robots(html, wishes):
    document = read(html)
    assert (document.noindex, document.nofollow) == wishes


@pytest.mark.parametrize(
    ("content", "target"),
    [("0; URL='/new'", "/new"), ("2,url=c#x", "/a/c"), ("0;/new", "/new"), ("5", None), ("900; url=/logout", None)],
)
def test_refresh(content, target):
    assert read(f'<meta http-equiv=Refresh content="{content}">').refresh == (
        target and "https://www.daily.example" + target
    )


def test_links():
    html = """<base href=/docs/><nav><a href=/>home</a></nav><a href=x#top>x</a><a href=" x ">x</a><a href=#top>top</a>
    <a href=mailto:a@b.example>m</a><a href="javascript:go()">j</a><a href="http://[">bad</a><a href>empty</a>
    <a rel="ugc NoFollow" href=/spam>s</a><map><area href=//Other.example:443/ü></map>
    <main><p>The first of two paragraphs, which has <a href=../deep>a link</a> in it.<p>The second paragraph.</main>"""
    site = "https://www.daily.example"
    assert read(html).links == (f"{site}/deep", f"{site}/", f"{site}/docs/x", "https://other.example/%C3%BC")
    assert read_html(html, URL, links=False).links == ()


def test_the_same_reference_is_resolved_against_each_page():
    html = "<a href=/x>a</a><a href=y>b</a><a href=?z>c</a><a href=//c.example>d</a><a href=https:w>e</a>"
    for scheme, folder in ("https", "a.example/one"), ("https", "a.example/two"), ("http", "b.example:81/one"):
        here = f"{scheme}://{folder}"
        last = f"{here}/w" if scheme == "https" else "https://w/"
        expected = f"{here[:-4]}/x", f"{here}/y", f"{here}/page?z", f"{scheme}://c.example/", last
        assert read(html, f"{here}/page").links == expected


def test_frames_are_links():
    assert read("<frameset><frame src=/menu></frameset>").links == ("https://www.daily.example/menu",)


def test_feeds():
    html = """<link rel=alternate type=application/rss+xml href=/rss>
    <link rel=alternate type=application/rss+xml href=/rss>
    <link rel="ALTERNATE home" type="application/atom+xml; charset=utf-8" href=/atom>
    <link rel=alternate type=application/json href=/feed.json><link rel=alternate hreflang=de href=/de>
    <link rel=alternate type=application/json href=/wp-json/wp/v2/posts/1>"""
    assert read(html).feeds == tuple(f"https://www.daily.example/{name}" for name in ("rss", "atom", "feed.json"))


def test_a_banners_headline_is_not_the_title():
    html = "<title>Assert | The Runtime Manual</title><header><h1>The Runtime Manual</h1></header>"
    html += "<main><h2>Assert</h2><p>This module has functions that check what must always be true.</p></main>"
    assert read_html(html, "https://example.org/assert").title == "Assert"
