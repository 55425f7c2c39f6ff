"""The API's answers. Each one that `call` gets is also checked against the OpenAPI document."""

import json

import jsonschema_rs
import pytest
from samples import sample_page, topic_of

from likelier.web.api import openapi
from likelier.web.app import MAX_BODY, MAX_UPLOAD

BAKING = [sample_page("baking", number)["url"] for number in range(8)]
RATINGS = "/profiles/default/ratings"


def closed(schema):
    """The schema with no room for fields that it does not describe."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    no_more = {"additionalProperties": False} if "properties" in schema else {}
    return {key: closed(value) for key, value in schema.items()} | no_more


@pytest.fixture(scope="module")
def document():
    return closed(openapi.document())


@pytest.fixture
def call(client, document):
    operations = {one["operationId"]: one for path in document["paths"].values() for one in path.values()}

    def send(method, path, body=None, *, status=None, file=None, **query):
        content = {"json": body} if file is None else {"data": file, "content_type": "application/octet-stream"}
        response = client.open(f"/api/v1{path}", method=method, query_string=query, **content)
        assert response.status_code == status if status else response.status_code < 300, response.text
        endpoint, _ = client.application.url_map.bind("").match(f"/api/v1{path}", method)
        answers = operations[endpoint.removeprefix("api.")]["responses"]
        described = answers["4XX" if response.status_code >= 400 else str(response.status_code)]
        if "content" not in described:
            assert not response.data
            return None
        schema = described["content"]["application/json"]["schema"] | {"components": document["components"]}
        jsonschema_rs.validate(schema, response.json, validate_formats=True)
        return response.json

    return send


@pytest.fixture
def ready(stocked):
    for url in BAKING[:3]:
        stocked.profile().rate(url, 5)


def urls(answer):
    return [item["url"] for item in answer["items"]]


def test_health(call):
    assert call("GET", "/health") == {"status": "ok"}


def test_ratings_are_set_changed_listed_and_removed(call):
    for url, rating in (BAKING[0], 2), (BAKING[1], 4), (BAKING[0], 5):
        assert call("PUT", RATINGS, {"url": url, "rating": rating}) == {"url": url, "rating": rating}
    assert [(one["url"], one["rating"]) for one in call("GET", RATINGS)["items"]] == [(BAKING[0], 5), (BAKING[1], 4)]
    assert urls(call("GET", RATINGS, limit=1, offset=1)) == [BAKING[1]]
    call("DELETE", RATINGS, url=BAKING[0])
    assert urls(call("GET", RATINGS)) == [BAKING[1]]


def test_a_new_profile_gets_pages_to_rate(call):
    result = call("GET", "/profiles/default/recommendations")
    assert not result["ready"] and result["likes_needed"] == 3 and result["items"]


@pytest.mark.parametrize("scorer", ["blend", "classic"])
def test_the_list_is_the_librarys(call, ready, stocked, scorer):
    result = call("GET", "/profiles/default/recommendations", limit=4, scorer=scorer, variety="False", order="")
    assert result["ready"] and {topic_of(url) for url in urls(result)} == {"baking"}
    assert result["items"] == stocked.profile().recommend(limit=4, scorer=scorer, variety=False).to_json()["items"]


def test_a_cursor_continues_the_frozen_order(call, ready):
    path = "/profiles/default/recommendations"
    whole, first = call("GET", path, limit=10), call("GET", path, limit=5)
    call("PUT", RATINGS, {"url": sample_page("code", 0)["url"], "rating": 5})
    assert urls(first) + urls(call("GET", path, limit=5, cursor=first["next"])) == urls(whole)
    call("GET", path, cursor="made up", status=404)


def test_a_stateless_list_stores_nothing_and_takes_the_later_rating(call, stocked, dump):
    everything = "SELECT * FROM pages", "SELECT * FROM ratings", "SELECT * FROM events", "SELECT * FROM profiles"
    before = dump(stocked, *everything)
    ratings = [{"url": BAKING[0], "rating": 1}, {"url": BAKING[0], "rating": 5, "title": "Sent back as listed"}]
    result = call("POST", "/recommendations", {"ratings": ratings, "limit": 3, "order": None, "variety": False})
    assert result["ready"] and [topic_of(url) for url in urls(result)] == ["baking"] * 3
    assert dump(stocked, *everything) == before


def test_five_thousand_ratings_with_long_addresses_fit(call):
    ratings = [{"url": f"{BAKING[0]}?utm_source={number:0>400}", "rating": 5} for number in range(5000)]
    assert call("POST", "/recommendations", {"ratings": ratings})["ready"]


def test_related_pages_and_tweaks(call):
    assert topic_of(urls(call("GET", "/related", url=BAKING[0], limit=1))[0]) == "baking"
    like = call("POST", "/tweaks", {"url": BAKING[0], "how": "like"})
    both = call("POST", "/tweaks", {"url": BAKING[0], "how": "site", "value": "code1.example", "order": like["order"]})
    assert call("GET", "/order", order=both["order"]) == both
    assert call("GET", "/related", url=BAKING[0], order=both["order"])["items"][0]["site"] == "code1.example"
    assert call("POST", "/tweaks/undo", {"order": both["order"]}) == like
    call("GET", "/order", order="minutes <", status=400)
    assert "did you mean minutes" in call("GET", "/order", order="FO(minuts < 3)", status=400)["message"]
    call("POST", "/tweaks", {"url": BAKING[0], "how": "like", "order": "FO(minuts < 3)"}, status=400)
    assert (
        "no value" in call("POST", "/tweaks", {"url": BAKING[0], "how": "newer", "value": "7"}, status=400)["message"]
    )
    [item] = call("GET", "/related", url=BAKING[0], order=r'FO(site == "\ud800")', limit=1)["items"]
    assert item["unmet"] == ["from ?"]


def test_profiles_are_created_configured_and_deleted(call):
    assert not call("POST", "/profiles", {"name": "día a día"}, status=201)["ready"]
    changed = call("PATCH", "/profiles/día a día", {"scorer": "classic", "preference": "FO(minutes <= 5)"})
    assert changed["scorer"] == "classic" and changed["preference"]
    assert call("PATCH", "/profiles/día a día", {"preference": ""}) == changed | {"preference": ""}
    assert [profile["scorer"] for profile in call("GET", "/profiles")["items"]] == ["blend", "classic"]
    assert "scorrer" in call("PATCH", "/profiles/default", {"scorrer": "classic"}, status=400)["message"]
    call("DELETE", "/profiles/día a día")
    call("GET", "/profiles/día a día", status=404)
    call("DELETE", "/profiles/default", status=400)


@pytest.mark.parametrize("mark", ["saved", "hidden"])
def test_marks(call, mark):
    path = f"/profiles/default/{mark}"
    call("PUT", path, {"url": BAKING[4]})
    assert urls(call("GET", path)) == [BAKING[4]]
    call("DELETE", path, url=BAKING[4])
    assert urls(call("GET", path)) == []


def test_mutes(call, ready):
    path, mute = "/profiles/default/mutes", {"kind": "site", "value": "baking4.example"}
    call("PUT", path, mute)
    assert call("GET", path) == {"items": [mute]}
    assert BAKING[4] not in urls(call("GET", "/profiles/default/related", url=BAKING[0]))
    call("DELETE", path, **mute)
    assert BAKING[4] in urls(call("GET", "/profiles/default/related", url=BAKING[0]))


def test_taste_and_evaluation(call, stocked):
    for url in BAKING + [sample_page("stars", number)["url"] for number in range(4)]:
        stocked.profile().rate(url, 5)
    assert call("GET", "/profiles/default/taste")["interests"]
    assert call("GET", "/profiles/default/evaluation")["scorers"]


def test_pages_search_and_the_two_tables(call):
    assert call("GET", "/page", url=BAKING[0], text="true")["text"] == sample_page("baking", 0)["text"]
    assert {topic_of(url) for url in urls(call("GET", "/search", q="telescope"))} == {"stars"}
    call("PATCH", "/page", {"url": BAKING[0], "predetermined": True})
    assert urls(call("GET", "/pages", predetermined=1)) == [BAKING[0]]
    assert len(urls(call("GET", "/pages", limit=1000))) == 39


def test_an_import_is_reported_listed_and_undone(call):
    page = sample_page("garden", 99, published="2020-02-03T04:05:06+01:00")
    file = f"{json.dumps(page)}\n{json.dumps({'url': 'no' + chr(0xD800), 'text': 'x'})}\n".encode()
    report = call("POST", "/imports", file=file, name="new.jsonl")
    assert (report["added"], len(report["skipped"])) == (1, 1)
    assert call("GET", "/page", url=page["url"])["published"] == "2020-02-03T03:05:06Z"
    assert [past["name"] for past in call("GET", "/imports")["items"]] == ["new.jsonl"]
    assert call("DELETE", f"/imports/{report['id']}")["pages"] == 1
    call("GET", "/page", url=page["url"], status=404)


def test_sources_are_added_paused_made_due_and_removed(call):
    added = call("POST", "/sources", {"url": "https://blog.example/", "depth": 2, "delay": 3, "schedule": "0 6 * * *"})
    path = f"/sources/{added['id']}"
    assert (added["depth"], added["delay"]) == (2, 3) and urls(call("GET", "/sources")) == ["https://blog.example/"]
    assert call("POST", f"{path}/crawl", status=202)["waiting"] == 1
    assert call("PATCH", path, {"paused": True})["next_crawl"] is None and call("GET", path)["paused"]
    assert call("POST", "/crawl", status=202)["waiting"] == 0
    assert call("GET", f"{path}/problems") == {"items": []}
    call("POST", "/sources", {"url": "https://blog.example/", "depth": 10**18}, status=400)
    assert call("DELETE", path) == {"pages": 0}
    call("GET", path, status=404)


@pytest.mark.parametrize("rating", [0, 6, 4.5, 5.0, "5", True, None, [5], 10**30, float("nan")])
def test_only_a_whole_number_from_one_to_five_is_a_rating(call, rating):
    call("PUT", RATINGS, {"url": BAKING[0], "rating": rating}, status=400)
    call("POST", "/recommendations", {"ratings": [{"url": BAKING[0], "rating": rating}]}, status=400)
    assert call("GET", RATINGS) == {"items": []}


BAD_BODIES = {
    "empty": (b"", "JSON"),
    "list": (b"[]", "object"),
    "missing field": (b'{"rating": 5}', "url"),
    "surrogate": (b'{"url": "https://a.example/\\ud800/page", "rating": 5}', "surrogate"),
    "not UTF-8": (b'{"url": "\xff", "rating": 5}', "UTF-8"),
    "NUL": (b'{"url": "https://a.example/\\u0000", "rating": 5}', "NUL"),
    "huge": (b'{"url": "https://a.example/", "rating": ' + b"9" * 10_000 + b"}", "rating"),
    "deep": (b'{"other": ' + b"[" * 3_000_000, "nested"),
    "script": (b'{"url": "javascript:alert(1)", "rating": 5}', "not a web address"),
}


@pytest.mark.parametrize(("body", "cause"), BAD_BODIES.values(), ids=BAD_BODIES)
def test_a_bad_body_gets_its_cause(client, body, cause):
    response = client.put(f"/api/v1{RATINGS}", data=body, content_type="application/json")
    assert response.status_code == 400 and cause in response.json["message"]


def test_json_as_windows_saves_it(client):
    body = json.dumps({"url": BAKING[0], "rating": 5}, indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    assert client.put(f"/api/v1{RATINGS}", data=body, content_type="application/json; charset=utf-8").status_code == 200


def test_bad_addresses_get_json_that_names_the_cause(client):
    for path, status, cause in [
        (f"{RATINGS}?limit=1001", 400, "limit"),
        (f"{RATINGS}?limit=0", 400, "limit"),
        (f"{RATINGS}?offset={10**30}", 400, "offset"),
        ("/profiles/default/recommendations?variety=perhaps", 400, "variety"),
        ("/profiles/default/recommendations?scorer=best", 400, "scorer"),
        ("/profiles/nobody/ratings", 404, "nobody"),
        ("/related", 400, "url"),
        ("/related?url=https://unknown.example/", 404, "no page"),
        ("/search?q=a%00", 400, "NUL"),
        (f"/imports/{10**30}", 404, "nothing"),
        ("/recommendations", 405, "GET"),
    ]:
        response = client.get(f"/api/v1{path}")
        assert response.status_code == status and cause in response.json["message"], path
    assert "POST" in client.get("/api/v1/recommendations").headers["Allow"]


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", "multipart/form-data", None])
def test_what_a_form_can_send_is_refused(client, kind):
    body = json.dumps({"url": BAKING[0], "rating": 5, "text": "A page"})
    assert client.put(f"/api/v1{RATINGS}", data=body, content_type=kind).status_code == 415
    assert client.post("/api/v1/imports", data=body, content_type=kind).status_code == 415


def test_bodies_are_capped(client, call):
    body = json.dumps({"url": BAKING[0], "rating": 5})
    for length, status in (MAX_BODY, 200), (MAX_BODY + 1, 413):
        response = client.put(f"/api/v1{RATINGS}", data=body.ljust(length), content_type="application/json")
        assert response.status_code == status
    assert "4 MB" in response.json["message"]
    assert call("POST", "/imports", file=json.dumps(sample_page("code", 99)).ljust(MAX_BODY + 1))["added"] == 1
    too_large = client.post("/api/v1/imports", environ_overrides={"CONTENT_LENGTH": str(MAX_UPLOAD + 1)})
    assert too_large.status_code == 413 and "250 MB" in too_large.json["message"]
