"""A crawl's job as an HTTP request, and the reply as the job's outcome."""

from functools import partial

from isal.isal_zlib import crc32

from ...content.document import MAX_PDF_BYTES
from ..jobs import Body, FetchOutcome, Job
from ..urls.parsed import parse
from . import client
from .download import fetch_robots

MAX_PAGE_BYTES, MAX_CATALOGUE_BYTES = 10 * 2**20, 50 * 2**20
MAX_VALIDATOR_LENGTH = 500

_ACCEPT = "text/html, application/xhtml+xml, application/atom+xml, application/rss+xml, */*;q=0.8"
_NEVER_TEXT = ("image/", "audio/", "video/", "font/", "application/zip")


def fetch(job: Job) -> tuple[FetchOutcome, Body | None]:
    """The body is given only when it is whole, and differs from the last one."""
    if job.problem:
        return FetchOutcome(job.problem), None
    headers = {"Authorization": job.authorization, "User-Agent": job.user_agent}
    if job.for_robots:
        reply = fetch_robots(parse(job.url), allow_private=job.allow_private, headers=headers)
        return FetchOutcome(reply.problem, latency=reply.latency, robots=reply.text), None
    headers["Accept"] = _ACCEPT
    # After a permanent redirect the body is needed, to prove the new address.
    if not (job.hops and job.permanent):
        headers |= {"If-None-Match": job.visit.etag, "If-Modified-Since": job.visit.modified}
    request = client.Request(job.url, partial(_max_bytes, job), headers, job.allow_private, job.cookies)
    return _outcome(job, client.get(request))


def _max_bytes(job: Job, media_type: str) -> int:
    if media_type == "text/html":
        return MAX_PAGE_BYTES
    if "pdf" in media_type or (media_type.endswith("octet-stream") and "pdf" in job.url.lower()):
        return MAX_PDF_BYTES
    if job.visit.role in ("root", "feed", "sitemap"):
        return 0 if media_type.startswith(_NEVER_TEXT) else MAX_CATALOGUE_BYTES
    from ...content.readers import may_be_readable

    return MAX_PAGE_BYTES if may_be_readable(media_type) else 0


def _outcome(job: Job, reply: client.Reply) -> tuple[FetchOutcome, Body | None]:
    visit, outcome = job.visit, FetchOutcome(latency=reply.latency, cookies=reply.cookies)
    if reply.status == 304 and visit.digest is not None:
        outcome.etag, outcome.modified, outcome.digest = visit.etag, visit.modified, visit.digest
    elif reply.problem:
        outcome.problem = reply.problem
    elif reply.redirect:
        outcome.redirect, outcome.permanent = reply.redirect, reply.status in (301, 308)
    else:
        outcome.etag, outcome.modified = _validator(reply, "ETag"), _validator(reply, "Last-Modified")
        body = Body(reply.data, reply.content_type, reply.headers.get("X-Robots-Tag", ""))
        circumstances = crc32(f"{job.url} {job.permanent} {body.robots_tag}".encode())
        outcome.digest = len(body.data) << 32 | crc32(body.data, circumstances)
        if outcome.digest != visit.digest:
            return outcome, body
    return outcome, None


def _validator(reply: client.Reply, header: str) -> str | None:
    value = reply.headers.get(header)
    return value.strip() if value and len(value) <= MAX_VALIDATOR_LENGTH and value.isprintable() else None
