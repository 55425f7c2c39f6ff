"""Accounts, sessions and tokens: in the library, over HTTP and at the command line."""

import io
import json
import time

import pytest
from click.testing import CliRunner

from likelier.cli.main import likelier
from likelier.service import BadInput, Forbidden, Library, NotFound, accounts
from likelier.web import sessions, throttle
from likelier.web.app import create_app

PROFILES = "/api/v1/profiles"
PAGE = "https://baking0.example/baking/0"


@pytest.fixture
def home(stocked):
    stocked.profile().rate(PAGE, 5)
    stocked.accounts.add("ann", "ann's password")
    stocked.accounts.add("bob", "bob's password")
    return stocked


@pytest.fixture
def app(app_for, home):
    return app_for(home)


@pytest.fixture
def bob(home):
    return home.as_account(home.accounts.get("bob").id)


def log_in(app, name="bob", password="bob's password", **options):
    browser = app.test_client()
    return browser, browser.post("/login", data={"name": name, "password": password}, **options)


def is_in(browser):
    return browser.get(PROFILES).status_code == 200


def test_the_first_account_owns_what_was_there(home, bob):
    assert [account.to_json() for account in home.accounts.all()] == [
        {"name": "ann", "owner": True},
        {"name": "bob", "owner": False},
    ]
    assert len(home.as_account(home.accounts.get("ann").id).profile().ratings()) == 1
    assert bob.profile().ratings() == [] and [account.name for account in bob.accounts.all()] == ["bob"]


@pytest.mark.parametrize(
    ("name", "password"),
    [("ANN", "long enough"), ("", "long enough"), ("a\nb", "long enough"), ("c" * 65, "long enough")]
    + [("cy", password) for password in ("x" * 7, "x" * 1025, "long enough\ud800")],
    ids=range(7),
)
def test_bad_accounts_are_refused(home, name, password):
    with pytest.raises(BadInput):
        home.accounts.add(name, password)
    assert len(home.accounts.all()) == 2


def test_a_member_manages_no_one_else(home, bob):
    for name in "ann", "nobody":
        for act in bob.accounts.add, bob.accounts.set_password, lambda name, _: bob.accounts.remove(name):
            with pytest.raises(Forbidden):
                act(name, "a new password")
    home.accounts.add_token("hers")
    with pytest.raises(NotFound):
        bob.accounts.revoke_token("hers")
    with pytest.raises(BadInput):
        home.accounts.remove("ann")


def test_removing_a_member_leaves_nothing_of_theirs(home, bob, app, dump):
    tables = [f"SELECT * FROM {table}" for table in ("pages", "ratings", "marks", "profiles", "credentials")]
    before = dump(home, *tables)
    bob.imports.add(io.BytesIO(b"url,title\nhttps://private.example/a,Private bread\n"), name="private.csv")
    bob.profile().mark("https://private.example/a", "saved")
    bob.profile().rate(PAGE, 1)
    bob.accounts.add_token("script")
    browser, _ = log_in(app)
    home.accounts.remove("bob")
    assert not is_in(browser) and "private" not in str(dump(home, "SELECT * FROM imports"))
    home.accounts.add("bob", "another bob")
    after = dump(home, *tables)
    assert after[:3] == before[:3] and after[4:] == before[4:] and len(after[3]) == len(before[3])


def test_the_file_holds_no_secret(home, app, dump):
    secrets = ["bob's password", home.accounts.add_token("script"), log_in(app)[0].get_cookie(sessions.COOKIE).value]
    stored = str(dump(home, "SELECT * FROM accounts", "SELECT * FROM credentials"))
    assert "scrypt" in stored and not any(secret in stored for secret in secrets)


def test_a_name_and_password_match_from_any_keyboard(home):
    home.accounts.add("Zoe\u0308", "cafe\u0301 au lait")
    assert home.accounts.identify("session", home.accounts.open_session(" zoë ", "café au lait")) == 3


@pytest.mark.parametrize(("name", "password"), [("bob", "wrong"), ("bob", ""), ("nobody", "bob's password"), ("", "")])
def test_a_wrong_name_or_password_lets_no_one_in(app, name, password):
    assert not is_in(log_in(app, name, password)[0])


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_the_cookie_is_kept_from_scripts_and_other_sites(app, scheme):
    cookie = log_in(app, headers={"X-Forwarded-Proto": scheme})[0].get_cookie(sessions.COOKIE)
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", scheme == "https")


def test_a_session_survives_a_restart_and_a_night_but_not_long_disuse(home, app, monkeypatch):
    secret, now = log_in(app)[0].get_cookie(sessions.COOKIE).value, time.time()
    with Library(home.path) as reopened:
        browser = create_app(reopened).test_client()
        browser.set_cookie(sessions.COOKIE, secret)
        for days, expected in (1, True), (89, True), (178, True), (269, False):
            monkeypatch.setattr(time, "time", lambda days=days: now + days * 86_400)
            assert is_in(browser) == expected


def test_logging_out_revokes_a_copied_cookie_too(app):
    (browser, _), (other, _), copy = log_in(app), log_in(app), app.test_client()
    copy.set_cookie(sessions.COOKIE, browser.get_cookie(sessions.COOKIE).value)
    assert is_in(copy)
    browser.post("/logout")
    assert (is_in(browser), is_in(copy), is_in(other)) == (False, False, True)


