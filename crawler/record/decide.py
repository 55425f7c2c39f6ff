"""Whether the text that an address gave is its page. These are pure functions of the evidence."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import unquote

from ...common.records import PageKind
from ...common.stories import Story, overlap, same_story, titles_agree, words
from ...store.crawl_records import Role
from ...store.pages import StoredPage
from ..schedule import DAY
from ..urls import scope
from ..urls.parsed import parse

MANY_ADDRESSES, ALWAYS_MANY = 4, 40
"""One text at so many differently named addresses of a host is a notice. One fewer will do if any expected another."""

PATIENCE, PATIENCE_IF_SHORTER, PATIENCE_IF_UNCONFIRMED = 5 * DAY, 30 * DAY, 2 * DAY
"""How long unrelated text must stay at an address before it replaces a page that no one has rated or marked."""

_STEM_LENGTH = 5


class Arrival(NamedTuple):
    """What an address gave, under the page's own title."""

    title: str
    text: str
    kind: PageKind = "article"
    language: str | None = None


class Claim(NamedTuple):
    """What a feed or a bookmark says is at an address."""

    title: str
    text: str = ""


class Support(Enum):
    """How well a page bears out a claim."""

    NO_CLAIM = auto()
    CONFIRMED = auto()
    UNSURE = auto()
    UNRELATED = auto()


class Verdict(Enum):
    STORE = auto()
    """The address had no page, or only a placeholder."""
    UPDATE = auto()
    """It is a version of the stored page."""
    REWRITE = auto()
    """It is a new text under the stored page's title."""
    KEEP = auto()
    """It is a small part of the stored page, as behind a paywall."""
    PART = auto()
    """The address only shared another's page, and now has its own."""
    REPLACE = auto()
    """The address now stands for another story."""
    LOOK_AGAIN = auto()
    """It depends on what the host's other addresses give."""
    DOUBT = auto()
    """Nothing is stored, and the address is tried again."""


class Evidence(NamedTuple):
    """What is known about an address and its stored page, beside the two texts."""

    support: Support = Support.NO_CLAIM
    listed_title: str = ""
    """The title that its feed gives it."""
    site_title: str = ""
    is_late_find: bool = False
    """A link to it has appeared since an earlier crawl, so no neighbours are fetched to compare it with."""
    is_placeholder: bool = False
    """The stored text is a feed's, a bookmark's or a notice."""
    was_unconfirmed: bool = False
    redirected: bool = False
    may_part: bool = False
    was_index: bool = False
    """It is a site's front page, and has had only links until now."""
    has_links: bool = False
    is_first_sighting: bool = False
    is_front_page: bool = False
    is_second_look: bool = False
    is_shared: bool = False
    """Another address, of another name, gives the same text."""
    is_claimed: bool = False
    fits_better: bool = False
    """The address spells the new title, and nothing spoke for the old one."""
    persisted: int = 0
    """For how many seconds it has given this text while its host worked."""


class Sighting(NamedTuple):
    """An address that gives a certain text."""

    url: str
    role: Role
    vouched: bool
    doubted: bool


def judge(arrival: Arrival, held: StoredPage | None, known: Evidence) -> Verdict:
    confirmed = known.support is Support.CONFIRMED
    if held is None and known.was_index:
        if known.is_shared or not known.has_links:
            return Verdict.DOUBT
        return Verdict.STORE if known.is_second_look else Verdict.LOOK_AGAIN
    if held is None or known.is_placeholder:
        is_same_notice = held and held.kind == "blocked" and held.text == arrival.text and not confirmed
        is_same_notice = is_same_notice and (known.is_shared or known.is_first_sighting)
        return Verdict.DOUBT if is_same_notice or known.support is Support.UNRELATED else Verdict.STORE
    titled = _keeps_title(arrival, held, known)
    if held.text == arrival.text or (titled and held.kind == arrival.kind == "listing" and not known.may_part):
        return Verdict.UPDATE
    much_shorter = 3 * len(arrival.text) < len(held.text)
    if _is_version(arrival, held, titled=titled, strictly=known.redirected or known.may_part):
        return Verdict.KEEP if much_shorter and held.kind != "listing" else Verdict.UPDATE
    if known.may_part:
        if known.is_shared or known.support is Support.UNRELATED or (titled and much_shorter and not confirmed):
            return Verdict.DOUBT
        return Verdict.PART if known.is_second_look else Verdict.LOOK_AGAIN
    if confirmed and known.was_unconfirmed and not known.is_shared:
        return Verdict.STORE
    if confirmed and known.listed_title and not titled:
        return Verdict.REPLACE
    if known.is_shared:
        return Verdict.DOUBT
    if titled and not much_shorter and not known.redirected:
        return Verdict.REWRITE if known.is_second_look else Verdict.LOOK_AGAIN
    if known.is_claimed or known.support is Support.UNRELATED:
        return Verdict.DOUBT
    if (known.is_front_page and known.has_links) or known.fits_better:
        return Verdict.REPLACE if known.is_second_look else Verdict.LOOK_AGAIN
    patience = PATIENCE_IF_SHORTER if much_shorter else PATIENCE
    patience = PATIENCE_IF_UNCONFIRMED if known.was_unconfirmed else patience
    return Verdict.REPLACE if known.persisted >= patience else Verdict.DOUBT


