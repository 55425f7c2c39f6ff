"""The digest as a mail message, with a plain part and an HTML part."""

import re
from datetime import datetime
from email import charset, utils
from email.header import Header
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.policy import compat32
from pathlib import Path
from typing import NamedTuple

import jinja2

from ...common.addresses import parse
from ...common.records import Page

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")
_SUBJECT_TITLE_LENGTH = 100
_TEMPLATE = Path(__file__).with_name("templates") / "digest.html"


class Story(NamedTuple):
    """One pick, in text that is safe on one line. `rating_links` are addresses by their labels."""

    title: str
    url: str
    facts: str
    excerpt: str
    reason: str
    read_url: str
    rating_links: dict[str, str]


class Content(NamedTuple):
    heading: str
    stories: list[Story]
    stop_url: str | None


def story(page: Page, reason: str, read_url: str, rating_links: dict[str, str]) -> Story:
    facts = " · ".join([page.source_title or page.site, *page.authors[:2], f"{page.minutes} min"])
    title, facts, excerpt, reason = (
        " ".join(_CONTROLS.sub(" ", text).split()) for text in (page.title or page.url, facts, page.excerpt, reason)
    )
    return Story(title, parse(page.url).href, facts, excerpt, reason, read_url, rating_links)


def compose(content: Content, *, sender: str, recipient: str | None, now: int, readable: bool = False) -> bytes:
    """Ready for SMTP; or with `readable`, in plain UTF-8 for a terminal."""
    message, sent = MIMEMultipart("alternative"), datetime.fromtimestamp(now).astimezone()
    message["From"] = utils.formataddr(("Likelier", sender))
    if recipient:
        message["To"] = recipient
    message["Subject"] = _subject(content.stories)
    message["Date"] = utils.format_datetime(sent)
    message["Message-ID"] = utils.make_msgid(domain=sender.rpartition("@")[2])
    message["Auto-Submitted"] = "auto-generated"
    if content.stop_url:
        message["List-Unsubscribe"] = f"<{content.stop_url}>"
        message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    encoding, day = charset.Charset("utf-8"), f"{sent:%A}, {sent.day} {sent:%B}"
    encoding.body_encoding = None if readable else charset.QP  # pyright: ignore[reportAttributeAccessIssue]
    for subtype, body in ("plain", _plain(content, day)), ("html", _html(content, day)):
        message.attach(MIMEText(body, subtype, encoding))  # pyright: ignore[reportArgumentType]
    policy = compat32.clone(linesep="\n" if readable else "\r\n", max_line_length=None, mangle_from_=False)
    return message.as_bytes(policy=policy)


def _subject(stories: list[Story]) -> str:
    """A title that looks like an encoded word is itself encoded, so that it is shown as it is."""
    title = stories[0].title
    if len(title) > _SUBJECT_TITLE_LENGTH:
        title = f"{title[:_SUBJECT_TITLE_LENGTH].rstrip()}…"
    subject = f"{title}, and {len(stories) - 1} more" if len(stories) > 1 else title
    encoding = "ascii" if subject.isascii() and "=?" not in subject else "utf-8"
    return Header(subject, encoding, header_name="Subject").encode()


def _plain(content: Content, day: str) -> str:
    """Paragraphs are left unwrapped, since a phone's lines are shorter than any fixed width."""
    blocks = [f"{content.heading}\n{day}"]
    for place, one in enumerate(content.stories, 1):
        lines = [f"{place}. {one.title}", one.facts, one.url]
        blocks += ["\n".join(lines), one.excerpt, one.reason]
        blocks.append(f"Read and rate: {one.read_url}\n")
    if content.stop_url:
        blocks.append(f"Stop this digest: {content.stop_url}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def _html(content: Content, day: str) -> str:
    template = jinja2.Template(_TEMPLATE.read_text("utf-8"), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return template.render(content._asdict(), day=day) + "\n"
