"""Which text a page gets: the feed's or its own, without boilerplate, and with all of its parts."""

import time

import pytest
from changing_blog import SUBJECTS, paragraph
from loopback import Reply, page, rss

from likelier.crawler.schedule import DAY

PANEL = "\n\n".join(
    f"Workbench lets our partners add tool number {n} to this archive, and we hope that you will try it."
    for n in range(9)
)


def entries(subjects, text=lambda subject: paragraph(subject, 0)):
    return rss(*({"link": f"/{one}", "title": f"On {one}", "description": text(one)} for one in subjects))


def robots(rules):
    return Reply(f"User-agent: *\n{rules}", type="text/plain")


def test_a_page_keeps_its_html_and_what_its_feed_says_of_it(site, library, follow):
    item = {"link": "/a", "title": "On badger", "author": "Ann Lee", "comments": site.url("/talk")}
    head = '<meta property="og:image" content="/cover.jpg">'
    html = page("On badger", paragraph("badger", 0), head=head).replace("</article>", "<pre>x = 1</pre></article>")
    site.routes = {
        "/feed": rss(item, {"link": "/b", "title": "B", "description": "<ul><li>One</li><li>Two</li></ul>"}),
        "/a": html,
    }
    follow("/feed")
    found = library.pages.get(site.url("/a"), html=True)
    assert "<pre>" in found.html and "<li>" in library.pages.get(site.url("/b"), html=True).html
    assert (found.authors, found.image, found.comments_url) == (["Ann Lee"], site.url("/cover.jpg"), site.url("/talk"))


@pytest.mark.parametrize("source", ["/", "/feed"])
def test_recurring_text_leaves_old_pages_and_never_enters_new_ones(site, library, follow, again, source):
    def publish(subjects):
        site.routes = {f"/{one}": page(f"On {one}", f"{paragraph(one, 0)}\n\n{PANEL}") for one in subjects}
        site.routes |= {"/": page("Home", links=list(site.routes)), "/feed": entries(subjects, lambda _: "")}

    publish(SUBJECTS[:6])
    follow(source)
    publish(SUBJECTS[:7])
    found = again()
    assert {path: one.text for path, one in found.items()} == {
        f"/{one}": f"On {one}\n\n{paragraph(one, 0)}" for one in SUBJECTS[:7]
    }
    assert not library.pages.search("workbench") and "workbench" not in found["/badger"].words
    assert "Workbench" not in library.pages.get(site.url("/badger"), html=True).html


@pytest.mark.parametrize("count", [2, 6])
def test_the_feed_s_text_stands_in_for_a_page_of_boilerplate(site, follow, count):
    subjects = SUBJECTS[:count]
    site.routes = {f"/{one}": page(f"On {one}", PANEL) for one in subjects} | {"/feed": entries(subjects)}
    assert [found.text for _, found in sorted(follow("/feed").items())] == [paragraph(one, 0) for one in subjects]


def test_posts_that_tag_pages_repeat_are_not_boilerplate(site, follow):
    text = paragraph("badger", 0) + "\n\n" + paragraph("badger", 1)
    site.routes = {f"/about-{one}": page(f"Filed under {one}", f"{text}\n\nOf {one}.") for one in SUBJECTS[:4]}
    site.routes |= {"/post": page("The post", text)}
    site.routes["/"] = page("Home", links=list(site.routes))
    assert text in follow()["/post"].text


def test_noindex_does_not_discard_the_feed_s_own_text(site, follow):
    hidden = Reply(page("On badger", "Only on the page. " * 50), headers={"X-Robots-Tag": "none"})
    site.routes = {"/feed": entries(["badger"]), "/badger": hidden}
    assert follow("/feed")["/badger"].text == paragraph("badger", 0)


@pytest.mark.parametrize("path", ["/feeds/videos.xml?channel=1", "/alerts/7"])
def test_a_named_feed_is_read_despite_robots_txt_and_its_pages_are_not(site, library, follow, again, path):
    site.routes = {"/robots.txt": robots("Disallow: /"), path: entries(["badger"]), "/badger": page("On badger", "No.")}
    assert follow(path)["/badger"].text == paragraph("badger", 0)
    site.routes[path] = entries(["cello"])
    assert len(again()) == 2 and set(site.paths) == {"/robots.txt", path}