def _keeps_title(arrival: Arrival, held: StoredPage, known: Evidence) -> bool:
    if known.support is Support.CONFIRMED and titles_agree(known.listed_title, held.title):
        return True
    return titles_agree(arrival.title, held.title) and arrival.title != known.site_title


def _is_version(arrival: Arrival, held: StoredPage, *, titled: bool, strictly: bool) -> bool:
    """An edit at the page's own address needs less in common than a text that arrives by way of another."""
    if strictly:
        return same_story(held, arrival._replace(title=held.title) if titled else arrival)
    return overlap(held.text, arrival.text).of_shorter >= (0.2 if titled else 0.5)


def support(claim: Claim, arrival: Arrival) -> Support:
    if not any(claim):
        return Support.NO_CLAIM
    if titles_agree(claim.title, arrival.title):
        return Support.CONFIRMED
    title, summary = (_content_words(text, arrival.language) for text in claim)
    if not (title or summary):
        return Support.NO_CLAIM
    found = {word[:_STEM_LENGTH] for word in words(f"{arrival.title} {arrival.text}")}
    shares = [len(each & found) / len(each) for each in (title, summary) if each]
    if max(shares) > 0.5:
        return Support.CONFIRMED
    # A few words may be missing from any page.
    is_specific = len(title | summary) >= (3 if len(title) >= 2 else 8)
    return Support.UNRELATED if max(shares) < 0.2 and is_specific else Support.UNSURE


def _content_words(text: str, language: str | None) -> set[str]:
    from ...content.text.stopwords import stop_words

    common = stop_words(language or "en")
    telling = (word for word in words(text) if word.isalpha() and (len(word) > 2 or not word.isascii()))
    return {word[:_STEM_LENGTH] for word in telling if word not in common}


def bookmark_claim(bookmark: StoredPage) -> Claim:
    """A title that was made from the address claims no more than the address's last segment does."""
    if set(words(bookmark.title)) <= set(words(re.sub(r"[\d_]", " ", unquote(bookmark.url)))):
        return Claim(unquote(scope.last_segment(bookmark.url)).replace("_", " ").partition(".")[0], bookmark.text)
    return Claim(bookmark.title, bookmark.text)


def spells_title(address: str, title: str) -> bool:
    """Whether a part of the address's path is a slug of the title."""
    named = set(words(title))
    for segment in unquote(parse(address).pathname).replace("_", "-").split("/"):
        slug = [word for word in words(segment.rpartition(".")[0] or segment) if word.isalpha()]
        if len(slug) >= 2 and 2 * sum(word in named for word in slug) > len(slug):
            return True
    return False


def is_notice(sightings: Sequence[Sighting], texts_read: int) -> bool:
    """Whether a text belongs at none of the addresses that give it, and they are many.

    `texts_read` counts all that the host has given in this crawl. Among plenty of others, a few equal texts where
    nothing else was expected are only copies, such as a manual's untranslated chapters.
    """
    if any(sighting.vouched for sighting in sightings):
        return False
    # A host may answer a guessed address with its home page, but not with any other page that a person would follow.
    if any(sighting.role == "sitemap" for sighting in sightings) and any(
        sighting.role == "root" and (sighting.doubted or not scope.is_home(sighting.url)) for sighting in sightings
    ):
        return True
    names = {scope.last_segment(sighting.url) for sighting in sightings if sighting.role != "sitemap"}
    if any(sighting.doubted for sighting in sightings):
        return len(names) >= MANY_ADDRESSES - 1
    return len(names) >= max(MANY_ADDRESSES, min(texts_read / 2, ALWAYS_MANY))


def is_other_entry(held: Story, entry: Story) -> bool:
    """Whether a feed now lists another story at an address, going by the feed's texts alone."""
    if not (held.text and entry.text) or titles_agree(held.title, entry.title):
        return False
    return overlap(held.text, entry.text).of_shorter < 0.2


def is_copy(copy: StoredPage, original: StoredPage) -> bool:
    """A canonical link is believed only when the pages bear it out."""
    named_alike = copy.title.casefold() == original.title.casefold() or scope.is_amp(copy.url)
    return copy.kind == original.kind and named_alike
