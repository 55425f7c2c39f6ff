"""The digest, mailed to a real SMTP server on loopback."""

import email
import re
import socket
import ssl
import threading
import time
from contextlib import contextmanager
from datetime import datetime
from email import policy

import pytest
from click.testing import CliRunner
from samples import sample_page, store_pages
from selectolax.lexbor import LexborHTMLParser

from likelier.cli.main import likelier
from likelier.service import BadInput, Library
from likelier.service.digest import Delivery, smtp
from likelier.service.exports import daily_picks
from likelier.service.upkeep import digests
from likelier.web.app import create_app

trustme = pytest.importorskip("trustme")
aiosmtpd = pytest.importorskip("aiosmtpd.smtp")
Controller = pytest.importorskip("aiosmtpd.controller").Controller

PASSWORD = "smtp secret"
MONDAY = datetime(2031, 3, 3).timestamp()
HOUR, DAY = 3600, 86_400


class Inbox:
    def __init__(self):
        self.messages, self.replies, self.before_reply = [], [], lambda _: None

    async def handle_DATA(self, server, session, envelope):
        if self.replies:
            return self.replies.pop(0)
        assert envelope.rcpt_tos == ["ann@example.org"] and envelope.content.isascii()
        self.messages.append(email.message_from_bytes(envelope.content, policy=policy.default))
        self.before_reply(server)
        return "250 OK"


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def mail_server(authority, tmp_path, monkeypatch):
    @contextmanager
    def start(security="starttls", password=PASSWORD, name="127.0.0.1"):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(name).configure_cert(tls)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings = {"HOST": "127.0.0.1", "PORT": port, "USER": "robot@example.org", "PASSWORD": password}
        for setting, value in (settings | {"SECURITY": security or "starttls"}).items():
            monkeypatch.setenv(f"LIKELIER_SMTP_{setting}", str(value))
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        options = {"starttls": {"tls_context": tls}, "tls": {"ssl_context": tls}, "": {}}[security]

        def authenticate(_server, _session, _envelope, _mechanism, given):
            return aiosmtpd.AuthResult(success=given.password.decode() == password, handled=False)

        inbox = Inbox()
        options |= {
            "authenticator": authenticate,
            "auth_required": security == "starttls",
            "auth_require_tls": security == "starttls",
        }
        controller = Controller(inbox, "127.0.0.1", port, ready_timeout=60, server_hostname="mail", **options)
        controller.start()
        try:
            yield inbox
        finally:
            controller.stop()

    return start


@pytest.fixture
def inbox(mail_server):
    with mail_server() as inbox:
        yield inbox


@pytest.fixture
def at(household, monkeypatch):
    """Move the clock to a time after Monday's midnight, and let the server's schedule run."""

    def move(seconds, arrival=False):
        monkeypatch.setattr(time, "time", lambda: MONDAY + seconds)
        if arrival:
            store_pages(household, [sample_page("baking", 100 + seconds, source_id=1)])
        if digests.TASK.is_due(household._context):
            digests.TASK.run(household._context)
        assert not digests.TASK.is_due(household._context)

    move(0)
    return move


@pytest.fixture
def digest(household, at, monkeypatch):
    monkeypatch.setattr(daily_picks, "PICKS_A_DAY", 4)
    household.digest().start("ann@example.org", home="https://read.example.org")
    return household.digest()


def linked(message):
    return [link.attrs["href"] for link in LexborHTMLParser(message.get_body(["html"]).get_content()).css("h2 a")]


@pytest.mark.parametrize(("security", "password"), [("starttls", PASSWORD), ("tls", "pässword")])
def test_the_message_has_the_picks_in_both_parts(household, digest, mail_server, security, password):
    ranked = household.profile().recommend(limit=4).items
    with mail_server(security, password) as inbox:
        assert (digest.send(), digest.send()) == (Delivery.SENT, Delivery.ALREADY_SENT)
    [message] = inbox.messages
    assert (message["Subject"], message["To"]) == (f"{ranked[0].page.title}, and 3 more", "ann@example.org")
    assert linked(message) == [item.page.url for item in ranked]
    plain = message.get_body(["plain"]).get_content()
    assert all(item.page.url in plain and item.because.sentence() in plain for item in ranked)
    assert f"https://read.example.org/read/{ranked[0].page.id}?account=1&profile=default" in plain
    assert message.get_body(["html"]).get_content().count("https://read.example.org/confirm?account=1&amp;") == 12


@pytest.mark.parametrize(
    "title", ["Rye\r\nBcc: x@example.org", "=?utf-8?q?a=0D=0ABcc:_x?=", "<b>Süß</b> \x1b[2J 麦" * 4]
)
def test_a_title_stays_text(household, digest, inbox, title):
    store_pages(household, [sample_page("baking", 77, url="https://b.example/", title=title)])
    household.profile().configure(preference='FO(site = "b.example")')
    assert b"\x1b" not in digest.preview()
    digest.send()
    [message] = inbox.messages
    shown = re.sub("[\r\n\x1b ]+", " ", title)
    assert (message["Subject"], message["Bcc"], message.defects) == (f"{shown}, and 3 more", None, [])
    assert LexborHTMLParser(message.get_body(["html"]).get_content()).css_first("h2 a").text() == shown


