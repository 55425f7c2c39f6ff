"""The page that reports on an upload."""

import pytest
from bs4 import BeautifulSoup
from import_samples import SAMPLES, stream

from likelier.common.errors import NotFound
from likelier.store import import_reports
from likelier.web.app import create_app

PRIVATE_FEEDS = '<opml><body><outline text="Loft &lt;b&gt;" xmlUrl="http://localhost:9/feed"/></body></opml>'


def upload(client, text):
    answer = client.post("/import", data={"file": (stream(text), "mine.txt")})
    assert answer.status_code == 303
    return answer.location


def page_at(client, address):
    return BeautifulSoup(client.get(address).text, "lxml").main


def test_a_reloaded_report_keeps_its_undo_until_that_is_used(library):
    client = create_app(library).test_client()
    address = upload(client, SAMPLES["instapaper"][0])
    for _ in range(2):
        page = page_at(client, address)
        assert [cell.text for cell in page.select("td")] == ["3", "By mail", "No address"]
    [past] = library.imports.history()
    assert page.select_one("button[name=import]")["value"] == str(past.id)
    client.post("/import/undo", data={"import": past.id})
    page = page_at(client, address)
    assert (page.h1.text, page.select("button[name=import]")) == ("Undone", [])


def test_private_feeds_need_a_server_that_permits_them(library):
    client = create_app(library).test_client()
    _, name, reason = page_at(client, upload(client, PRIVATE_FEEDS)).select("td")
    assert (name.text, "--permit-private" in reason.text, library.sources.list()) == ("Loft <b>", True, [])
    upload(create_app(library, permit_private=True).test_client(), PRIVATE_FEEDS)
    assert [source.allow_private for source in library.sources.list()] == [True]


def test_only_an_account_s_own_latest_reports_are_kept(library, monkeypatch):
    monkeypatch.setattr(import_reports, "MOST_REPORTS", 1)
    report = library.imports.add(stream(PRIVATE_FEEDS))
    older, newer = (library.imports.keep_report(name, report) for name in ("older", "newer"))
    assert library.imports.kept_report(newer).skips == report.skipped
    for reader, number in ((library, older), (library.as_account(2), newer)):
        with pytest.raises(NotFound):
            reader.imports.kept_report(number)
