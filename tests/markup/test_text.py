"""The main text: what is kept letter for letter, and what is left out."""

import gzip
import json

import pytest
from shared_data import SHARED, needs_shared

from likelier.content.html import fragment_text, read_html

PARAGRAPHS = [
    f"Im {month} wachsen die Tomaten am besten an einer warmen Wand, wenn man sie morgens gießt und oft ausgeizt."
    for month in ("Mai", "Juni", "Juli", "August")
]
BODY = "".join(f"<p>{text}</p>" for text in PARAGRAPHS)
TEXT = "\n\n".join(PARAGRAPHS)
OTHER = "Dieser Satz gehört nicht zum Artikel, obwohl er lang genug ist, um wie ein echter Absatz auszusehen."


def text_of(html, url="https://example.org/post"):
    return read_html(html, url).text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<b>un</b>believ<i>able</i>, <a href=/x>a</a> <em>b</em>.", "unbelievable, a b."),
        ("one<p>two\n   three</p>four<ul><li>five<li>six</ul>", "one\n\ntwo three\n\nfour\n\nfive\n\nsix"),
        ("one<br>two<br> <br><br>three<hr>four", "one\ntwo\n\nthree\n\nfour"),
        ("<pre>\nif a:\n    <span class=comment>b</span>\n\nc</pre>", "if a:\n    b\n\nc"),
        ("<pre>a  <b>b</b><br>  c</pre>", "a  b\n  c"),
        ("<table><tr><th>a<td>b<tr><td>c<td>d</table>", "a | b\nc | d"),
        ("<h2>Usage<a class=headerlink href=#u>¶</a></h2><h2>More <a href=#m>¶</a></h2>", "Usage\n\nMore"),
        ("Tom &amp; Jerry&nbsp;&lt;3 Silben&shy;trennung u\u0308", "Tom & Jerry <3 Silbentrennung ü"),
        ("a<script>x</script><style>y</style><!-- z -->b<span hidden>c</span>", "ab"),
        ("<footer>All</footer><div class=share>of it</div>", "All\n\nof it"),
        ("<ruby>漢<rt>kan</rt></ruby>字", "漢字"),
        ("a\x1b[0m\x07b \ud800", "a[0mb ?"),
        ("", ""),
    ],
)
def test_rendering(html, text):
    assert fragment_text(html) == text


@pytest.mark.parametrize(
    "boilerplate",
    [
        f"<nav><p>{OTHER}</p></nav>",
        f"<aside><p>{OTHER}</p></aside>",
        f"<footer><p>{OTHER}</p></footer>",
        f"<div class=authorBox><p>{OTHER}</p></div>",
        f"<div class=cookie-notice><p>{OTHER * 20}</p></div>",
        f"<div id=comments>{f'<div class=comment><p>{OTHER * 3}</p></div>' * 9}</div>",
        f"<div style='display: none'>{OTHER}</div>",
        f"<form><p>{OTHER}</p><input name=email></form>",
        f"<h3>Ähnliche Beiträge</h3><p>{OTHER}</p>",
        f"<h3>3 Gedanken zu „Tomaten“</h3><p>{OTHER}</p>",
        f"<div><b>Über den Autor</b></div><p>{OTHER}</p>",
        "<p>Schlagwörter: Garten, Tomaten</p><p>Teilen</p><p>© 2024 Gartenblog</p>",
        "<p><a href=/i>Impressum</a> | <a href=/d>Datenschutz</a></p>",
        "<h3>Empfehlungen</h3><ul><li><a href=/a>Gurken</a><li><a href=/b>Bohnen</a></ul>",
    ],
)
@pytest.mark.parametrize(
    "wrapper", ["{}{}", "<div>{}{}</div>", "<article><div class=entry-content>{}</div>{}</article>"]
)
def test_boilerplate_is_left_out(wrapper, boilerplate):
    assert text_of(wrapper.format(BODY, boilerplate)) == TEXT


@pytest.mark.parametrize(
    "wrapper",
    [
        "<div class='page has-sidebar'>{}</div>",
        "<div class=sidebar-layout>{}</div>",
        "<form id=aspnet>{}</form>",
        "<article class='post tag-cookies category-social-media'>{}</article>",
        "<section id=cookie-objects>{}</section>",
        "<div hidden>{}</div>",
        "<noscript>{}</noscript>",
        "<app-root class=nav-open>{}</app-root>",
        "<nav><a href=/>Unclosed</a><main>{}</main>",
    ],
)
def test_content_under_a_misleading_name_is_kept(wrapper):
    assert text_of(wrapper.format(BODY)) == TEXT


def test_paragraphs_that_share_a_misleading_name_are_kept():
    assert text_of(BODY.replace("<p>", "<p class=contextmenu>") + "<p>Ende.") == f"{TEXT}\n\nEnde."


def test_a_body_in_parts_is_whole():
    html = (
        f"<div><div class='text first'>{BODY}</div><div class=ad>Buy</div><div class='text last'><p>{OTHER}</div></div>"
    )
    assert text_of(html) == f"{TEXT}\n\n{OTHER}"


