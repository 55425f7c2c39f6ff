"""Which pages are reading. A real page that is misjudged is never recommended, so those cases come first."""

from pathlib import Path

import pytest

from likelier.content.html import read_html

POST = "<h1>Sourdough</h1><p>Feed the starter at night. Bake in the morning.</p>"
LINKS = "<ul>" + "".join(f"<li><a href=/p/{n}>A post with the number {n} in it</a>" for n in range(60)) + "</ul>"
TAGS = "".join(f"<a href=/t/{n}>topic{n}</a> ({n}) " for n in range(30))
SUMMARY = "This is how the post begins, with a sentence or two. It goes on for a while before it is cut off"
BANNER = "<p>We use cookies to personalise content and to analyse our traffic. " + "You can change your mind. " * 20
PASSWORD = (
    "<form><label>Name</label><input name=u><label>Password</label><input type=password><button>Go</button></form>"
)


def teasers(count, form="<article><h2><a href=/p/{0}>Post {0}</a></h2><p>{1} {0}…</p></article>", text=SUMMARY):
    return "".join(form.format(n, text) for n in range(count))


def kind(html, path="/some/page"):
    return read_html(html, "https://example.org" + path).kind


ARTICLES = {
    "two sentences": POST,
    "two words": "<p>hello world</p><script src=a.js></script>",
    "plain text": "Just some text",
    "a few links": "<h1>Page 1</h1><p>apples and pears</p><a href=/2>two</a> <a href=/3>three</a> <a href=/4>four</a>",
    "large nav": f"<nav>{LINKS}</nav>{POST}",
    "unmarked nav before": f"<div>{LINKS}</div>{POST}",
    "unmarked nav after": f"{POST}<div>{LINKS}</div>",
    "unmarked nav, no headline": f"<div>{LINKS}</div><p>Feed the starter at night. Bake in the morning.</p>",
    "one sentence in an article": f"<article><h1>Note</h1><p>Feed it at night.</p></article><div>{LINKS}</div>",
    "related teasers": POST + teasers(4),
    "Japanese": f"<h1>パン</h1><p>夜に種を継ぐ。朝に焼く。</p><div>{LINKS}</div>",
    "cookie banner": f"{POST}<div class=cookie-banner>{BANNER}<button>Accept all</button></div>",
    "unmarked cookie banner": f"{POST}<div>{BANNER}<button>Accept all</button></div>",
    "login box": POST + PASSWORD,
    "script notice": f"<noscript>Please enable JavaScript.</noscript>{POST}<script></script>",
    "on cookies": "<h1>Cookie consent</h1><p>Banners that say “we use cookies” annoy us. Few people read them.</p>",
    "baking": "<h1>Cookies</h1><p>We bake these cookies every winter. They keep for weeks.</p><button>Print</button>",
    "on challenges": "<h1>Why CAPTCHAs fail</h1><p>They ask you to verify you are human. Robots do it better.</p>",
    "on errors": f"<h1>404 Not Found</h1><p>{'The status says that the server has no such page. ' * 20}</p>",
    "on logins": "<h1>Sign in with passkeys</h1><p>Passkeys replace passwords with keys. They resist phishing.</p>",
    "on archives": "<title>ZIP archives</title><h1>ZIP archives</h1><p>A ZIP file ends with a list. Read it first.",
    "listicle": "<h1>Best pans</h1>" + teasers(10, text=SUMMARY * 9),
    "round-up": "<h1>Links of the week</h1>" + teasers(10).replace("href=/p", "href=https://elsewhere.example/p"),
}
LISTINGS = {
    "tag list": f"<h1>Topics</h1><div>{TAGS}</div>",
    "tag cloud": f"<h1>Topics</h1><div class=tagcloud>{TAGS}</div><script></script>",
    "bare links": LINKS,
    "three links": "<a href=/a>a</a> <a href=/b>b</a> <a href=/c>c</a>",
    "archive": f"<h1>Everything</h1><p>All that I have written, newest first.</p>{LINKS}",
    "dated archive": "<h1>Writing</h1><ul>" + teasers(20, "<li>12 September 2024 – <a href=/p/{0}>Post {0}</a>"),
    "teasers": "<h1>Baking</h1>" + teasers(3),
    "teasers after a welcome": "<h1>Baking</h1><p>Welcome to my blog. I write about bread.</p>" + teasers(10),
    "teasers in list items": "<h1>Baking</h1><ul>" + teasers(10, "<li><a href=/p/{0}>Post {0}</a> – {1} {0}.</li>"),
    "teasers with short titles": teasers(10, "<div><a href=/p/{0}>Post {0}</a><p>{1} {0}.</p></div>"),
    "read-more teasers": teasers(5, "<h2>Post {0}</h2><p>{1} {0}.</p><a href=/p/{0}>Read more</a>"),
    "inline read-more": teasers(5, "<h2><a href=/p/{0}>Post {0}</a></h2><p>{1} {0}. <a href=/p/{0}>Read more</a></p>"),
    "cards": teasers(6, "<a href=/p/{0}><h2>Post {0}</h2><p>{1}</p></a>"),
    "directory": "<title>Index of /a</title><h1>Index of /a</h1><pre>"
    + teasers(9, "<a href=f{0}>f{0}</a>  1-Jan-2024 4K\n"),
}
BLOCKED = {
    "challenge": "<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>",
    "challenge by its text": "<h1>example.org</h1><p>Verify you are human by completing the action below.",
    "browser check": "<h1>Checking your browser before accessing example.org</h1><p>This process is automatic.</p>",
    "denied": "<title>Access Denied</title><p>You don't have permission to access this page on this server.</p>",
    "consent": f"<title>Before you continue</title>{BANNER}<form><button>Accept all</button></form>",
    "consent, untitled": f"<title>The Daily</title><div id=consent>{BANNER}<button>I agree</button></div>",
    "short consent": "<h1>We value your privacy</h1><p>Accept cookies to continue reading.</p><a href=/ok>Accept</a>",
    "consent dialog": "<div role=dialog><p>We use cookies.</p><button>Accept</button></div><script></script>",
    "consent without buttons": "<h1>Before you continue</h1><p>We use cookies to deliver our services.</p>",
    "consent demand": "<h1>The Daily</h1><p>We use cookies. Accept all cookies to continue.</p>",
    "German consent": "<h1>Zustimmung</h1><p>Wir und unsere Partner verwenden Cookies.</p><button>Akzeptieren</button>",
    "login": f"<title>Sign in – The Daily</title>{PASSWORD}",
    "login by its form": f"<title>The Daily</title><h1>Welcome back</h1>{PASSWORD}<a href=/f>Forgot your password?</a>",
    "login demand": f"<h1>Sourdough</h1><p>Please log in to continue reading this article.</p>{PASSWORD}",
    "paywall": "<h1>Sourdough</h1><p>Subscribe to keep reading.</p>",
    "soft 404": f"<title>Page not found | The Daily</title><nav>{LINKS}</nav><p>Try the search box instead.</p>",
}
SHELLS = {
    "empty": "",
    "app": "<title>App</title><div id=root></div><script src=app.js></script>",
    "notice": "<noscript>You need to enable JavaScript to run this app.</noscript><div id=root></div><script></script>",
    "loading": f"<nav>{LINKS}</nav><div id=app>Loading…</div><footer>© The Daily</footer><script></script>",
    "picture": "<img src=a.png>",
}
CASES = {"article": ARTICLES, "listing": LISTINGS, "blocked": BLOCKED, "shell": SHELLS}


