import base64
import json
from html import escape

import pytest

from likelier.common.addresses import as_typed, key_of
from likelier.common.dates import parse_duration
from likelier.common.records import Enclosure
from likelier.content.html import fragment_text
from likelier.crawler.fetch.robots import tag_directives
from likelier.crawler.parse.bylines import author_names
from likelier.crawler.parse.entries import FeedEntry
from likelier.crawler.parse.feeds import read_json_feed, read_xml_feed
from likelier.crawler.urls import safety
from likelier.crawler.urls.parsed import parse
from likelier.crawler.urls.targets import unwrapped

SITE = "https://feed.example"
STORY, THREAD = "https://news.example/story", f"{SITE}/thread/1"
SPACES = """xmlns:media="http://search.yahoo.com/mrss/" xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"
    xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/"
    xmlns:slash="http://purl.org/rss/1.0/modules/slash/" """


def rss(*items, channel=""):
    body = "".join(f"<item>{item}</item>" for item in items)
    return read_xml_feed(f"<rss {SPACES}><channel>{channel}{body}</channel></rss>", f"{SITE}/feed").entries


def atom(entry, feed=""):
    text = f'<feed xmlns="http://www.w3.org/2005/Atom" {SPACES}>{feed}<entry>{entry}</entry></feed>'
    return read_xml_feed(text, f"{SITE}/feed").entries[0]


def posted(link, html):
    return rss(f"<title>A headline</title><link>{link}</link><description>{escape(html)}</description>")[0]


def episode(number, link=""):
    return f'<title>Part {number}</title><link>{link}</link><enclosure url="/{number}.mp3" type="audio/mpeg"/>'


def test_an_episode_has_its_length_and_the_shows_author_and_picture():
    show = '<itunes:author>The Bee Hour</itunes:author><itunes:image href="/cover.jpg"/>'
    [entry] = rss(episode(1, "/one") + "<itunes:duration>1:02:03</itunes:duration>", channel=show)
    assert (entry.url, entry.authors, entry.image) == (f"{SITE}/one", ("The Bee Hour",), f"{SITE}/cover.jpg")
    assert entry.enclosure == Enclosure(f"{SITE}/1.mp3", "audio/mpeg", 3723)
    assert FeedEntry.unpacked(entry.packed()) == entry


@pytest.mark.parametrize("link", ["", "/", "/show", "/{}.mp3"])
def test_episodes_with_no_page_of_their_own_lead_to_their_recordings(link):
    found = rss(*(episode(number, link.format(number)) for number in (1, 2)))
    assert [(entry.url, entry.has_own_page) for entry in found] == [(f"{SITE}/1.mp3", False), (f"{SITE}/2.mp3", False)]


def test_a_video_sites_entry():
    entry = atom(
        """<title>Bees</title><link href="/watch?v=1"/><media:group>
        <media:content url="/v/1" type="application/x-shockwave-flash"/><media:thumbnail url="/1.jpg" width="480"/>
        <media:description>0:00 Hive\n1:00 Queen &lt;3</media:description></media:group>""",
        feed="<author><name>Ann Lee</name><uri>/ann</uri></author>",
    )
    assert (entry.authors, entry.image) == (("Ann Lee",), f"{SITE}/1.jpg")
    assert entry.enclosure == Enclosure(f"{SITE}/watch?v=1", "text/html", None)
    assert entry.html == "<p>0:00 Hive<br>1:00 Queen &lt;3</p>"


def test_the_picture_is_the_widest_and_never_an_avatar_or_a_recording():
    sizes = {"avatar/ann": 900, "icon": 40, "small": 200, "large": 800}
    media = "".join(f'<media:content url="/{name}" medium="image" width="{width}"/>' for name, width in sizes.items())
    [entry] = rss(f'<link>/a</link>{media}<enclosure url="/paper.pdf" type="application/pdf"/>')
    assert (entry.image, entry.enclosure) == (f"{SITE}/large", None)


def test_a_json_feeds_details():
    recording = {"url": "/1.m4a", "mime_type": "audio/x-m4a", "duration_in_seconds": 61.4}
    items = [{"url": "/a", "image": "/a.png", "attachments": [7, recording]}, {"url": "/b", "author": {"name": "Bo"}}]
    first, second = read_json_feed(json.dumps({"authors": [{"name": "Ann"}], "items": items}), SITE).entries
    assert first.details == (("Ann",), f"{SITE}/a.png", None, (f"{SITE}/1.m4a", "audio/x-m4a", 61))
    assert second.authors == ("Bo",)


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("ann@mail.example (Ann Lee)", ["Ann Lee"]),
        ("Ann Lee <ann@mail.example>", ["Ann Lee"]),
        ("ann@mail.example", []),
        ("By Ann Lee and Bo Kim", ["Ann Lee", "Bo Kim"]),
        ("Ann Lee (MIT, USA), Bo Kim", ["Ann Lee", "Bo Kim"]),
        ("Lee, A. B., Kim, B.", ["Lee, A. B.", "Kim, B."]),
        ("Lee, Ann; Kim, Bo", ["Ann Lee", "Bo Kim"]),
        ("Food and Drink", ["Food and Drink"]),
        ("/u/ann", ["/u/ann"]),
    ],
)
def test_bylines(byline, names):
    assert list(author_names([byline])) == names


def test_durations():
    assert set(map(parse_duration, ["3723", "62:03", " 1:02:03.2", "PT1H2M3S", "1 h 2 min 3 s"])) == {3723}
    assert set(map(parse_duration, ["", "0", "soon", "-5", "nan", "9" * 400, "1:2:3:4"])) == {None}


