"""Articles over several pages, and removing paragraphs from a document."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from likelier.content.html import read_fragment, read_html
from likelier.content.paragraphs import paragraphs, without_paragraphs
from likelier.content.parts import MAX_PARTS, join_parts

SITE = "https://example.org"
SUMMARY = "This is the summary that stands at the top of every one of the article's pages."


def prose(topic):
    return f"This part is about {topic}, and it goes on for long enough to be taken for a real paragraph."


def part(path, pager="", topic="bees", more=""):
    body = f"<article><h1>A year</h1><p>{SUMMARY}</p><p>{prose(topic)}{more}</p></article><nav>{pager}</nav>"
    return read_html(f"<title>A year</title>{body}", SITE + path)


@pytest.mark.parametrize(
    ("path", "pager", "onward"),
    [
        ("/long/", "<a href=/long/2/>2</a> <a href=/long/3/>3</a>", "/long/2/"),
        ("/long/", "<a rel=next href=2/>Next</a>", "/long/2/"),
        ("/long/2/", "<a href=/long/>1</a> <a rel=next href=/long/3/>Next</a>", "/long/3/"),
        ("/story?id=7", "<link rel=next href='?id=7&page=2'>", "/story?id=7&page=2"),
        ("/story?page=2&id=7", "<a href='?page=3&id=7'>Next ›</a>", "/story?page=3&id=7"),
        ("/a/story.html", "<a href=story-2.html>Page 2</a>", "/a/story-2.html"),
        ("/story/seite-2", "<a href=seite-3>Nächste Seite</a>", "/story/seite-3"),
        ("/news/12?utm_source=rss", "<a href=/news/12/2>2</a>", "/news/12/2"),
    ],
)
def test_the_next_page(path, pager, onward):
    assert part(path, pager).next_page == SITE + onward


@pytest.mark.parametrize(
    ("path", "pager"),
    [
        ("/manual/install.html", "<link rel=next href=usage.html><a rel=next href=usage.html>Next page</a>"),
        ("/book/chapter-1", "<a rel=next href=chapter-2>Next page</a>"),
        ("/comic/2/", "<a href=/comic/1/>1</a> <a rel=next href=/comic/3/>3</a>"),
        ("/?p=1", "<a rel=next href=/?p=2>Next</a>"),
        ("/my-post", "<a rel=next href=/my-post-2>My post, again</a>"),
        ("/my-post", "<a rel=next href=/my-post-2>Next</a>"),
        ("/post/", "<a href=/post/comment-page-2/>2</a> <a href=/post/?page=2#comments>2</a>"),
        ("/blog/", "<a rel=next href=/blog/page/2/>2</a>"),
        ("/long/", "<a rel=next href=https://other.example/long/2/>2</a>"),
    ],
)
def test_the_next_chapter_post_or_index_page_is_no_next_page(path, pager):
    assert part(path, pager).next_page is None


def test_a_shops_shelf_has_no_next_page():
    cards = "".join(f"<div><a href=/p/{n}>A kayak for two people, model {n}</a><p>$ {n}99</p></div>" for n in range(20))
    html = f"<main><h1>Kayaks</h1><p>{prose('kayaks')} {SUMMARY}</p>{cards}<a href=?page=2>2</a></main>"
    assert read_html(html, f"{SITE}/kayaks").next_page is None


def test_parts_are_joined_without_what_they_repeat_and_with_their_own_notes():
    note = "<a href=#n>1</a> <b id=n>Note.</b>"
    joined = join_parts([part("/a", "<a href=/a/2>2</a>", "bees", note), part("/a/2", "", "rye", note)])
    assert paragraphs(joined) == ["A year", SUMMARY, f"{prose('bees')}1 Note.", f"{prose('rye')}1 Note."]
    tree = LexborHTMLParser(joined.html)
    assert [link.attrs["href"] for link in tree.css("a[href]")] == ["#article-n", "#article-2-n"]
    assert [node.id for node in tree.css("[id]")] == ["article-n", "article-2-n"]
    assert (joined.html.count("summary"), joined.next_page) == (1, None)


def test_a_repeated_page_or_the_limit_ends_the_article():
    parts = [part(f"/a?page={n}", f"<a href=?page={n + 1}>Next</a>", f"topic {n}") for n in range(1, MAX_PARTS + 1)]
    assert join_parts(parts[:2]).next_page == f"{SITE}/a?page=3"
    assert join_parts(parts).next_page is None
    repeated = join_parts([parts[0], parts[0]])
    assert (repeated.text, repeated.next_page) == (parts[0].text, None)


def test_paragraphs_leave_both_text_and_html():
    kept = '<p>Own words.</p><img src="https://example.org/a.jpg"><pre>a\n\nJoin us.\n\nb</pre>'
    table = "<table><tr><td>x<td>y<tr><td>1<td>2</table>"
    document = read_fragment(f"{kept}<ul><li>Our <b>shop</b><sup>2</sup></ul>{table}", SITE)
    edited = without_paragraphs(document, {"Our shop^2", "x | y\n1 | 2", "Join us.", "Absent"})
    assert (edited.text, edited.html) == ("Own words.\n\na\n\nJoin us.\n\nb", kept)
