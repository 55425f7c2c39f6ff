"""The Google Reader protocol, call by call."""

import gzip
import json
import time

import pytest
from samples import sample_page, store_pages

from likelier.service.sync import MAX_ITEMS
from likelier.store.entries import SITE_BACKLOG
from likelier.web import throttle
from likelier.web.app import MAX_BODY, create_app
from likelier.web.greader.ids import LABEL, READ, READING_LIST, STARRED, item_id

PICKS = "feed/picks"


class App:
    def __init__(self, server, library, login="ann"):
        account = library.as_account(library.accounts.get(login.partition("/")[0]).id)
        self.client, self.token = server.test_client(), account.accounts.add_token(login.replace("/", " "))
        lines = self.client.post("/accounts/ClientLogin", data={"Email": login, "Passwd": self.token}).text.split()
        self.client.environ_base["HTTP_AUTHORIZATION"] = f"GoogleLogin auth={lines[2].removeprefix('Auth=')}"

    def get(self, call, **query):
        return self.client.get(f"/reader/api/0/{call}", query_string=query)

    def post(self, call, **form):
        return self.client.post(f"/reader/api/0/{call}", data={"T": self.get("token").text} | form)

    def ids(self, s=READING_LIST, n=7, **query):
        """A whole stream, followed through its continuations."""
        found, part = [], {"continuation": ""}
        while "continuation" in part:
            part = self.get("stream/items/ids", s=s, n=n, c=part["continuation"], **query).json
            found += [int(ref["id"]) for ref in part["itemRefs"]]
        return found

    def items(self, *ids):
        return self.post("stream/items/contents", i=list(ids)).json["items"]

    def folders(self):
        listed = self.get("subscription/list").json["subscriptions"]
        return {feed["title"]: feed["categories"][0]["label"] for feed in listed}

    def counts(self):
        return {count["id"]: count["count"] for count in self.get("unread-count").json["unreadcounts"]}


@pytest.fixture(scope="module")
def one_server():
    return create_app(None)


@pytest.fixture
def server(one_server, household):
    one_server.extensions.update(library=household, throttle=throttle.Throttle(), greader_offered={})
    return one_server


@pytest.fixture
def app(server, household):
    return App(server, household)


def state(library):
    db = library._context.db
    return [db.rows(f"SELECT * FROM {table}") for table in ("reads", "marks", "ratings", "sources")]


def test_only_an_account_s_own_token_logs_in_and_guesses_are_throttled(server, household, app):
    def log_in(name, password):
        response = server.test_client().post("/accounts/ClientLogin", query_string={"Email": name, "Passwd": password})
        return response.status_code, response.text.partition("=")[2][:17]

    assert log_in("ANN", f" {app.token}\n")[0] == 200
    for name, password in ("bob", app.token), ("nobody", app.token), ("ann/none", app.token), ("", ""):
        assert log_in(name, password) == (401, "BadAuthentication")
    assert [log_in("ann", "ann's password")[0] for _ in range(6)] == [401] * 5 + [429]
    assert server.test_client().post("/login", data={"name": "ann", "password": "ann's password"}).status_code == 429


def test_a_revoked_token_a_stale_t_and_a_browser_s_session_change_nothing(server, household, app):
    before, browser = state(household), server.test_client()
    browser.post("/login", data={"name": "ann", "password": "ann's password"})
    refused = [
        browser.post("/reader/api/0/edit-tag", data={"i": 1, "a": READ}),
        app.post("edit-tag", i=1, a=READ, T="old"),
    ]
    household.accounts.revoke_token("ann")
    for response in *refused, app.post("edit-tag", i=1, a=READ), app.get("subscription/list"), app.get("unknown"):
        assert (response.status_code, response.headers["X-Reader-Google-Bad-Token"]) == (401, "true")
    assert state(household) == before


def test_with_no_account_there_is_no_protocol(one_server, library):
    one_server.extensions["library"] = library
    assert one_server.test_client().get("/reader/api/0/subscription/list").status_code == 401


def test_streams(app, household):
    entries = app.ids(xt=PICKS)
    assert entries == [10 * feed + number for number in range(10, 0, -1) for feed in (2, 1, 0)]
    assert app.ids(r="o") == app.ids()[::-1] and app.ids() == app.ids(PICKS) + entries
    assert app.ids("feed/1") == app.ids(f"{LABEL}Home & hearth") == app.ids("feed/https://baking.example/feed")
    app.post("edit-tag", i=[1, 2], a=READ)
    app.post("edit-tag", i=[2, 3], a="user/1/state/com.google/starred")
    assert app.ids(READ) == app.ids(it=READ) == [2, 1]
    assert (app.ids(STARRED), app.ids(STARRED, xt=READ), app.ids(READ, xt=STARRED)) == ([3, 2], [3], [1])
    assert app.ids("feed/1", xt=READ) == list(range(10, 2, -1))
    assert app.ids("feed/1", nt=int(household.pages.get(2).published.timestamp())) == [2, 1]
    for name, count in app.counts().items():
        assert len(app.ids(name, xt=READ)) == count, name
    contents = app.client.get(
        "/api/greader.php/reader/api/0/stream/contents/feed%2Fhttps%3A%2F%2Fbaking.example%2Ffeed?n=3"
    )
    assert [item_id(item["id"]) for item in contents.json["items"]] == [10, 9, 8] and contents.json["continuation"]