def test_the_schedule_sends_once_a_day_and_only_after_something_arrives(household, digest, inbox, at):
    def sent_by(seconds, **options):
        at(seconds, **options)
        return len(inbox.messages)

    assert [sent_by(hour * HOUR, arrival=hour < 8) for hour in (6, 7, 8)] == [0, 1, 1]
    digest.stop()
    with Library(household.path) as restarted:
        restarted.digest().start("ann@example.org")
    assert [sent_by(9 * HOUR), sent_by(DAY + 7 * HOUR), sent_by(DAY + 9 * HOUR, arrival=True)] == [1, 1, 1]
    assert [sent_by(3 * DAY + HOUR), sent_by(3 * DAY + 20 * HOUR)] == [1, 2]
    assert not {*linked(inbox.messages[0])} & {*linked(inbox.messages[1])}


def test_a_weekly_digest_has_the_week_s_unread_picks(household, digest, inbox, at):
    digest.start("ann@example.org", every="monday", hour=8)
    at(8 * HOUR)
    at(2 * DAY, arrival=True)
    unread, *read = (pick.page_id for pick in daily_picks.recent_picks(household._context, household.profile(), 1))
    household.profile().mark_read(read)
    at(7 * DAY + 7 * HOUR)
    assert len(inbox.messages) == 1
    at(7 * DAY + 8 * HOUR)
    urls = [household.pages.get(page).url for page in (unread, *read)]
    assert [url in linked(inbox.messages[1]) for url in urls] == [True, False, False, False]


def test_a_refusal_is_tried_again_and_a_lost_reply_is_not(digest, inbox, at):
    inbox.replies = ["451 Try later", "554 No"]
    at(7 * HOUR)
    assert "451 Try later" in digest.schedule().error
    at(7 * HOUR + 30)
    at(7 * HOUR + 60)
    assert (inbox.replies, inbox.messages, digest.schedule().last_sent) == ([], [], None)
    at(8 * HOUR)
    assert (len(linked(inbox.messages[0])), digest.schedule().error) == (4, None)
    inbox.before_reply = lambda server: server.transport.abort()
    for hour in 7, 8, 23:
        at(DAY + hour * HOUR, arrival=True)
    assert len(inbox.messages) == 2 and "may not have arrived" in digest.schedule().error


def test_two_senders_at_once_send_one(household, digest, inbox, monkeypatch):
    both_ready, send, results = threading.Barrier(2, timeout=60), smtp.MailServer.send, []
    monkeypatch.setattr(smtp.MailServer, "send", lambda *given: (both_ready.wait(), send(*given))[1])
    threads = [threading.Thread(target=lambda: results.append(household.digest().send())) for _ in range(2)]
    for step in threading.Thread.start, threading.Thread.join:
        list(map(step, threads))
    assert (sorted(results), len(inbox.messages)) == ([Delivery.ALREADY_SENT, Delivery.SENT], 1)


@pytest.mark.parametrize(
    ("options", "password", "cause"),
    [
        ({"security": ""}, PASSWORD, "STARTTLS"),
        ({"name": "o.example"}, PASSWORD, "not trusted"),
        ({}, "guess", "refused"),
    ],
)
def test_nothing_is_sent_unsafely_and_no_password_is_kept(
    household, digest, mail_server, at, monkeypatch, caplog, options, password, cause
):
    with mail_server(**options) as inbox:
        monkeypatch.setenv("LIKELIER_SMTP_PASSWORD", password)
        at(7 * HOUR)
    assert inbox.messages == [] and cause in digest.schedule().error and cause in caplog.text
    assert password not in caplog.text + "".join(household._context.db.conn.iterdump())


def test_the_link_in_a_message_stops_it_without_a_log_in(household, digest, inbox):
    digest.send()
    link, stranger = inbox.messages[0]["List-Unsubscribe"].strip("<>"), create_app(household).test_client()
    assert "Stop the digest?" in stranger.get(link).text
    assert stranger.post(link[:-1]).status_code == 404 and digest.schedule()
    assert stranger.post(link, data={"List-Unsubscribe": "One-Click"}).status_code == 200
    assert digest.schedule() is None


@pytest.mark.parametrize("address", ["ann", "a@b.example\r\nRCPT TO:<c@d.example>", "a@b.example, c@d.example", "a@"])
def test_an_address_is_one_address(household, address):
    with pytest.raises(BadInput, match="not a mail address"):
        household.digest().start(address)


def test_the_commands(household, inbox):
    def run(*arguments):
        return CliRunner().invoke(likelier, ["--db", str(household.path), "digest", *arguments], catch_exceptions=False)

    printed = email.message_from_bytes(run("--print").stdout_bytes, policy=policy.default)
    assert "every Saturday at 9:00" in run("start", "ann@example.org", "--every", "Saturday", "--hour", "9").stdout
    assert (run().stdout, run().stdout) == ("Sent the digest.\n", "This digest has already been sent.\n")
    assert [linked(message) for message in inbox.messages] == [linked(printed)]
    run("stop")
    assert run("status", "--json").stdout == "null\n"


def test_the_set_up_screen(household, inbox):
    household.profiles.add("work")
    browser = create_app(household).test_client()
    browser.post("/login", data={"name": "ann", "password": "ann's password"})
    for _ in range(2):
        shown = browser.post("/account/phone?profile=work")
    typed = {field.attrs["name"]: field.attrs["value"] for field in LexborHTMLParser(shown.text).css("[readonly]")}
    login = browser.post(
        f"{typed['server']}/accounts/ClientLogin", data={"Email": typed["login"], "Passwd": typed["secret"]}
    )
    assert (typed["login"], login.status_code, shown.headers["Cache-Control"]) == ("ann/work", 200, "no-store")
    browser.post("/account/digest?profile=work", data={"address": "ann@example.org", "every": "friday", "hour": 6})
    assert (household.digest("work").schedule().every, household.digest().schedule()) == ("friday", None)
