"""The OpenAPI document, its page, and requests generated from it."""

import os
import re
import socket
from pathlib import Path

import hypothesis
import pytest
import schemathesis
from samples import sample_page

from likelier.web.api import openapi
from likelier.web.api.routing import OPERATIONS

EXAMPLES = int(os.environ.get("LIKELIER_FUZZ_EXAMPLES", 5))
PAGE = sample_page("baking", 7)["url"]


def test_the_document_is_valid_and_describes_every_route(client):
    document = client.get("/api/v1/openapi.json").json
    schemathesis.openapi.from_dict(document).validate()
    described = {f"api.{one['operationId']}" for path in document["paths"].values() for one in path.values()}
    routes = {rule.endpoint for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/api")}
    assert routes - described == {"api.docs", "api.docs_style", "api.openapi_document"}


def test_the_manual_lists_every_route():
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `([A-Z]+ /\S+)`", manual, re.MULTILINE)) == {
        f"{method.upper()} {path.format(name='NAME', id='ID', mark='MARK')}"
        for path, methods in openapi.document()["paths"].items()
        for method in methods
    }


def test_the_docs_page_is_whole_and_needs_nothing_from_elsewhere(client):
    page = client.get("/api/v1/docs").text
    assert all(f'id="{operation.view.__name__}"' in page for operation in OPERATIONS)
    assert "<script" not in page and "style=" not in page
    for link in set(re.findall(r'(?:href|src)="([^"]*)"', page)):
        assert f'id="{link[1:]}"' in page if link.startswith("#") else re.match("/(?!/)", link), link
    assert client.get("/api/v1/docs.css").mimetype == "text/css"


def test_generated_requests_get_no_server_error(shared_app, shared, monkeypatch):
    for name in "getaddrinfo", "create_connection":
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("a request reached for the network"))
    schema = schemathesis.openapi.from_dict(openapi.document())
    schema.app = shared_app
    token, statuses = {"Authorization": f"Bearer {shared.accounts.add_token('fuzz')}"}, set()
    modes = list(schemathesis.GenerationMode)

    for operation in (found.ok() for found in schema.get_all_operations()):

        @hypothesis.seed(1)
        @hypothesis.settings(
            max_examples=EXAMPLES, database=None, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
        )
        @hypothesis.given(case=hypothesis.strategies.one_of([operation.as_strategy(generation_mode=m) for m in modes]))
        def send(case):
            # As generated, and then aimed at a real profile and page, to get past the 404.
            for _ in range(2):
                response = case.call(headers=token)
                assert response.status_code < 500, response.text
                assert response.status_code < 400 or response.json()["message"]
                statuses.add(response.status_code)
                for part, name, real in (
                    (case.path_parameters, "name", "default"),
                    (case.query, "url", PAGE),
                    (case.body, "url", PAGE),
                ):
                    if isinstance(part, dict) and name in part:
                        part[name] = real

        send()
    assert {200, 400, 404} <= statuses
