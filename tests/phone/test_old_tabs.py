"""Forms sent from a tab that is out of date, and pages that show secrets."""

import html
import re

import pytest

from likelier.web.app import create_app

ANN = {"name": "ann", "password": "ann's password", "again": "ann's password"}


@pytest.fixture
def browser(library):
    return create_app(library).test_client()


def test_making_an_account_makes_the_owner_or_nothing(library, browser):
    assert browser.post("/account/members", data={"member": "bob", "password": "bob's password"}).status_code == 400
    assert browser.post("/account/set-up", data=ANN).status_code == 303
    again = browser.post("/account/set-up", data=ANN | {"name": "anne"})
    assert again.status_code == 400 and "already has an owner" in again.text
    assert [account.name for account in library.accounts.all()] == ["ann"]


def test_only_the_address_that_a_tab_shows_can_be_ended(library, browser):
    browser.post("/transfer/feed")
    first = library.exports.feed_secret()
    browser.post("/transfer/feed")
    assert library.exports.feed_secret() == first is not None

    def revoke_form():
        return html.unescape(re.findall('action="(/transfer/feed.*?)"', browser.get("/transfer").text)[0])

    old_tab, second = revoke_form(), library.exports.make_feed_secret()
    browser.post(old_tab, data={"revoke": 1})
    assert library.exports.feed_secret() == second
    browser.post(revoke_form(), data={"revoke": 1})
    assert library.exports.feed_secret() is None


@pytest.mark.parametrize("path", ["/transfer", "/account", "/api/v1/sources"])
def test_pages_with_secrets_are_not_stored(library, browser, path):
    library.exports.make_feed_secret()
    assert browser.get(path).headers["Cache-Control"] == "no-store"
