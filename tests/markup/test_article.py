"""What an article's HTML keeps, and what its plain text says in place of markup."""

import gzip
import json

import pytest
from selectolax.lexbor import LexborHTMLParser
from shared_data import SHARED, needs_shared

from likelier.content.html import read_fragment, read_html

URL = "https://example.org/blog/post"
BEFORE = "<p>Bees cluster in winter, and shiver to keep the queen warm until the first flowers open in spring.</p>"
AFTER = "<p>A colony eats about twenty kilograms of honey in that time, so the keeper must leave it enough.</p>"
REL = 'rel="noopener noreferrer"'


def page(middle, after=""):
    return f"<title>Bees</title><nav>Home</nav><article><h1>Bees</h1>{BEFORE}{middle}{AFTER}</article>{after}"


def both_readers(middle):
    return read_html(page(middle), URL), read_fragment(BEFORE + middle + AFTER, URL)


def image(name, more=""):
    return f'<img src="https://example.org/{name}"{more}>'


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Winter</h2><p>It is <em>very</em> <strong>cold</strong>, so type <kbd>q</kbd> or <code>quit</code>.</p>",
        '<ol start="3"><li>Feed<ul><li>Syrup</li></ul></li><li>Wait</li></ol>',
        "<dl><dt>Brood</dt><dd>Eggs and larvae</dd></dl>",
        "<blockquote><p>To be a bee.</p></blockquote>",
        "<pre><code>if cold:\n\n    cluster(&lt;all&gt;)</code></pre>",
        '<table><tbody><tr><th colspan="2">Hive</th></tr><tr><td></td><td>Share</td></tr></tbody></table>',
        f"<figure>{image('a.jpg')}<figcaption>A hive. Photo: Ann</figcaption></figure>",
        "<p>Use 10<sup>6</sup> cells, <del>not sugar</del>.</p>",
        '<p>So <math display="block"><mfrac><mi>a</mi><mn>2</mn></mfrac></math> holds.</p>',
        '<p>They say <bdi dir="rtl" lang="he">דבורה</bdi> there.</p>',
        f'<h2>Sources</h2><ul><li><a href="https://other.example/a#b" {REL}>A book about bees</a></li></ul>',
        "<details><summary>More.</summary><p>Drones are expelled.</p></details>",
    ],
)
def test_structure_is_kept_as_it_is(html):
    for document in both_readers(html):
        assert document.html == BEFORE + html + AFTER


@pytest.mark.parametrize(
    ("html", "kept"),
    [
        ('<p class=a style="color:red" id=main><span>Plain</span> <font>words.</font></p>', "<p>Plain words.</p>"),
        ("<p>See <a href=../b?c>this</a>.</p>", f'<p>See <a href="https://example.org/b?c" {REL}>this</a>.</p>'),
        ("<p>See <a href=#gone>this</a>.</p>", f'<p>See <a href="{URL}#gone" {REL}>this</a>.</p>'),
        ("<h2 id=w><a href=#w>Winter</a><a href=#w>¶</a></h2>", "<h2>Winter</h2>"),
        ("<section><p>One.</p></section><p>&nbsp;</p><ul><li><svg></svg></ul>", "<div><p>One.</p></div>"),
        ("<pre><span class=linenos>1</span><span class=k>go</span></pre>", "<pre>go</pre>"),
        ("<pre><div>a &lt; b<br></div><div>  c<br></div></pre>", "<pre>a &lt; b\n  c</pre>"),
        (
            "<div class=admonition><p class=admonition-title>Warning</p><p>They sting.</p></div>",
            "<blockquote><p><strong>Warning</strong></p><p>They sting.</p></blockquote>",
        ),
        ("<p>Wait <ms>and <path a='>'>go on.</p>", "<p>Wait and go on.</p>"),
        ("<br><br><p>One.<br></p><hr><hr><br>", "<p>One.</p><hr>"),
        (
            "<figure><img src=/a.jpg><figcaption><span>A hive</span><span>Photo: Ann</span></figcaption></figure>",
            f"<figure>{image('a.jpg')}<figcaption>A hive Photo: Ann</figcaption></figure>",
        ),
        ("<table><tr><td><p>Only layout.</p></table>", "<div><div><p>Only layout.</p></div></div>"),
        ('<img src="data:image/gif;base64,R0" data-src=/a.jpg alt=Hive>', image("a.jpg", ' alt="Hive"')),
        ('<img src=/s.jpg srcset="/s.jpg 400w, /w_1,h_2/m.jpg 1400w,/l.jpg 4000w">', image("w_1,h_2/m.jpg")),
        ("<picture><source srcset=/a.webp><img></picture>", image("a.webp")),
        ("<img src=/blank.gif><noscript><img src=/a.jpg></noscript>", image("a.jpg")),
        ("<img data-lazy-src=/a.jpg><noscript><img src=/a-small.jpg></noscript>", image("a.jpg")),
        ("<img src=/count.php width=1 height=1><div hidden><img src=/a.jpg></div>", ""),
        (
            "<div class=wp-caption><img src=/a.jpg><p class=wp-caption-text>A hive</p></div>",
            f"<figure>{image('a.jpg')}<figcaption>A hive</figcaption></figure>",
        ),
        (
            '<iframe title=Swarm src="//www.youtube-nocookie.com/embed/abc?rel=0"></iframe>',
            f'<p><a href="https://www.youtube.com/watch?v=abc" {REL}>Swarm (youtube.com)</a></p>',
        ),
        (
            "<video><source src=/a.mp4>Your browser is old.</video>",
            f'<p><a href="https://example.org/a.mp4" {REL}>Video (example.org)</a></p>',
        ),
    ],
)
def test_markup_is_made_plain(html, kept):
    for document in both_readers(html):
        assert document.html == BEFORE + kept + AFTER


