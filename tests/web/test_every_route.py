"""A walk over the whole url map, so that a new route is covered the moment it exists.

Each request is aimed at the owner's things and carries every field that any route reads.
"""

import io
import itertools

import pytest
from samples import sample_page, store_pages
from selectolax.lexbor import LexborHTMLParser

from likelier.web import sessions
from likelier.web.api.routing import OPERATIONS
from likelier.web.route_flags import has_flag, public

PUBLIC = {
    "static",
    "api.health",
    "api.docs",
    "api.docs_style",
    "api.openapi_document",
    "greader.client_login",
    "images.image",
    "public.feed",
    "public.related",
    "pages.stop_digest",
    "pages.login",
    "pages.log_in",
}
THE_OWNERS = (
    "SELECT * FROM accounts WHERE name != 'bob'",
    "SELECT id, digest FROM credentials WHERE account_id = 1 AND kind = 'token'",
    "SELECT id, name, scorer, preference, latest_three, phrase FROM profiles WHERE account_id = 1",
    *(
        f"SELECT * FROM {table} WHERE profile_id IN (SELECT id FROM profiles WHERE account_id = 1)"
        for table in ("ratings", "marks", "mutes", "feed_secrets")
    ),
    "SELECT * FROM imports WHERE account_id = 1",
    "SELECT id, title, predetermined = 2 FROM pages WHERE holder IN (0, 1)",
    "SELECT * FROM sources",
    "SELECT * FROM public_sources",
)
SHARED_PAGE = "https://baking5.example/baking/5"
BODIES = {operation.view.__name__: operation.body for operation in OPERATIONS}


def targets(library):
    """The owner's private page in the owner's other profile, and a shared page in a profile that everyone has."""
    private = library.profile().marked("saved")[0]
    return ("diary", private), ("default", private), ("default", library.pages.get(SHARED_PAGE))


def fields(profile, page):
    return {
        **dict.fromkeys(("rating", "stars", "depth", "import", "source"), 1),
        **dict.fromkeys(("page", "pages", "among"), page.id),
        **dict.fromkeys(("password", "again", "current"), "a new password"),
        **dict.fromkeys(("keep", "paused", "predetermined", "latest_three", "on"), True),
        **dict.fromkeys(("value", "phrase", "q", "token", "member"), "bread"),
        **dict.fromkeys(("order", "preference"), "FO(minutes <= 5)"),
        **{"profile": profile, "to": profile, "remove": "diary", "name": "ann", "url": page.url, "how": "like"},
        **{"kind": "word", "act": "pause", "scorer": "classic", "step": f"{page.id}:like:"},
        **{"events": [{"url": page.url, "event": "seen"}], "level": "normal", "interest": page.id, "model": "off"},
        "ratings": [{"url": page.url, "rating": 5}],
    }


def walk(app, library, *, account=None, methods=("GET", "POST", "PUT", "PATCH", "DELETE"), headers=None):
    """Each route's endpoint and answer. A route that logs the walker out does not spare the ones after it."""
    aims, client = targets(library), app.test_client()
    for method, rule, (profile, page) in itertools.product(methods, app.url_map.iter_rules(), aims):
        if method not in rule.methods:
            continue
        cookie = client.get_cookie(sessions.COOKIE)
        if account and not (cookie and library.accounts.identify("session", cookie.value)):
            client.set_cookie(sessions.COOKIE, library.accounts.open_session(account, f"{account}'s password"))
        known = {"name": profile, "page_id": page.id, "mark": "saved", "filename": "icon.svg"}
        path = rule.build({name: known.get(name, 1) for name in rule.arguments})[1]
        given = fields(profile, page)
        text = {name: str(value) for name, value in given.items() if name != "ratings"}
        request = {"query_string": text}
        if rule.endpoint.startswith("api.") and (shape := BODIES.get(rule.endpoint.removeprefix("api."))):
            request["json"] = {name: given[name] for name in shape.__struct_fields__ if name in given}
        elif method != "GET":
            request["data"] = text | {"file": (io.BytesIO(b"url,title\nhttps://new.example/,New\n"), "new.csv")}
        with client.open(path, method=method, headers=headers, **request) as response:
            assert response.status_code < 500, (method, path)
            yield rule.endpoint, response