def test_all_else_obeys_robots_txt(site, library, follow, again):
    declared = '<link rel="alternate" type="application/rss+xml" href="/closed/feed">'
    site.routes = {"/robots.txt": robots("Disallow: /closed"), "*": page("Closed", paragraph("cello", 0), links=["x"])}
    site.routes |= {"/": page("Home", head=declared, links=["/closed/a"]), "/sitemap.xml": Reply(status=404)}
    for path in ("/", "/closed/page.html", "/closed/sitemap.xml", "/closed/unknown"):
        assert follow(path) == {}
    again()
    # One request had to show that the last was no feed.
    assert [path for path in site.paths if "closed" in path] == ["/closed/unknown"]
    assert "robots.txt" in library.sources.get(4).error


@pytest.mark.parametrize(("paragraphs", "fetched"), [(1, False), (4, True)], ids=["whole", "teasers"])
def test_whole_entries_do_not_wait_for_a_crawl_delay(site, library, follow, again, clock, paragraphs, fetched):
    subjects = SUBJECTS[:5]
    text = "\n\n".join(paragraph("{0}", n) for n in range(paragraphs))
    site.routes = {f"/{one}": page(f"On {one}", text.format(one)) for one in subjects}
    site.routes |= {"/robots.txt": robots("Crawl-delay: 30"), "/feed": entries(subjects)}
    assert len(follow("/feed", delay=0.02)) == 5 and site.paths == ["/robots.txt", "/feed"]
    del site.routes["/robots.txt"]
    clock(2 * DAY)
    found = again(everything=False)
    assert (sum(path[1:] in subjects for path in site.paths) == 5) == fetched
    assert all(len(one.text) > 250 * paragraphs for one in found.values())
    assert library.pages.request_article(site.url("/estuary")) == (not fetched)


def test_a_feed_of_long_texts_waits_only_for_its_newest_pages(site, follow):
    subjects = SUBJECTS[:12]
    site.routes = {"/feed": entries(subjects, lambda one: " ".join(paragraph(one, n) for n in range(4)))}
    assert len(follow("/feed", delay=0.001)) == 12
    assert site.paths[2:] == [f"/{one}" for one in subjects[:5]]


def serve_parts(site, last):
    def part(number, onward):
        link = f'<link rel="next" href="/long/?page={number + 1}">' if onward else ""
        return page("A long year", paragraph(SUBJECTS[number], 0), head=link, links=["/long/?page=2", "/long/?page=3"])

    site.routes = {"/long/": part(1, True), "/long/?page=2": part(2, True), "/long/?page=3": last or part(3, False)}
    site.routes["/feed"] = rss({"link": "/long/", "title": "A long year"})


@pytest.mark.parametrize("links", [["/long/"], ["/long/?page=3", "/long/?page=2", "/long/"]])
def test_an_article_in_parts_is_one_page(site, library, follow, again, links):
    serve_parts(site, None)
    site.routes["/"] = page("Home", links=links)
    for found in (follow(), again()):
        assert list(found) == ["/long/"] and all(paragraph(SUBJECTS[n], 0) in found["/long/"].text for n in (1, 2, 3))
    assert library.pages.get(site.url("/long/?page=3")).id == found["/long/"].id


def test_a_part_that_fails_is_fetched_later_and_never_shortens_the_article(site, follow, again, clock, problems):
    serve_parts(site, Reply(status=500))
    assert SUBJECTS[2] in follow("/feed")["/long/"].text and "later part" in problems()["/long/"]
    serve_parts(site, None)
    clock(DAY)
    whole = again(everything=False)["/long/"].text
    assert SUBJECTS[3] in whole
    serve_parts(site, Reply(status=404))
    site.routes["/feed"] = rss({"link": "/long/", "title": "A long year", "updated": time.strftime("%Y-%m-%d")})
    assert again()["/long/"].text == whole


PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R
/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 126>> stream
BT 50 780 Td /F 20 Tf (On badgers) Tj
/F 10 Tf 0 -30 Td (They dig their setts in sandy banks, and keep them for years.) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
"""


@pytest.mark.parametrize("source", ["/", "/feed", "/paper.pdf"])
def test_a_pdf_is_a_page(site, follow, source):
    site.routes = {"/": page("Home", links=["/paper.pdf"]), "/paper.pdf": Reply(PDF, type="application/pdf")}
    site.routes["/feed"] = rss({"link": "/paper.pdf", "title": "On badgers"})
    found = follow(source)["/paper.pdf"]
    assert found.title == "On badgers" and "sandy banks" in found.text
