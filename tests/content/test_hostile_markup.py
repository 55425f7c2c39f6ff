"""Whatever comes in through any reader, the HTML that comes out can run nothing and load nothing but images."""

import random
from html import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

from likelier.content.html import read_fragment
from likelier.content.paragraphs import without_paragraphs
from likelier.content.parts import join_parts
from likelier.content.readers import Resource, read

URL = "https://example.org/post"
PROSE = "<p>Bees cluster in winter, and shiver to keep the queen warm until the first flowers open.</p>"
HOSTILE = [
    "<script>alert(1)</script><script type=math/tex></code><img src=x onerror=alert(1)></script>",
    "<img src=x onerror=alert(1)><img src=javascript:alert(1)><img data-src='data:image/svg+xml,<svg/>'>",
    "<img src=/a.jpg alt='\"><script>alert(1)</script>' title='<section>' srcset='javascript:a 2x'>",
    "<a href='javascript:alert(1)'>a</a><a href=' jav&#9;ascript:alert(1)#x'>b</a><a href=data:text/html,x>c</a>",
    "<a href=/ok ping=/ping target=_top download onclick=alert(1)>a</a><base href=javascript:/>",
    "<svg onload=alert(1)><a xlink:href=javascript:alert(1)><text>a</text></a><image href=/x></svg>",
    "<math href=javascript:alert(1)><mi xlink:href=javascript:alert(1)>x</mi><maction>y</maction></math>",
    "<math><mtext><table><mglyph><style><!--</style><img title='--&gt;&lt;img src=1 onerror=alert(1)&gt;'>",
    "<math><annotation-xml encoding=text/html><iframe src=javascript:alert(1)></iframe></annotation-xml></math>",
    "<form><math><mtext></form><form><mglyph><style></math><img src onerror=alert(1)>",
    "<noscript><p title='</noscript><img src=x onerror=alert(1)>'>x</p></noscript>",
    "<xmp></pre><script>alert(1)</script></xmp><template><script>alert(1)</script></template>",
    "<iframe src=javascript:alert(1) srcdoc='<script>1</script>'></iframe><object data=/x></object><embed src=/x>",
    "<iframe src=/x title='<img src=x onerror=alert(1)>'></iframe><video poster=/x src=/y autoplay></video>",
    "<style>@import '/x'</style><link rel=stylesheet href=/x><p style='background:url(/x)'>a</p>",
    "<table background=/x><tr><td background=/x>a<td>b<tr><td>c<td>d</table><input type=image src=/x>",
    "<form action=/rate method=post><button formaction=/x>a</button></form><meta http-equiv=refresh content=99;/x>",
    "<p id=main name=body class=card hx-post=/x data-key=j>a <a href=#main name=cookie>b</a></p>",
    "<details open ontoggle=alert(1)><summary>a</summary></details><dialog open>b</dialog><plaintext><b>",
]
FORBIDDEN = """script style link meta base iframe object embed form input button svg video audio source template dialog
    noscript xmp plaintext mglyph maction annotation-xml main nav h1"""
HARMLESS = {"id", "dir", "lang", "href", "rel", "src", "alt", "title", "width", "height", "open"}


def page(markup, header="text/html"):
    return read(Resource(f"<html><title>Bees</title><article>{PROSE}{markup}".encode(), URL, header))


WAYS_IN = {
    "page": page,
    "xhtml": lambda markup: page(markup, "application/xhtml+xml"),
    "fragment": lambda markup: read_fragment(markup, URL),
    "plain text": lambda markup: read(Resource(f"Notes\n\n{markup}".encode(), URL, "text/plain")),
    "abstract": lambda markup: page(f'<meta name=citation_abstract content="{escape(PROSE * 9 + markup)}">'),
    "second part": lambda markup: join_parts([page(""), page(PROSE.replace("Bees", "Ants") + markup)]),
    "edited": lambda markup: without_paragraphs(page(f"<p>Advert.</p>{markup}"), {"Advert."}),
}


def assert_harmless(html):
    for node in LexborHTMLParser(f"<body>{html}").css("body *"):
        assert node.tag not in FORBIDDEN.split(), html
        assert node.attributes.keys() <= HARMLESS, html
        assert node.attributes.get("href", "https://").startswith(("https://", "#article-")), html
        assert node.attributes.get("src", "https://").startswith("https://"), html
        assert node.attributes.get("id", "article-").startswith("article-"), html


@pytest.mark.parametrize("way", WAYS_IN)
def test_hostile_markup(way):
    rng = random.Random(0)
    mixtures = ["".join(markup[: rng.randint(5, 150)] for markup in rng.sample(HOSTILE, 4)) for _ in range(40)]
    for markup in HOSTILE + mixtures:
        assert_harmless(WAYS_IN[way](markup).html)