def leaks(response, library):
    shown = response.data.decode(errors="replace")
    return "hush" in shown.lower() or library.exports.feed_secret() in shown


def test_only_these_routes_are_public(shared_app):
    assert {endpoint for endpoint, view in shared_app.view_functions.items() if has_flag(view, public)} == PUBLIC


def test_a_stranger_sees_and_changes_nothing(shared_app, shared, dump):
    before, reached = dump(shared, *THE_OWNERS), set()
    for endpoint, response in walk(shared_app, shared):
        reached.add(endpoint)
        assert not leaks(response, shared), endpoint
        if endpoint.startswith("api.") and endpoint not in PUBLIC:
            assert response.status_code == 401 and response.json["message"], endpoint
        elif endpoint.startswith("greader."):
            assert response.status_code in (401, 429), endpoint
        elif endpoint not in PUBLIC:
            assert response.status_code == 303 and response.location.startswith("/login"), endpoint
    assert reached == shared_app.view_functions.keys()
    assert dump(shared, *THE_OWNERS) == before


def test_a_member_sees_and_changes_nothing_of_the_owners(shared_app, shared, dump):
    before, served = dump(shared, *THE_OWNERS), set()
    for endpoint, response in walk(shared_app, shared, account="bob"):
        assert response.status_code != 401 or endpoint.startswith("greader."), endpoint
        assert not leaks(response, shared), endpoint
        served |= {endpoint} if response.status_code < 400 else set()
    assert dump(shared, *THE_OWNERS) == before
    assert {"api.rate", "api.search", "pages.today", "pages.set_state"} <= served


def test_no_get_changes_a_rating_or_a_setting(shared_app, shared, dump):
    before, private = dump(shared, *THE_OWNERS), set()
    for endpoint, response in walk(shared_app, shared, account="ann", methods=["GET"]):
        private |= {endpoint} if leaks(response, shared) else set()
    assert dump(shared, *THE_OWNERS) == before
    assert {"api.search", "api.list_sources", "pages.read", "pages.account"} <= private  # So a leak would be seen.


def test_crawled_text_never_becomes_markup(shared_app, shared):
    markup = """ "' onplanted=1 <planted></title></textarea>"""
    page = sample_page("baking", 5)
    planted = page | {"title": page["title"] + markup, "text": markup + page["text"]}
    store_pages(shared, [planted, planted | {"url": f"https://baking.example/{markup}", "text": page["text"] * 2}])
    shared.sources.add("https://feeds.example/all?key=hush", title=f"bread {markup}")
    shown = set()
    for endpoint, response in walk(shared_app, shared, account="ann", methods=["GET"]):
        if response.mimetype == "text/html" and "planted" in response.text:
            shown.add(endpoint)
            assert LexborHTMLParser(response.text).css("planted, [onplanted]") == [], endpoint
    assert {"pages.today", "pages.read", "pages.search", "pages.sources"} <= shown


@pytest.mark.parametrize("headers", [{"Origin": "http://localhost:3000"}, {"Sec-Fetch-Site": "cross-site"}], ids=str)
def test_another_origin_changes_nothing_even_in_the_owners_browser(shared_app, shared, headers):
    changes = walk(shared_app, shared, account="ann", methods=["POST", "PUT", "PATCH", "DELETE"], headers=headers)
    assert {response.status_code for _, response in changes} == {403}


def test_the_same_requests_do_work_for_the_owner(shared_app, shared, dump):
    """Without this, the walks above could pass by sending nothing that any route accepts."""
    before = dump(shared, *THE_OWNERS)
    for _ in walk(shared_app, shared, account="ann", methods=["POST", "PUT", "PATCH", "DELETE"]):
        pass
    assert sum(old != new for old, new in zip(before, dump(shared, *THE_OWNERS), strict=True)) >= 8
