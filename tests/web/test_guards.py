"""Who is turned away before any route runs. Addresses here are only ever header text; nothing is connected to."""

import io

import pytest
from flask import url_for

from likelier.web.app import create_app

RATING = {"url": "https://baking0.example/baking/0", "rating": 5}
RATINGS = "/api/v1/profiles/default/ratings"


@pytest.mark.parametrize("host", ["localhost", "LocalHost:8470", "127.0.0.1:8470", "127.0.0.2", "[::1]:8470"])
def test_loopback_needs_no_password(client, host):
    assert client.get(RATINGS, headers={"Host": host}).status_code == 200


NOT_FROM_HERE = [
    *({"HTTP_HOST": host} for host in ("other.example", "localhost.other.example", "127.0.0.1.example:80", "")),
    {"REMOTE_ADDR": "192.0.2.1"},
    {"HTTP_X_FORWARDED_FOR": "127.0.0.1"},
    {"HTTP_X_FORWARDED_PROTO": "https"},
    {"HTTP_X_FORWARDED_HOST": "localhost"},
    {"HTTP_X_REAL_IP": "192.0.2.1"},
    {"HTTP_FORWARDED": "for=192.0.2.1"},
    {"HTTP_VIA": "1.1 proxy"},
    {"HTTP_CF_CONNECTING_IP": "192.0.2.1"},
    {"SERVER_PROTOCOL": "HTTP/1.0", "HTTP_CONNECTION": "close"},
]


@pytest.mark.parametrize("environ", NOT_FROM_HERE, ids=str)
def test_with_no_account_only_this_machine_is_served(client, environ):
    for path in RATINGS, "/api/v1/health", "/", "/login", "/nowhere":
        response = client.get(path, environ_overrides=environ)
        assert response.status_code == 403 and "likelier accounts add" in response.text, path


def test_the_first_account_takes_effect_without_a_restart(client, stocked):
    assert client.get(RATINGS).status_code == 200
    stocked.accounts.add("ann", "ann's password")
    refused = client.get(RATINGS)
    assert refused.status_code == 401 and refused.www_authenticate.type == "bearer"
    headers = {"Host": "read.example", "Via": "1.1 x", "Authorization": f"Bearer {stocked.accounts.add_token('a')}"}
    assert client.get(RATINGS, headers=headers).status_code == 200


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({}, True),
        ({"Origin": "http://localhost:8470"}, True),
        ({"Origin": "http://localhost:8470", "Sec-Fetch-Site": "same-origin"}, True),
        ({"Referer": "http://localhost:8470/saved"}, True),
        ({"Origin": "http://localhost:3000"}, False),
        ({"Origin": "http://localhost:3000", "Sec-Fetch-Site": "same-site"}, False),
        ({"Origin": "http://localhost:8470.other.example"}, False),
        ({"Origin": "https://other.example"}, False),
        ({"Origin": "null"}, False),
        ({"Referer": "https://other.example/localhost:8470"}, False),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, False),
    ],
    ids=str,
)
def test_only_our_own_pages_and_scripts_change_anything(client, stocked, headers, allowed):
    response = client.put(RATINGS, json=RATING, headers=headers | {"Host": "localhost:8470"})
    assert response.status_code == (200 if allowed else 403)
    assert len(stocked.profile().ratings()) == allowed


@pytest.mark.parametrize(("use", "status"), [("document", 200), ("image", 403), ("iframe", 403), ("empty", 403)])
def test_another_site_may_link_here_but_not_embed(client, use, status):
    assert client.get(RATINGS, headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}).status_code == status


@pytest.mark.parametrize("permitted", [False, True])
def test_a_private_address_needs_a_server_started_to_permit_it(library, permitted):
    client = create_app(library, permit_private=permitted).test_client()
    client.post("/api/v1/sources", json={"url": "http://localhost/api/", "allow_private": True})
    client.post("/sources", data={"url": "http://localhost/form/", "allow_private": "1"})
    assert [source.allow_private for source in library.sources.list()] == [True, True] * permitted


def test_nor_can_an_upload_allow_a_private_address(client, stocked, library):
    library.sources.add("http://wiki.example/", allow_private=True)
    library.exports.everything(export := io.BytesIO())
    assert client.post("/api/v1/imports", data=export.getvalue(), content_type="application/jsonl").status_code == 200
    assert client.post("/import", data={"file": (io.BytesIO(export.getvalue()), "all.jsonl")}).status_code == 303
    assert [source.allow_private for source in stocked.sources.list()] == [False]


def test_no_other_origin_is_given_leave(client):
    asking = {"Origin": "https://other.example", "Access-Control-Request-Method": "PUT"}
    assert "Access-Control" not in str(client.options(RATINGS, headers=asking).headers)


@pytest.mark.parametrize("path", ["/", "/nowhere", "/api/v1/docs", "/api/v1/health"])
def test_every_answer_has_a_strict_policy(client, path):
    headers = client.get(path).headers
    policy = dict(part.split(" ", 1) for part in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(" ".join(policy.values()).split()) == {"'self'", "'none'", "data:"}
    assert headers["X-Content-Type-Options"] == "nosniff" and headers["Cache-Control"] in (
        "private, no-cache",
        "no-store",
    )


def test_static_files_are_public_and_kept_under_a_versioned_address(shared_app):
    with shared_app.test_request_context():
        address = url_for("static", filename="icon.svg")
    with shared_app.test_client().get(address) as response:
        assert "?v=" in address and response.status_code == 200 and response.cache_control.max_age > 86_400


def test_a_fault_gives_json_and_no_detail(library):
    app = create_app(library)
    app.add_url_rule("/api/v1/fault", "fault", lambda: {}["hush"])
    response = app.test_client().get("/api/v1/fault")
    assert response.status_code == 500 and "hush" not in response.json["message"]