def test_the_lead_above_the_body_is_kept():
    html = f"<header><h1>Tomaten</h1><p class=intro>{OTHER}</p></header><div class=article-body>{BODY}</div>"
    assert text_of(html) == f"{OTHER}\n\n{TEXT}"


def test_a_pointer_to_another_page_does_not_end_the_article():
    assert text_of(f"{BODY}<h3>Lesen Sie auch</h3><p><a href=/x>Gurken</a><p>{OTHER}") == f"{TEXT}\n\n{OTHER}"


def test_a_manual_may_have_a_section_on_comments():
    assert text_of(f"{BODY}<h2>Comments</h2><p>Like so:<pre># note</pre>").endswith("Comments\n\nLike so:\n\n# note")


@pytest.mark.parametrize("note", ["<aside class=footnote>{}</aside>", "<div class=sidebar>{}</div>"])
def test_a_books_notes_are_kept(note):
    assert text_of(f"<div class=chapter>{BODY}{note.format(OTHER)}</div>") == f"{TEXT}\n\n{OTHER}"


def test_subheadings_in_header_elements_are_kept():
    html = f"<div>{BODY}<header><h2>Ernte</h2></header><p>{OTHER}</p></div>"
    assert text_of(html) == f"{TEXT}\n\nErnte\n\n{OTHER}"


def test_folded_answers_are_kept():
    assert text_of(f"{BODY}<div class=accordion><div hidden><p>{OTHER}</p></div></div>").endswith(OTHER)


@pytest.mark.parametrize("url", ["https://example.org/threads/1", "https://example.org/1"])
def test_a_threads_posts_are_its_text(url):
    posts = (
        f"<div class=comment><div>user{n}</div><div class=said>{text}</div></div>" for n, text in enumerate(PARAGRAPHS)
    )
    assert text_of("<h1>Tomaten</h1>" + "".join(posts), url) == TEXT


def test_a_page_without_paragraphs():
    html = "<TITLE>Band</TITLE><CENTER><H1>Band</H1></CENTER><FONT SIZE=2>We play loud.<BR><BR>Write to us<HR>1996"
    assert text_of(html) == "Band\n\nWe play loud.\n\nWrite to us\n\n1996"


@needs_shared
def test_pages_from_the_1990s_yield_their_text():
    with gzip.open(SHARED / "ranking/syskill/Bands/pages.jsonl.gz", "rt", encoding="utf-8") as lines:
        pages = [json.loads(line) for line in lines]
    found = sum(len(text_of(page["html"])) for page in pages)
    assert found > 0.7 * sum(len(fragment_text(page["html"])) for page in pages)


LAST = "Am Ende zählt nur, dass die Pflanzen genug Licht bekommen, denn ohne Sonne bleiben auch gute Sorten blass."
PASSAGES = {
    "a chapter's opening": f"<div class=chapter><h1>Garten</h1><ul>{'<li><a href=/x>Ein Abschnitt</a>' * 20}</ul>"
    f"<div>{LAST}</div><div class=section><h2>Tomaten</h2>{BODY}</div></div>",
    "a box in a list": f"<div class=section>{BODY}<ol><li>Erstens<div class=sidebar><p>{LAST}</p></div></ol></div>",
    "a conclusion": f"<article><h1>Garten</h1><div>{BODY * 2}</div><div><p>{LAST} {OTHER}</p></div></article>",
    "a last section": f"<main><h1>Garten</h1><div>{BODY * 2}</div><div><h2>Licht</h2><p>{LAST} {OTHER}</div></main>",
    "a short post": f"<div><h1>Garten</h1><p>{LAST}</div><div id=comments><h3>2 Kommentare</h3>"
    f"<div class=comment>{BODY}</div><div class=comment>{OTHER}</div></div>",
    "under an h2": f"<article><h2>Garten</h2><p>{LAST} {OTHER}</p><div class=article-body>{BODY}</div></article>",
    "a summary in points": f"<h1>Garten</h1><ul><li>{LAST} {OTHER}</ul><div class=article-body>{BODY}</div>",
}


@pytest.mark.parametrize("name", PASSAGES)
def test_passages_beside_the_body_are_kept(name):
    assert LAST in text_of(PASSAGES[name])


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("<div>200 g Mehl</div>", True),
        ("<p>Geschrieben von einem Mönch, blieb das Buch lange unbekannt.</p>", True),
        ("<p>Geschrieben von Anna am 3. Mai 2024.</p>", False),
        ("<p>An dieser Stelle finden Sie einen externen Inhalt, der den Artikel ergänzt.</p>", False),
        ("<p>Hat dir der Beitrag gefallen? Dann teile ihn!</p>", False),
    ],
)
def test_a_last_line(line, kept):
    assert (text_of(f"<div class=post-body>{BODY}{line}</div>") != TEXT) == kept