def test_the_unread_list_follows_every_change(app, household):
    profile, db = household.profile(), household._context.db
    for change in (
        lambda: profile.mark(1, "read"),
        lambda: (profile.mark(1, "read", False), profile.mark(2, "read")),
        lambda: profile.mark(3, "hidden"),
        lambda: db.execute("UPDATE pages SET published = 5 WHERE id = 9"),
        lambda: store_pages(household, [sample_page("baking", 50, source_id=1)]),
    ):
        before = app.ids("feed/1", xt=READ)
        with db.write():
            change()
        assert before != app.ids("feed/1", xt=READ) == [page.id for page in profile.latest(source=1, unread=True).items]


def test_an_entry_that_is_found_late_is_new_to_an_app(app, household):
    last_sync = int(time.time())
    [late] = store_pages(household, [sample_page("stars", 50, published=last_sync - 10**6, source_id=2)])
    assert app.ids("feed/2", ot=last_sync) == [late.id]


def test_an_item_in_each_form_of_its_id(app):
    forms = [
        "26",
        "000000000000001a",
        "tag:google.com,2005:reader/item/1a",
        f"tag:google.com,2005:reader/item/{26:016x}",
    ]
    [item] = app.items(*forms)
    assert all(app.items(form) == [item] for form in forms) and item["id"] == forms[-1]
    assert (item["author"], item["origin"]["streamId"]) == ("Ada Ng, Bo Li", "feed/3")
    assert (item["enclosure"][0]["href"], item["enclosure"][0]["type"]) == ("https://a.example/1.mp3", "audio/mpeg")
    html = item["summary"]["content"]
    assert "<h2>Steps</h2>" in html and '"http://localhost/images/26/' in html and "https://talk.example/1" in html
    packed = app.client.get("/reader/api/0/stream/items/contents?i=26&i=25", headers={"Accept-Encoding": "gzip"})
    assert json.loads(gzip.decompress(packed.data))["items"][0] == item


def test_picks_are_a_feed_in_ranked_order_that_shares_its_pages_state(app, household):
    profile = household.profile()
    ranked, picks = profile.recommend().items, app.ids(PICKS)
    items = app.items(*picks)
    assert [item["canonical"][0]["href"] for item in items] == [item.page.url for item in ranked]
    assert [item["published"] for item in items] == sorted({item["published"] for item in items}, reverse=True)
    assert ranked[0].because.words[0] in items[0]["summary"]["content"]
    assert "/confirm?account=1&amp;profile=default" in items[0]["summary"]["content"]
    app.post("edit-tag", i=picks[0], a=[READ, STARRED])
    app.post("edit-tag", i=ranked[1].page.id, a=READ)
    assert set(app.ids(READ)) == {*picks[:2], ranked[0].page.id, ranked[1].page.id}
    assert set(app.ids(STARRED)) == {picks[0], ranked[0].page.id} and profile.marked("saved") == [ranked[0].page]
    assert profile.count_events() == 0
    app.post("edit-tag", i=picks[1], a="user/-/state/com.google/kept-unread")
    assert profile.marked("read") == [ranked[0].page] and app.ids(PICKS) == picks


def test_a_page_saved_from_no_source_has_a_feed_to_be_starred_in(app, household):
    assert "Saved pages" not in app.folders()
    [page] = store_pages(household, [sample_page("garden", 0, holder=1)])
    household.profile().mark(page.id, "saved")
    assert app.ids(STARRED) == app.ids("feed/saved") == [page.id] and "Saved pages" in app.folders()
    assert app.items(page.id)[0]["origin"]["streamId"] == "feed/saved"


def test_a_site_s_back_catalogue_is_left_out(app, household):
    site, now = household.sources.add("https://docs.example/")[0].source.id, int(time.time())
    old = {"words": 24, "source_id": site, "first_seen": now - 1000}
    store_pages(household, [sample_page("garden", n, published=n * 1000 if n % 2 else None, **old) for n in range(60)])
    assert len(app.ids(f"feed/{site}")) == app.counts()[f"feed/{site}"] == SITE_BACKLOG
    news = [sample_page("cycling", n, words=24, source_id=site, published=now - n) for n in range(SITE_BACKLOG + 5)]
    news = [page.id for page in store_pages(household, news)]
    assert app.ids(f"feed/{site}") == news == [item for item in app.ids(xt=PICKS) if item > 30]


def test_marking_all_spares_what_is_newer_and_what_the_app_was_not_offered(app, household):
    third = int(household.pages.get(3).published.timestamp())
    app.ids()
    [late] = store_pages(household, [sample_page("baking", 50, published=third - 60, source_id=1)])
    assert app.post("mark-all-as-read", s="feed/1", ts=third * 10**6).text == "OK"
    assert app.ids(READ, xt=PICKS) == [3, 2, 1] and late.id in app.ids(xt=READ)
    app.post("mark-all-as-read", s=PICKS)
    assert app.ids(PICKS, xt=READ) == [] != app.ids(xt=READ)
    app.post("mark-all-as-read", s=READING_LIST)
    assert app.ids(xt=READ) == []


