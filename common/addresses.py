"""Web addresses: what counts as one, and when two of them name the same page."""

import re
from functools import lru_cache

from ada_url import URL, normalize_url

from .errors import BadInput

MAX_ADDRESS_LENGTH = 8192
_REMEMBERED = 1024  # Storing a page asks about its address a dozen times.

# Parameters that say who is asking, or where they came from, and never which page is meant.
_TRACKING = re.compile(
    r"(utm_\w+|mtm_\w+|pk_(campaign|kwd|source|medium)|mc_[ce]id|_hs(enc|mi)|_ga|_gl|fbclid|[gd]clid|[gw]braid|msclkid"
    r"|yclid|twclid|igshid|mkt_tok|ref_src|phpsessid|jsessionid|aspsessionid\w*|session_?id)(=|$)",
    re.IGNORECASE,
)
# These do so only with such a value: `ref=main` names a branch. In a feed's own address they may choose the feed.
_REFERRAL = re.compile(
    r"(at_(medium|campaign|campaign_type)|ns_(mchannel|source|campaign)|wt[_.](mc|mc_id|zmc)|xtor|ncid|ocid|cmpid|smid"
    r"|ito|icid|mbid|traffic_source|maca|sara_ref|ftag)="
    r"|(source|src|ref|referr?er|via|from|origin|cmp|campaign|mod|partner|emc|feed_?type|cid)="
    r"(rss([-_.\d%].*|feeds?)?|[^&]*[-_.]rss|feeds?|atom|newsletter|e?mail|twitter|facebook|reddit|hn|producthunt)$"
    r"|ref=[\w.-]+\.(com|org|net|io|co|dev|blog|news)$|(rss|from_?rss)(=(1|yes|true))?$",
    re.IGNORECASE,
)
_PATH_TAIL = re.compile(r"(/index\.(html?|php))?/*(;jsessionid=[^/]*)?$", re.IGNORECASE)
_FEED_SCHEME = re.compile(r"^(?:feed|rss|itpc|pcast|podcast):(?:(?://)?(?=https?://)|(//))", re.IGNORECASE)
_BARE_HOST = re.compile(r"([^\s/:@.]+\.)+[^\s/:@.\d]{2,}(:\d+)?([/?#]|$)")
# Host, path, query and fragment of a normalised address. Reading each from a `URL` takes several times as long.
_PARTS = re.compile(r"https?://(?:[^/@]*@)?(?:www\.)?([^/]*)([^?#]*)\??([^#]*)(#.+)?")
_PORT = re.compile(r":\d+$")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


@lru_cache(_REMEMBERED)
def normalised(address: str) -> str:
    """The address by the WHATWG rules that browsers follow. Raises unless it is an HTTP or HTTPS one."""
    if len(address) > MAX_ADDRESS_LENGTH:
        raise BadInput(f"An address may have at most {MAX_ADDRESS_LENGTH:,} characters")
    try:
        href = normalize_url(address)
    except ValueError:
        href = ""
    if not href.startswith(("http://", "https://")) or _UNPRINTABLE.search(address):
        raise BadInput(f"{address[:200]!r} is not a web address; write it like https://example.org/blog/")
    return href


def parse(address: str) -> URL:
    return URL(normalised(address))


def as_typed(text: str) -> str:
    """A checked address from what a person typed or pasted, where `example.org/blog` means HTTPS.

    Subscribe buttons write `feed://host/path` for HTTP, and put `feed:` before a whole address.
    """
    address = _FEED_SCHEME.sub(lambda scheme: "http://" if scheme[1] else "", text.strip())
    if _BARE_HOST.match(address):
        address = f"https://{address}"
    normalised(address)
    return address


def site_of(address: str) -> str:
    return _PORT.sub("", _PARTS.findall(normalised(address))[0][0])


def site_named(text: str) -> str:
    """The site that a person means by `Example.org`, `www.example.org` or any address on it."""
    text = text.strip()
    return site_of(text if "://" in text else f"https://{text}")


@lru_cache(_REMEMBERED)
def key_of(address: str, *, fragment: bool = False, referral: bool = False) -> str:
    """What a page's addresses have in common, whatever their scheme, `www.`, trailing slash or tracking parameters.

    A fragment is part of the key when it is a script's route (`#!/a`, `#/a`) or the caller knows that it tells pages
    apart, as in a changelog's feed. With `referral`, so are parameters like `source=rss`, as in a source's key.
    """
    [(host, path, query, anchor)] = _PARTS.findall(normalised(address))
    key = host + _PATH_TAIL.sub("", re.sub("//+", "/", path) if "//" in path else path, count=1)
    parts = [part for part in query.split("&") if part and not _TRACKING.match(part)] if query else []
    if kept := sorted(part for part in parts if referral or not _REFERRAL.match(part)):
        key += "?" + "&".join(kept)
    return key + anchor if fragment or anchor.startswith(("#!", "#/")) else key