def test_a_new_password_ends_only_that_accounts_sessions(home, app):
    bobs, anns = log_in(app)[0], log_in(app, "ann", "ann's password")[0]
    home.accounts.set_password("bob", "a new password")
    assert not is_in(bobs) and is_in(anns)
    assert not is_in(log_in(app)[0]) and is_in(log_in(app, password="a new password")[0])


def test_changing_ones_password_needs_the_old_one_and_keeps_this_browser_in(app):
    (browser, _), (other, _) = log_in(app), log_in(app)
    for current, changed in ("a guess", False), ("bob's password", True):
        browser.post("/account/password", data={"current": current, "password": "a new one", "again": "a new one"})
        assert (is_in(browser), is_in(other)) == (True, not changed)


def test_the_first_account_can_be_set_up_in_the_browser(client):
    client.post("/account/set-up", data={"name": "ann", "password": "ann's password", "again": "ann's password"})
    assert is_in(client) and not is_in(client.application.test_client())


@pytest.mark.parametrize("host", ["read.example", "192.0.2.1:8470", "my_server:8470"])
def test_forms_work_over_plain_http_where_browsers_send_only_an_origin(app, host):
    assert log_in(app, headers={"Host": host, "Origin": f"http://{host}"})[1].status_code == 303


@pytest.mark.parametrize("wanted", ["/saved", "//other.example", "/\\other.example", "https://other.example/"])
def test_logging_in_leads_only_to_our_own_pages(app, wanted):
    assert log_in(app, query_string={"next": wanted})[1].location == (wanted if wanted == "/saved" else "/")


def test_a_token_opens_only_the_api_and_only_until_revoked(bob, app):
    secret, script = bob.accounts.add_token("script"), app.test_client()
    headers = {"Authorization": f"Bearer {secret}"}
    assert script.get(PROFILES, headers=headers).json["items"][0]["ratings"] == 0
    assert bob.accounts.tokens()[0].used and script.get("/api/v1/nowhere", headers=headers).status_code == 404
    script.set_cookie(sessions.COOKIE, secret)
    assert script.get("/", headers=headers).location == "/login"
    bob.accounts.revoke_token("Script")
    assert script.get(PROFILES, headers=headers).status_code == 401


def test_a_token_made_before_there_is_a_password_would_be_a_way_in(library):
    with pytest.raises(BadInput, match="no token"):
        library.accounts.add_token("early")


def test_the_limit_on_tokens(bob):
    with bob._context.db.write():
        for number in range(accounts.MAX_TOKENS):
            bob.accounts.add_token(f"token {number}")
    with pytest.raises(BadInput, match="at most 100"):
        bob.accounts.add_token("one more")


def test_guessing_is_stopped_without_locking_the_holder_out(app):
    def attempt(password, address, claimed):
        headers = {"X-Forwarded-For": claimed}
        return log_in(app, "Bob ", password, environ_base={"REMOTE_ADDR": address}, headers=headers)

    for number in range(throttle.MAX_FOR_BOTH):
        assert attempt("wrong", "192.0.2.1", f"198.51.100.{number}")[1].status_code != 429
    for address, claimed in ("192.0.2.1", "198.51.100.99"), ("127.0.0.1", "198.51.100.99, 192.0.2.1"):
        browser, response = attempt("bob's password", address, claimed)
        assert "Too many" in response.text and not is_in(browser)
    assert is_in(attempt("bob's password", "127.0.0.1", "192.0.2.2")[0])


@pytest.mark.parametrize(("name", "address", "most"), [("a", "b", 5), ("a{}", "b", 20), ("a", "b{}", 30)])
def test_each_limit_on_guesses_holds_and_then_lifts(name, address, most):
    now = 0
    limiter = throttle.Throttle(lambda: now)

    def guess(number, error):
        with pytest.raises(error), limiter.attempt(name.format(number), address.format(number)):
            raise LookupError

    for number in range(most):
        with limiter.attempt(name.format(number), address.format(number)):
            pass  # The right password uses up nothing.
        guess(number, LookupError)
    now += throttle.WINDOW - 1
    guess(most, throttle.TooManyAttempts)
    now += 1
    guess(most, LookupError)


def test_the_commands(library):
    def run(*arguments, typed=None):
        return CliRunner().invoke(likelier, ["--db", str(library.path), *arguments], typed)

    assert "No accounts" in run("accounts").output
    assert "owns" in run("accounts", "add", "ann", typed=" with spaces \r\n").output
    assert library.accounts.open_session("ann", " with spaces ")
    assert run("accounts", "add", "bob", "as an argument").exit_code == 2
    run("accounts", "add", "bob", typed="bob's password")
    run("accounts", "password", "bob", typed="a new password\n")
    assert library.accounts.open_session("bob", "a new password")

    secret = run("tokens", "--account", "bob", "add", "script").stdout.strip()
    assert library.accounts.identify("token", secret) == 2
    assert json.loads(run("tokens", "--json").stdout) == []
    assert "script" in run("tokens", "--account", "bob").output
    run("tokens", "revoke", "script", "--account", "bob")
    assert library.accounts.identify("token", secret) is None

    assert "--yes" in run("accounts", "remove", "bob").output
    run("accounts", "remove", "bob", "--yes")
    assert json.loads(run("accounts", "--json").stdout) == [{"name": "ann", "owner": True}]