def test_the_owner_edits_subscriptions(app, household):
    added = app.post("subscription/quickadd", quickadd="https://new.example/feed?a=1&b=2").json
    app.post("subscription/edit", ac="edit", s=added["streamId"], t="New", a=f"{LABEL}Fresh")
    app.post("subscription/edit", ac="subscribe", s="feed/https://two.example/", t="Two", a=f"{LABEL}Fresh")
    app.post("subscription/edit", ac="edit", s="feed/1", r=f"{LABEL}Home & hearth")
    app.post("subscription/edit", ac="unsubscribe", s="feed/2")
    app.post("rename-tag", s=f"{LABEL}Fresh", dest=f"{LABEL}Später")
    app.post("disable-tag", s=f"{LABEL}Hush")
    expected = {"Baking": None, "Code": None, "New": "Später", "Two": "Später"}
    assert {source.title: source.folder for source in household.sources.list()} == expected
    assert app.folders() == {"Likelier picks": "Likelier"} | {t: f or "Uncategorized" for t, f in expected.items()}
    assert app.post("subscription/quickadd", quickadd="http://127.0.0.1:9/feed").json["numResults"] == 0


def test_a_private_address_can_be_followed_where_the_server_permits_it(app, server, household, monkeypatch):
    monkeypatch.setitem(server.config, "PERMIT_PRIVATE", True)
    for address in "http://127.0.0.1:9/feed", "https://new.example/feed":
        app.post("subscription/quickadd", quickadd=address)
    assert [source.allow_private for source in household.sources.list()[3:]] == [True, False]


def test_a_member_sees_and_changes_only_their_own(server, household, app):
    owners_pick, bob = app.ids(PICKS)[0], App(server, household, "bob")
    before = state(household)
    assert bob.ids() == [page for page in app.ids(xt=PICKS) if page <= 20]
    assert bob.items(21, owners_pick) == []
    for call in "subscription/list", "tag/list", "unread-count", "stream/contents":
        assert "hush" not in bob.get(call).text.lower()
    refused = [bob.post("edit-tag", i=[1, foreign], a=READ) for foreign in (21, owners_pick)]
    refused += [bob.post("mark-all-as-read", s=name) for name in ("feed/3", "user/1/state/com.google/reading-list")]
    assert {response.status_code for response in refused} == {404}
    refused = [bob.post("subscription/edit", ac=action, s="feed/1", t="Mine") for action in ("edit", "unsubscribe")]
    refused += [bob.post("subscription/quickadd", quickadd="https://a.example/"), bob.post("disable-tag", t="Hush")]
    assert {response.status_code for response in refused} == {403}
    assert state(household) == before


def test_another_profile_is_named_after_a_slash(server, household):
    work = household.profiles.add("Arbeit ü")
    App(server, household, "ann/Arbeit ü").post("edit-tag", i=1, a=READ)
    assert (len(work.marked("read")), household.profile().marked("read")) == (1, [])


def test_bad_and_oversized_requests_change_nothing(app, household):
    before = state(household)
    for status, call, form in [
        (400, "edit-tag", {"i": [1, "one"], "a": READ}),
        (400, "edit-tag", {"i": 1, "a": READ, "r": READ}),
        (400, "edit-tag", {"a": READ}),
        (404, "edit-tag", {"i": [1, 999], "a": STARRED}),
        (404, "edit-tag", {"i": [1, "f" * 16], "a": STARRED}),
        (413, "edit-tag", {"i": [1] * 10_001, "a": READ}),
        (413, "edit-tag", {"i": 1, "a": READ, "pad": "x" * MAX_BODY}),
        (413, "stream/items/contents", {"i": range(1, MAX_ITEMS + 2)}),
        (400, "stream/items/ids", {"n": "-1"}),
        (400, "stream/items/ids", {"c": "next"}),
        (400, "mark-all-as-read", {"s": "everything"}),
        (400, "mark-all-as-read", {"s": READING_LIST, "ts": "soon"}),
        (404, "subscription/edit", {"ac": "unsubscribe", "s": ["feed/1", "feed/99"]}),
        (400, "subscription/edit", {"ac": "unsubscribe", "s": ["feed/1", PICKS]}),
        (404, "rename-tag", {"s": f"{LABEL}None", "dest": f"{LABEL}Some"}),
    ]:
        response = app.post(call, **{name: list(v) if isinstance(v, range) else v for name, v in form.items()})
        assert (response.status_code, response.text[:6]) == (status, "Error="), (call, status)
    assert state(household) == before


def test_a_removed_item_does_not_hold_up_an_app_s_other_changes(app, household):
    picks = app.ids(PICKS)
    household.sources.remove(2)
    assert app.post("edit-tag", i=[11, 1, *picks], a=READ).text == "OK"
    assert 1 in app.ids(READ)
