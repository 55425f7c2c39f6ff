"""Each limit just past its value, sloppy pages that must pass, and random markup."""

import random

import pytest

from likelier.common.errors import TooLarge
from likelier.content.html import fragment_text, parse_limits, read_html
from likelier.content.html.links import MAX_ADDRESS_LENGTH, MAX_LINKS
from likelier.content.html.parse_limits import MAX_ATTRIBUTES, MAX_CHARACTERS, MAX_DEPTH, MAX_TAGS

URL = "https://example.org/page"


def attributes(count):
    return "<p " + " ".join(f"a{n}" for n in range(count)) + ">text"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "x" * (MAX_CHARACTERS + 1), "characters"),
        (lambda: "<br>" * (MAX_TAGS + 1), "tags"),
        (lambda: "<div>" * (MAX_DEPTH + 1) + "x", "deep"),
        (lambda: attributes(MAX_ATTRIBUTES + 1), "attributes"),
        (lambda: "<a href=/></a>" * (MAX_LINKS + 1), "links"),
    ],
)
def test_just_past_a_limit(make, cause):
    with pytest.raises(TooLarge, match=cause):
        read_html(make(), URL)


@pytest.mark.parametrize(
    "make",
    [
        lambda: "<div>" * 100_000,
        lambda: "<div>" * 50_000 + "</div>" * 50_000,
        lambda: "<ul><li>" * 50_000,
        lambda: "<div></x>" * 50_000,
        lambda: "<div><!-- </div> -->" * 50_000,
        lambda: "<div title='</div>'>" * 50_000,
        lambda: "<span><div></span></div>" * 50_000,
        lambda: "<p>" + "".join(f"<b id={n}>" for n in range(900)) + "<p>x" * 9000,
        lambda: attributes(200_000),
    ],
)
def test_what_would_stall_the_parser_never_reaches_it(make, monkeypatch):
    monkeypatch.delattr(parse_limits, "LexborHTMLParser")
    with pytest.raises(TooLarge):
        fragment_text(make())


@pytest.mark.parametrize(
    "make",
    [
        lambda: "<div>" * MAX_DEPTH + "text",
        lambda: attributes(MAX_ATTRIBUTES),
        lambda: "<table>" + "<tr><td><font size=2>text<td><a href=/>link" * 4500,
        lambda: "<ul>" + "<li><span>text<br>" * 7000,
        lambda: "<dl>" + "<dt>text<dd><p>text" * 7000,
        lambda: "<script>if (a<b " + "c " * 50_000 + "</script>text",
    ],
)
def test_large_and_sloppy_pages_pass(make):
    assert "text" in read_html(make(), URL).text


def test_an_overlong_link_or_base_is_ignored():
    long = "/" + "x" * MAX_ADDRESS_LENGTH
    assert read_html(f"<base href={long}/><a href={long}>a</a><a href=b>b</a>", URL).links == ("https://example.org/b",)


def random_page(rng):
    tags = """
        div p a span li ul h1 h2 pre table td tr nav main article aside form br hr button noscript svg template title
        time meta link base frameset frame body html script select b dt header input img picture source figure
        figcaption sup s math mi iframe video th blockquote
        """.split()  # noqa: SIM905
    names = """
        class id href rel role hidden content name property http-equiv datetime type lang itemprop src srcset width
        """.split()  # noqa: SIM905
    values = """
        comments sidebar entry-content toc hidden cookie refresh robots canonical alternate password main # /a //[
        0;url=' 2024-13-01 datePublished header intro caption gallery callout footnote #main checkbox presentation
        """.split()  # noqa: SIM905
    texts = [
        "word ",
        "A sentence that is long enough to count as prose. " * 3,
        "Related posts",
        " | ",
        "\0",
        "\xad",
        "\n",
        "漢。",
        "<!-- -->",
        "<img src=/a.jpg>",
        "<",
    ]

    def piece():
        tag = rng.choice(tags)
        attribute = rng.choice(names) + rng.choice(["", *[f'="{rng.choice(values)}"'] * 4])
        return rng.choice(
            [
                f"<{tag}>",
                f"<{tag} {attribute}>",
                f"<{tag} {attribute} {rng.choice(names)}>",
                f"</{tag}>",
                *rng.choices(texts, k=2),
            ]
        )

    return "".join(piece() for _ in range(rng.randint(0, 80)))


def test_random_markup_gives_tidy_text_from_the_page():
    rng = random.Random(0)
    for _ in range(600):
        html = random_page(rng)
        document = read_html(html, rng.choice([URL, "https://example.org/", "https://example.org/forum/1", "nonsense"]))
        assert "\0" not in document.text + document.title, html
        assert (
            set(document.text.split()) <= set(fragment_text(html).split()) or "<button" in html or "<noscript" in html
        ), html
        assert all(link.startswith("https://") and "#" not in link for link in document.links), html
