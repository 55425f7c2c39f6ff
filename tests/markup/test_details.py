"""Authors, pictures, recordings and papers."""

import json

import pytest

from likelier.common.records import Enclosure
from likelier.content.html import read_fragment, read_html
from likelier.content.readers import Resource, read

SITE = "https://example.org"
URL = f"{SITE}/post"
PROSE = "Bees cluster in winter, and shiver to keep the queen warm until the first flowers open in spring. "


def meta(**tags):
    return "".join(f'<meta property="{name.replace("__", ":")}" content="{value}">' for name, value in tags.items())


def linked_data(data):
    return f'<script type="application/ld+json">{json.dumps(data)}</script>'


def page(markup, sentences=2):
    return read_html(f"<article><h1>Bees</h1>{markup}<p>{PROSE * sentences}</p></article>", URL)


@pytest.mark.parametrize(
    ("markup", "authors"),
    [
        (meta(citation_author="Lee, Ann") + meta(citation_author="Bo Chen", author="X Y"), ("Ann Lee", "Bo Chen")),
        (linked_data({"@type": "NewsArticle", "author": [{"name": "Ann Lee"}, "Bo Chen"]}), ("Ann Lee", "Bo Chen")),
        (linked_data({"@graph": [{"author": {"@id": "#a"}}, {"@id": "#a", "name": "Ann Lee"}]}), ("Ann Lee",)),
        (meta(author="Ann Lee, Bo Chen and Cy Diaz"), ("Ann Lee", "Bo Chen", "Cy Diaz")),
        (meta(author="Ann Lee, MS, RD"), ("Ann Lee",)),
        (meta(author="Lee, Ann"), ("Ann Lee",)),
        ("<p class=byline>By <b>Ann Lee</b>Monday, May 4, 2020</p>", ("Ann Lee",)),
        ("<p class=byline>Words by May Sun | The Daily</p>", ("May Sun",)),
        (meta(article__author="https://social.example/ann") + "<a rel=author href=/a>Ann Lee</a>", ("Ann Lee",)),
        (meta(author="The Daily", og__site_name="The Daily"), ()),
        (meta(author="admin") + "<div class=comment><span class=author>Troll</span></div>", ()),
        (linked_data([1, {"author": [None, 3, {"name": {}}], "@type": 4}]) + "<script type=application/ld+json>{", ()),
    ],
)
def test_authors(markup, authors):
    assert page(markup).authors == authors


@pytest.mark.parametrize(
    ("markup", "path"),
    [
        (meta(og__image="/share.jpg") + "<img src=/a.jpg>", "/share.jpg"),
        (meta(og__image="/site-logo.png") + "<img src=/i.png width=20><img src=/a.jpg>", "/a.jpg"),
        (meta(og__image="/vi/1/hqdefault.jpg"), "/vi/1/hqdefault.jpg"),
        (meta(og__image="/og-default.jpg"), None),
        (meta(og__image="/a.jpg", og__image__width=80), None),
        (meta(og__image="javascript:alert(1)"), None),
        (meta(og__image="/a.jpg", robots="max-image-preview: none"), None),
    ],
)
def test_picture(markup, path):
    assert page(markup).image == (path and SITE + path)


def test_a_fragments_picture():
    assert read_fragment("<img src=/b.png width=468 height=60><img src=/a.jpg>", URL).image == f"{SITE}/a.jpg"


EPISODE = {"@type": "PodcastEpisode", "associatedMedia": {"contentUrl": "/1.m4a", "duration": "PT1H2M3S"}}
CLIP = {"@type": "VideoObject", "contentUrl": "/clip.mp4", "duration": "PT30S"}