@pytest.mark.parametrize(("expected", "name"), [(kind, name) for kind, pages in CASES.items() for name in pages])
def test_kind(expected, name):
    assert kind(CASES[expected][name]) == expected


@pytest.mark.parametrize("path", ["/", "/blog/", "/tag/bread/", "/page/2/", "/2024/05/"])
def test_whole_posts_at_a_listings_address(path):
    assert kind(teasers(2, text=SUMMARY * 20), path) == "listing"
    assert kind(POST + LINKS, path) == "listing"


def test_headings_that_link_to_their_own_place_are_no_teasers():
    assert kind(teasers(4, "<h2><a href=index.html#s{0}>Step {0}</a></h2><p>{1} {0}.</p>"), "/") == "article"


def test_a_home_page_may_be_an_article():
    assert kind(f"<nav>{LINKS}</nav>{POST}<a href=/a>About</a> <a href=/b>Contact</a>", "/") == "article"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *((f"python3.11/html/{name}.html", "listing") for name in ("index", "genindex", "genindex-Z", "py-modindex")),
        ("python3.11/html/library/index.html", "listing"),
        ("python3.11/html/library/tty.html", "article"),
        ("python3.11/html/library/zipimport.html", "article"),
        ("python3.11/html/library/http.cookies.html", "article"),
        ("debian-handbook/html/ja-JP/index.html", "listing"),
        ("debian-handbook/html/zh-CN/sect.apt-get.html", "article"),
    ],
)
def test_debians_manuals(path, expected):
    file = Path("/usr/share/doc", path)
    if not file.exists():
        pytest.skip("the manual is not installed")
    assert kind(file.read_text(encoding="utf-8"), path.partition("/html")[2]) == expected


def test_a_tag_with_one_post_is_a_listing_unless_the_post_is_the_page_itself():
    assert kind(teasers(1), "/tag/bread/") == "listing"
    assert kind(teasers(1).replace("/p/0", "/tag/bread"), "/tag/bread/") == "article"


def test_a_choice_between_tracking_and_paying_is_a_wall():
    html = "<p>Besuchen Sie unsere Seite wie gewohnt mit Werbung und Tracking.</p>"
    html += "<p>Oder lesen Sie für 2,99 Euro im Monat ganz ohne Werbetracking.</p><button>Zustimmen</button>"
    assert kind(html) == "blocked"