LINKS = f'<a href="{STORY}">[link]</a> <a href="{THREAD}">[comments]</a>'
AGGREGATED = [
    (THREAD, f'<table><tr><td>submitted by <a href="/u/ann">/u/ann</a><br/>{LINKS}</td></tr></table>'),
    (
        THREAD,
        f'by ann<br>5 points | <a href="{THREAD}">3 comments</a><a href="{STORY}">{STORY}</a>',
    ),
    (
        THREAD,
        f'<p>Article URL: <a href="{STORY}">{STORY}</a><p>Comments URL: <a href="{THREAD}">{THREAD}</a><p>Points: 3',
    ),
    (STORY, f'<a href="{THREAD}">Comments</a>'),
]


@pytest.mark.parametrize(("link", "html"), AGGREGATED)
def test_an_aggregators_entry_leads_to_the_article_and_its_byline_is_not_text(link, html):
    entry = posted(link, html)
    assert (entry.url, entry.comments_url, fragment_text(entry.html)) == (STORY, THREAD, "")


def test_a_forums_own_posts_and_pictures_stay_at_their_thread():
    own = posted(THREAD, f"<div><p>My question.</p></div> submitted by ann {LINKS.replace(STORY, THREAD)}")
    assert (own.url, own.comments_url, fragment_text(own.html)) == (THREAD, None, "My question.")
    shown = posted(THREAD, LINKS.replace(STORY, f"{STORY}.jpg"))
    assert (shown.url, shown.image) == (THREAD, f"{STORY}.jpg")


def test_a_blogs_post_stays_itself():
    prose = f'<p>Read the <a href="{STORY}">article</a> and the <a href="{THREAD}">comments</a>.</p>'
    assert posted(THREAD, prose)[:3] == (THREAD, "A headline", prose)
    entry = posted(THREAD, f'<p>Text</p><p><a href="{STORY}">Source</a></p><a href="{THREAD}#comments">Comments</a>')
    assert (entry.url, entry.comments_url) == (THREAD, None) and STORY in entry.html


def test_a_comments_element_is_an_address_and_not_a_count():
    first, second = rss(
        f"<link>{STORY}</link><comments>{THREAD}</comments>", "<link>/b</link><slash:comments>5</slash:comments>"
    )
    assert (first.comments_url, second.comments_url) == (THREAD, None)


def test_redirect_wrappers():
    wrappers = "/url?sa=t&url={}&ct=ga", "/l.php?u={}", "/news/apiclick.aspx?ref=x&url={}", "/out/?to={}", "/?url={}"
    assert {unwrapped(SITE + wrapper.format(STORY)) for wrapper in wrappers} == {STORY}
    for page in (f"{SITE}/report?url={STORY}", f"{SITE}/?p=1&from={STORY}", f"{SITE}/url?q=javascript:http"):
        assert unwrapped(page) == page


@pytest.mark.parametrize(
    ("written", "title"),
    [("Tips&amp;notes", "Tips&notes"), ("R&amp;amp;D &amp;#8217;", "R&D ’"), ("&lt;b>A&lt;/b>&amp;copy", "A&copy")],
)
def test_rss_titles(written, title):
    assert rss(f"<title>{written}</title>")[0].title == title


def test_atom_titles_and_encoded_content():
    assert atom('<title type="html">&lt;kbd>Tab&lt;/kbd> &lt;img src=x>&amp;lt;T></title>').title == "Tab <T>"
    encoded = base64.b64encode("<p>Café</p>".encode()).decode()
    assert atom(f'<content type="text/html" mode="base64">{encoded}</content>').html == "<p>Café</p>"
    assert atom('<content type="image/png">iVBORw0KGgo=</content><summary>Words</summary>').html == "<p>Words</p>"
    xhtml = '<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><script/><p>After</p></div></content>'
    assert fragment_text(atom(xhtml).html) == "After"


def test_words_are_found_beside_a_picture_or_inside_media():
    [entry] = rss("<content:encoded>&lt;img src=a.png></content:encoded><description>Words</description>")
    assert entry.html == "<img src=a.png>Words"
    [entry] = rss('<media:content url="/1.mp4"><media:description>Words</media:description></media:content>')
    assert (entry.html, entry.enclosure.type) == ("<p>Words</p>", "video/mp4")


def test_a_directives_value_is_no_directive():
    assert tag_directives("max-image-preview: none, nofollow") == {"nofollow"}
    assert "noindex" in tag_directives("max-snippet: 0, none")


def test_subscribe_buttons_addresses():
    typed = "feed://a.example/rss", "feed:https://a.example/rss", "FEED://https://a.example/rss", "itpc://a.example/rss"
    assert [as_typed(one).removesuffix("://a.example/rss") for one in typed] == ["http", "https", "https", "http"]


def test_referral_parameters_make_no_second_page_but_may_tell_feeds_apart(library):
    same = "source=rss------bees-5", "ref=rss", "rss=1", "at_medium=RSS&at_campaign=rss", "ref=blog.example.com"
    assert {key_of(f"{STORY}?{query}") for query in same} == {key_of(STORY)}
    others = "ref=main", "source=12", "feed=rss", "format=rss", "from=2020", "cid=7"
    assert key_of(STORY) not in {key_of(f"{STORY}?{query}") for query in others}
    assert all(new for _, new in library.sources.add([f"{SITE}/?source=rss_world", f"{SITE}/?source=rss_sport"]))


def test_only_a_hop_that_leads_back_is_a_handshake():
    start = parse(f"{SITE}/search.rss?journal=7")
    back = f"redirect_uri={SITE}/search.rss%3Fjournal%3D7"
    hops = f"https://idp.example/authorize?{back}", f"{SITE}/search.rss?code={'a1' * 10}"
    assert all(safety.is_handshake(parse(hop), start) for hop in hops)
    assert not any(safety.is_handshake(parse(SITE + path), start) for path in (f"/logout?{back}", "/confirm?token=1"))