@pytest.mark.parametrize(
    "html",
    [
        "<div class=share><a href=/s><img src=/s.png></a><p>Tell your friends about it.</p></div>",
        "<div class=ad><iframe src=https://other.example/x></iframe></div>",
        "<div><img src=/me.jpg class=avatar></div>",
        "<div><a href=/b><img src=/b.jpg></a><div><a href=/b>Another story that you may like</a></div></div>",
        "Tags: bees, honey<br><br>",
    ],
)
def test_boilerplate_is_left_out(html):
    assert read_html(page(html), URL).html == BEFORE + AFTER


def test_the_picture_under_the_headline_is_kept_and_the_sites_banner_is_not():
    html = f"<img src=/top.jpg><header><h1>Bees</h1><img src=/a.jpg></header><div class=post-body>{BEFORE}{AFTER}</div>"
    assert [node.attrs["src"] for node in LexborHTMLParser(read_html(html, URL).html).css("img")] == [
        "https://example.org/a.jpg"
    ]


def test_the_subtitle_is_shown_but_is_not_text():
    subtitle = "<h2>How a colony gets through the cold months</h2>"
    document = read_html(f"<h1><div>Bees</div></h1>{subtitle}<div class=post-body>{BEFORE}{AFTER}</div>", URL)
    assert document.html.startswith(subtitle) and document.text.startswith("Bees cluster")


def test_a_threads_posts_are_ruled_off():
    html = f"<div class=post><b>ann</b><div class=said>{BEFORE}</div></div><div class=post><div class=said>{AFTER}"
    assert read_html(html, "https://example.org/threads/1").html.count("<hr>") == 1


def test_a_note_number_on_the_line_is_raised():
    html = "<p>Twenty<a class=footnote-anchor href=#n>1</a></p><p id=n>Roughly.</p>"
    assert f'Twenty<a href="#article-n" {REL}><sup>1</sup></a>' in read_fragment(html, URL).html


def test_headings_move_down_a_level_where_an_article_uses_the_first():
    assert read_fragment("<h1>A</h1><h2>B</h2>", URL).html == "<h2>A</h2><h3>B</h3>"


@pytest.mark.parametrize("reference", ["#fn:1", f"{URL}#fn%3A1"])
def test_footnotes_lead_there_and_back(reference):
    notes = '<div class=notes><ol><li id="fn:1">Roughly. <a href=#main>↩</a></ol></div>'
    document = read_html(page(f'<p>Twenty.<sup id=main><a href="{reference}">1</a></sup></p>', notes), URL)
    tree = LexborHTMLParser(document.html)
    assert [link.attrs["href"] for link in tree.css("a")] == ["#article-fn:1", "#article-main"]
    assert [node.id for node in tree.css("[id]")] == ["article-main", "article-fn:1"]
    assert "Twenty.[1]" in document.text


def test_a_right_to_left_article_says_so():
    assert read_fragment("<p>تعيش النحلة في خلية</p>", URL).html == '<div dir="rtl"><p>تعيش النحلة في خلية</p></div>'


@pytest.mark.parametrize(
    "formula",
    [
        "<span class=katex><span class=katex-mathml>{}</span><span class=katex-html>x2</span></span>",
        '<span><span style="display: none">{}</span><img class=mwe-math-fallback-image-inline src=/x.svg></span>',
    ],
)
def test_a_formula_is_given_once(formula):
    math = "<math><semantics><msup><mi>x</mi><mn>2</mn></msup>{}</semantics></math>"
    for document in both_readers(f"<p>Take {formula.format(math.format('<annotation>x^{2}</annotation>'))} here.</p>"):
        assert f"<p>Take {math.format('')} here.</p>" in document.html
        assert "Take x^2 here." in document.text


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("10<sup>6</sup> rows, e<sup>i x</sup>, 10<sup>-3</sup>", "10^6 rows, e^(i x), 10^-3"),
        ("CO<sub>2</sub>, 101<sub>2</sub>, x<sub>i</sub>", "CO2, 101_2, x_i"),
        ("1<sup>st</sup> Java<sup>®</sup> in 1990<sup><a href=#n>[2]</a></sup>", "1st Java® in 1990[2]"),
        ("Use <s>MD5 </s><ins>SHA</ins>.<del><p>Old advice.</p></del>", "Use ~~MD5~~ SHA.\n\n~~Old advice.~~"),
        ("<table><tr><th><th>n<tr><td><p>GET</p><td><tr><td>PUT<td>4</table>", "| n\nGET |\nPUT | 4"),
        ("<pre><div>if a:</div><div>  b</div></pre>", "if a:\n  b"),
        (
            "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><msqrt><mn>2</mn></msqrt></mfrac></math>",
            "(a+b)/(√2)",
        ),
        ('<p>So <script type="math/tex">x^2</script>.', "So x^2."),
        ('<img src=/strip.png title="The queen resigns." alt=Bees>', "The queen resigns."),
    ],
)
def test_the_text_keeps_its_meaning(html, text):
    assert read_fragment(html, URL).text == text


@needs_shared
@pytest.mark.parametrize("address", ["flask.palletsprojects.com/en/stable/quickstart", "services-networking/service/"])
def test_a_manual_keeps_every_code_block(address):
    with gzip.open(SHARED / "pages/mixed.jsonl.gz", "rt", encoding="utf-8") as lines:
        saved = next(json.loads(line) for line in lines if address in line[:200])
    document = read_html(saved["html"], saved["url"])
    original, kept = (
        [pre.text().strip() for pre in LexborHTMLParser(html).css("pre")] for html in (saved["html"], document.html)
    )
    assert kept == original
    assert all(code in document.text for code in original)
