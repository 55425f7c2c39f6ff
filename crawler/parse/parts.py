"""Collecting an article that runs over several pages. Each part is fetched as a job of its own."""

from dataclasses import replace

from ...common.addresses import key_of
from ...content.document import Document
from ...content.parts import join_parts
from ..jobs import FetchOutcome, Job, Parts, Problem
from ..urls.parsed import parsed


def collect(job: Job, outcome: FetchOutcome, document: Document | None) -> tuple[Job, FetchOutcome, Document | None]:
    """The first part's job and outcome with the whole article, once there is no further part to ask for."""
    if outcome.redirect or not (job.parts or (document and document.next_page)):
        return job, outcome, document
    parts = job.parts or Parts(job, replace(outcome), (), ())
    if document:
        joined = join_parts([*parts.documents, document])
        adds_text = bool(parts.documents) and joined.text != join_parts(parts.documents).text
        urls = (*parts.urls, job.url) if adds_text else parts.urls
        parts = parts._replace(documents=(*parts.documents, document), urls=urls)
        if joined.next_page and _may_follow(parts, joined.next_page):
            outcome.next_part = replace(job, url=joined.next_page, hops=1, permanent=True, parts=parts)
            return job, outcome, None
    whole = replace(parts.outcome, part_urls=parts.urls, links=(*parts.outcome.links, *outcome.links))
    outcome.whole = whole
    if outcome.problem:
        whole.problem = Problem("unusable", f"A later part of it could not be read. {outcome.problem.reason}")
        if job.visit.page_id and job.visit.standing is None:
            return parts.job, whole, None
    return parts.job, whole, join_parts(parts.documents)


def _may_follow(parts: Parts, address: str) -> bool:
    url, first = parsed(address), parsed(parts.job.url)
    return bool(url and first and url.host == first.host) and key_of(address) not in map(
        key_of, (parts.job.url, *parts.urls)
    )
