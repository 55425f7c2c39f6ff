"""Checking a source's settings, and storing them."""

import re
from typing import Any

from ...common.addresses import key_of, parse
from ...common.errors import BadInput
from ...common.records import Predetermined
from ...crawler.options import check_options
from ...crawler.schedule import next_tick
from ...crawler.urls import safety
from ...store import frontier, pages, predetermined, sources
from ...store.crawl_records import SourceRow
from ...store.database import Database

MAX_TITLE_LENGTH, MAX_FOLDER_LENGTH, MAX_USER_AGENT_LENGTH = 300, 100, 300

_LABELS = {"title", "folder"}
_PACING = {"schedule", "delay"}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def _one_line(text: str | None) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text or "").split())


def clean_title(title: str | None) -> str | None:
    return _one_line(title)[:MAX_TITLE_LENGTH] or None


def clean_folder(folder: str | None) -> str | None:
    return _one_line(folder)[:MAX_FOLDER_LENGTH].rstrip() or None


def checked(
    now: int,
    depth: int | None,
    max_pages: int | None,
    delay: float | None,
    schedule: str | None,
    user_agent: str | None,
) -> dict[str, Any]:
    """The crawl settings by column. None stands for the default."""
    check_options(depth, max_pages, delay)
    if schedule := _one_line(schedule):
        next_tick(schedule, now)
    user_agent = _one_line(user_agent)
    if not user_agent.isascii() or len(user_agent) > MAX_USER_AGENT_LENGTH:
        raise BadInput(f"A user agent must be at most {MAX_USER_AGENT_LENGTH} ASCII characters")
    numbers = {"depth": depth, "max_pages": max_pages, "delay": delay}
    return numbers | {"schedule": schedule or None, "user_agent": user_agent or None}


def apply(db: Database, source: SourceRow, settings: dict[str, Any]) -> None:
    """Store the settings that differ. One that bears on what is fetched makes the next check start afresh."""
    changes = {name: value for name, value in settings.items() if getattr(source, name) != value}
    sources.update(db, source, **changes)
    if not source.allow_private and safety.is_private_name(host := parse(source.url).hostname):
        raise BadInput(f"{host} is a private address", code="private_address")
    if "predetermined" in changes and not source.predetermined:
        sources.unname_pages(db, source.id)
    if changes.keys() - _LABELS:
        sources.update(db, source, due_at=0)
    if changes.keys() - _LABELS - _PACING:
        entries = frontier.forget(db, source.id)
        sources.update(db, source, spent=0, kind=None, scope=None)
        if source.predetermined:
            named = filter(None, [pages.id_of(db, key_of(source.url)), *entries])
            predetermined.move(db, named, Predetermined.NAMED)
