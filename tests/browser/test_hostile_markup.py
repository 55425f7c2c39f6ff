"""Markup from sites, feeds and files runs no script, and makes the browser ask nothing of another host.

The Content-Security-Policy is switched off here, so that the sanitiser and the templates must do it alone.
"""

import io
import json
import wave
from html import escape

from loopback import Reply, Site, rss
from playwright.sync_api import expect
from samples import sample_page, store_pages

from likelier.common.records import Details, Enclosure

ATTACKS = """
<script>ran()</script><script src="{other}/script"></script><img src="x" onerror="ran()">
<img src="{other}/img" srcset="{other}/srcset 2x">
<picture><source srcset="{other}/source"><img src="{other}/p"></picture>
<svg onload="ran()"><image href="{other}/svg"/><script>ran()</script></svg>
<iframe src="{other}/frame" srcdoc="<script>top.ran()</script>"></iframe><object data="{other}/object"></object>
<embed src="{other}/embed"><video poster="{other}/poster" src="{other}/video" autoplay></video>
<link rel="stylesheet" href="{other}/css"><link rel="prefetch" href="{other}/prefetch">
<style>@import "{other}/import";</style><p style="background: url({other}/style)" onmouseover="ran()">Styled</p>
<table background="{other}/table"><tr><td>A cell</td><td>Another</td></tr></table>
<form class="page-state" action="{other}/form"><input autofocus onfocus="ran()"><button>Rate</button></form>
<details open ontoggle="ran()"><summary>More</summary></details><div id="toast" data-poll="{other}/poll">Live</div>
<p><a href="javascript:ran()">One link</a> and <a href=" jaVa&#9;script:ran()" ping="{other}/ping">another</a>.</p>
<math href="javascript:ran()"><mtext><table><mglyph><style><img src="{other}/mxss" onerror="ran()"></style></mglyph>
</table></mtext></math><noscript><p title="</noscript><img src='{other}/noscript' onerror='ran()'>"></noscript>
</div></article></main><img src="{other}/outside" onerror="ran()">
"""


def feed_in_each_way(library, site, other):
    """Store one hostile article by each way in. Gives their addresses."""
    label = f'"><img src="{other}/label" onerror="ran()">'
    ways = ("page", "rss", "atom", "jsonfeed", "lines", "stars")
    url = {way: site.url(f"/{way}") for way in ways}
    body = {
        way: f"<p>{sample_page('code', number, words=400)['text']}</p>{ATTACKS.format(other=other)}"
        for number, way in enumerate(ways)
    }
    head = f'<meta name="author" content="{escape(label)}"><meta property="og:image" content="{other}/og">'
    in_rss = {"link": url["rss"], "title": label, "author": label, "comments": "javascript:ran()"}
    in_json = {"id": "1", "url": url["jsonfeed"], "title": label, "image": f"{other}/image"}
    in_json |= {
        "content_html": body["jsonfeed"],
        "attachments": [{"url": "javascript:ran()", "mime_type": "audio/ogg"}],
    }
    site.routes |= {
        "/page": f"<title>{escape(label)}</title>{head}<article>{body['page']}</article>",
        "/rss.xml": rss(in_rss | {"description": body["rss"]}, title=label),
        "/atom.xml": Reply(
            f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><link href="{url["atom"]}"/>'
            f'<title>{escape(label)}</title><content type="html">{escape(body["atom"])}</content></entry></feed>',
            type="application/atom+xml",
        ),
        "/feed.json": Reply(
            json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": label, "items": [in_json]}),
            type="application/feed+json",
        ),
    }
    feeds = [site.url(path) for path in ("/page", "/rss.xml", "/atom.xml", "/feed.json")]
    library.sources.add(feeds, depth=0, delay=0, allow_private=True, folder=label[:60])
    library.sources.crawl()
    star = {"title": label, "alternate": [{"href": url["stars"]}], "content": {"content": body["stars"]}}
    for file in ({"url": url["lines"], "title": label, "html": body["lines"]}, {"items": [star]}):
        library.imports.add(io.BytesIO(json.dumps(file).encode()))
    return list(url.values())


def test_hostile_markup_runs_nothing_and_reaches_no_other_host(open_tab, library, complaints):
    with Site() as site, Site() as other:
        pages = [library.pages.get(url, html=True) for url in feed_in_each_way(library, site, other.origin)]
        assert [page.url for page in pages if "A cell" not in page.html] == []
        tab = open_tab(bypass_csp=True)
        tab.expose_function("ran", lambda: complaints.append(f"A script ran at {tab.url}"))
        for path in ["/", "/latest", "/saved", "/search?q=cell", *(f"/read/{page.id}" for page in pages)]:
            tab.goto(path)
            found = tab.locator("main :is(script, style, iframe, [style], [ping], [href^='javascript' i])")
            assert found.count() == 0, path
            if path.startswith("/read"):
                tab.get_by_text("Styled").hover()
                expect(tab.locator("main > .reading > .verdict")).to_be_visible()
        assert [hit.path for hit in other.hits if "Chrome" in hit.headers["User-Agent"]] == []
    complaints[:] = [line for line in complaints if "404" not in line]  # The server's own copies of the images.


def test_an_episode_loads_nothing_until_it_is_played(tab, library, complaints):
    with wave.open(sound := io.BytesIO(), "wb") as silence:
        silence.setparams((1, 1, 8000, 0, "NONE", ""))
        silence.writeframes(b"\x80" * 80_000)
    with Site({"/1.wav": Reply(sound.getvalue(), type="audio/wav")}) as host:
        episode = Enclosure(host.url("/1.wav"), "audio/wav", 4320)
        store_pages(library, [sample_page("code", 1, details=Details(enclosure=episode))])
        assert "media-src" not in tab.goto("/read/1").headers["content-security-policy"]
        expect(tab.locator(".meta")).to_contain_text("1 h 12 min listen")
        assert host.hits == []
        tab.get_by_role("link", name="Play").click()
        expect(tab.locator("audio")).to_have_js_property("duration", 10)
        assert "Referer" not in host.hits[0].headers
    assert set(complaints) == {episode.url}
    complaints.clear()
