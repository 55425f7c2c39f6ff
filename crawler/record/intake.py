"""Taking in what an address gave: gathering the evidence, asking `decide` for a verdict, and acting on it."""

from dataclasses import dataclass

from ...common.records import NewPage
from ...common.stories import titles_agree
from ...store import duplicates, frontier, pages, rechecks
from ...store.crawl_records import FrontierRow, Provenance, SourceRow, Task
from ...store.database import Database
from ...store.pages import StoredPage
from ..jobs import NOTICE, UNRELATED, FetchOutcome, Job, Problem
from ..parse.entries import FeedEntry
from ..urls import scope
from . import decide, dedupe, storing
from .decide import Arrival, Claim, Evidence, Support, Verdict
from .dedupe import StoreResult
from .notices import Notices

_SIBLINGS_ASKED = 3
_UNDECIDED = Verdict.DOUBT, Verdict.LOOK_AGAIN


@dataclass(slots=True)
class Taken:
    """What became of an address's text. `next_task` is work to do for the address at once."""

    stored: StoreResult | None = None
    problem: Problem | None = None
    next_task: Task | None = None
    vouched: bool = False
    doubted_at: int | None = None


class Intake:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.notices = Notices(db)

    def take(self, job: Job, outcome: FetchOutcome, page: NewPage, source: SourceRow | None, now: int) -> Taken:
        """Judge the address's own text, and store it unless it is a notice."""
        db, visit = self._db, job.visit
        arrival = Arrival(outcome.title, page.text, page.kind, page.features.language)
        held = storing.held_page(db, visit, page, from_feed=False)
        others = self.notices.others(visit, outcome.fingerprint)
        known = self._evidence(job, outcome, arrival, held, others, source, now)
        verdict = decide.judge(arrival, held, known)
        vouched = verdict not in _UNDECIDED and _is_vouched(job, outcome, known, verdict)
        doubted_at = None
        if verdict in _UNDECIDED:
            doubted_at = (outcome.fingerprint == visit.fingerprint and visit.doubted_at) or now
        if self.notices.is_notice(visit._replace(vouched=vouched, doubted_at=doubted_at, page_id=None), others):
            self.notices.retract(others, visit, source, now)
            return _refused(visit, held, NOTICE, doubted_at)
        if verdict not in _UNDECIDED:
            stored = storing.store(db, job, outcome, page, storing.Decision(verdict, known, held, others), now)
            if not stored.standing and _is_unconfirmed(known, verdict, vouched):
                stored = stored._replace(standing=Provenance.UNCONFIRMED)
            return Taken(stored, vouched=vouched)
        if not (others or visit.is_optional or visit.task == Task.SECOND_LOOK):
            rechecks.siblings(db, visit, _SIBLINGS_ASKED)
        if verdict is Verdict.LOOK_AGAIN:
            return Taken(next_task=Task.SECOND_LOOK, doubted_at=doubted_at)
        if held and source and job.has_moved and page.kind == "listing":
            dedupe.lose(db, visit)
        return _refused(visit, held, UNRELATED, doubted_at)

    def _evidence(
        self,
        job: Job,
        outcome: FetchOutcome,
        arrival: Arrival,
        held: StoredPage | None,
        others: list[FrontierRow],
        source: SourceRow | None,
        now: int,
    ) -> Evidence:
        db, visit = self._db, job.visit
        is_placeholder = bool(held and storing.is_placeholder(db, held))
        claim = _claim(visit, outcome, held if is_placeholder else None)
        known = Evidence(
            decide.support(claim, arrival),
            is_late_find=visit.role == "page" and self.notices.has_earlier_pages(visit.source_id),
            is_placeholder=is_placeholder,
            was_index=bool(visit.role == "root" and source and source.kind == "site" and source.last_success),
            is_first_sighting=visit.fingerprint is None,
            has_links=bool(outcome.links),
            is_second_look=visit.task == Task.SECOND_LOOK,
            is_shared=any(self._is_stranger(row, job, arrival) for row in others),
        )
        if held is None or is_placeholder:
            return known
        since = visit.doubted_at if outcome.fingerprint == visit.fingerprint else None
        spells_old, spells_new = (decide.spells_title(visit.url, story.title) for story in (held, arrival))
        return known._replace(
            listed_title=claim.title if visit.role == "entry" else "",
            site_title=(source.own_title or "") if source and visit.role != "root" else "",
            was_unconfirmed=visit.standing == Provenance.UNCONFIRMED,
            redirected=job.final_key != visit.key,
            may_part=source is not None and self._may_part(job, held),
            is_front_page=visit.role == "root" and scope.is_folder(visit.url),
            is_claimed=source is None or duplicates.is_claimed(db, held.id),
            fits_better=spells_new and not spells_old,
            persisted=now - since if since and frontier.host_worked_since(db, visit, since + 1) else 0,
        )

    def _is_stranger(self, row: FrontierRow, job: Job, arrival: Arrival) -> bool:
        """Whether nothing explains why another address gives the same text as this one."""
        is_same_page = row.page_id is not None and row.page_id == job.visit.page_id
        if is_same_page or row.key == job.final_key or scope.last_segment(row.url) == scope.last_segment(job.visit.url):
            return False
        its_page = pages.get(self._db, row.page_id) if row.doubted_at is None else None
        return not (its_page and titles_agree(its_page.title, arrival.title))

    def _may_part(self, job: Job, held: StoredPage) -> bool:
        """Whether the page is another address's more than it is this one's."""
        visit = job.visit
        if job.final_key != visit.key and pages.id_of(self._db, job.final_key) == held.id:
            return False
        if visit.standing == Provenance.COPY:
            return True
        if job.final_key == visit.key:
            return not dedupe.is_shown(visit, held)
        return any(other.standing is None for other in dedupe.other_addresses(self._db, visit, held.id))


def _claim(visit: FrontierRow, outcome: FetchOutcome, placeholder: StoredPage | None) -> Claim:
    if visit.role == "entry" and visit.entry:
        entry = FeedEntry.unpacked(visit.entry)
        # An aggregator's text is about its own thread.
        return Claim(entry.title, "" if entry.comments_url else outcome.summary)
    if placeholder is None or placeholder.kind == "blocked":
        return Claim("")
    return decide.bookmark_claim(placeholder) if placeholder.is_stub else Claim(placeholder.title, placeholder.text)


def _is_vouched(job: Job, outcome: FetchOutcome, known: Evidence, verdict: Verdict) -> bool:
    """Whether anything shows that the text belongs at this address."""
    is_established = verdict in (Verdict.UPDATE, Verdict.KEEP) and not known.was_unconfirmed
    if is_established or known.support is Support.CONFIRMED or decide.spells_title(job.visit.url, outcome.title):
        return True
    return job.has_moved and (outcome.canonical == job.url or decide.spells_title(job.url, outcome.title))


def _is_unconfirmed(known: Evidence, verdict: Verdict, vouched: bool) -> bool:
    if vouched or verdict in (Verdict.UPDATE, Verdict.KEEP, Verdict.REWRITE):
        return known.was_unconfirmed and not vouched
    return known.support is Support.UNSURE or known.is_late_find


def _refused(visit: FrontierRow, held: StoredPage | None, problem: Problem, doubted_at: int | None) -> Taken:
    lacks_page = visit.role == "entry" and visit.entry and (held is None or held.kind == "blocked")
    return Taken(problem=problem, next_task=Task.RESTORE if lacks_page else None, doubted_at=doubted_at)