@pytest.mark.parametrize(
    ("markup", "sentences", "enclosure"),
    [
        (linked_data(EPISODE), 100, Enclosure(f"{SITE}/1.m4a", "audio/mp4", 3723)),
        ("<audio controls><source src=/1.mp3></audio>", 2, Enclosure(f"{SITE}/1.mp3", "audio/mpeg")),
        (linked_data(CLIP), 2, Enclosure(f"{SITE}/clip.mp4", "video/mp4", 30)),
        (meta(og__type="video.other", duration="PT4M13S"), 2, Enclosure(URL, "text/html", 253)),
        ("<audio controls src=/read-aloud.mp3></audio>", 100, None),
        (linked_data([CLIP, {"@type": "NewsArticle"}]), 2, None),
        ("<video autoplay loop src=/a.mp4></video>", 2, None),
    ],
)
def test_a_pages_own_recording(markup, sentences, enclosure):
    assert page(markup, sentences).enclosure == enclosure


def test_a_player_without_text_is_described_by_its_metadata():
    tags = meta(og__type="video.other", duration="90", og__description="A swarm <3")
    document = read_html(f"<title>Swarm</title>{tags}<script></script>", URL)
    assert (document.kind, document.text) == ("article", "A swarm <3")


ABSTRACT = ("We count the bees in 40 hives, where n<m holds. " * 6).strip()
PAPER = meta(citation_title="Counting Bees", citation_abstract=ABSTRACT, citation_pdf_url="/1.pdf")


def test_a_landing_pages_text_is_its_abstract():
    document = page(PAPER + meta(citation_date="2024/07/01"), sentences=25)
    assert (document.title, document.text, document.published) == ("Counting Bees", ABSTRACT, 1719792000)
    assert f'href="{SITE}/1.pdf"' in document.html


def test_a_whole_paper_keeps_its_text():
    document = page(PAPER, sentences=100)
    assert document.abstract == ABSTRACT and PROSE in document.text


def test_a_panel_of_tools_is_not_the_text():
    tool = "<div><label><input type=checkbox></label><p>Switch on explorer {} to browse citations and code.</p></div>"
    panel = "".join(map(tool.format, range(9))) + f"<p>{'Our partners accept our values of openness. ' * 12}</p>"
    html = f"<main><div><h1>Bees</h1><blockquote>{PROSE * 3}</blockquote></div><div>{panel}</div></main>"
    assert "explorer" not in (text := read_html(html, URL).text) and "partners" not in text and PROSE in text


def test_a_checklist_is_text():
    items = "".join(f"<li><input type=checkbox> Check frame {n} for brood." for n in range(6))
    assert "frame 5" in page(f"<p>{PROSE * 3}</p><ul>{items}</ul>").text


def test_an_apology_for_needing_scripts_is_not_the_text():
    apology = "<noscript><h1>JavaScript Required</h1><p>A plain version could exist, but this is not one.</noscript>"
    document = read_html(f"<body><div id=root></div>{apology}", URL)
    assert (document.kind, document.text, document.html) == ("shell", "", "")


@pytest.mark.parametrize(("start", "header"), [("", "application/xhtml+xml"), ('<?xml version="1.0"?>', "text/html")])
def test_xhtml_may_close_a_script_in_its_own_tag(start, header):
    data = f'{start}<html><head><script src="/a.js"/><title>Bees</title></head><body><p>{PROSE}</p></body></html>'
    document = read(Resource(data.encode(), URL, header))
    assert (document.title, document.text) == ("Bees", PROSE.strip())


@pytest.mark.parametrize("title", ["Crumb", "Crumb: How rye works", "Rye, explained | Crumb"])
def test_a_headline_that_the_metadata_confirms_is_the_title(title):
    html = f"<title>{title}</title>{meta(og__title='How rye works')}<h1>How rye works</h1><p>{PROSE}"
    assert read_html(html, URL).title == "How rye works"


def test_a_sites_name_in_both_banner_and_metadata_is_not_the_title():
    assert (
        read_html(f"<title>Rye bread | Crumb</title>{meta(og__title='Crumb')}<h1>Crumb</h1>", URL).title == "Rye bread"
    )
