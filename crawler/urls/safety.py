"""What is never fetched: private hosts, and addresses that would act for someone or give a secret away."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl, unquote

from ...common.private_addresses import looks_private
from .networks import is_private_ip
from .parsed import Address, parse

PRIVATE = "It is a private address"

_ACTIONS = r"(log|sign)[-_]?(in|on|out|off)|unsub(scribe)?|opt[-_]?out|(reset|forgot|lost)[-_]?password|magic[-_]?link"
_ACTIONS += r"|password[-_]?resets?|(confirm|verify|activate)[-_]?(e?mail|account|subscription)|email[-_]verification"
_SCRIPT = r"(\.(php|aspx?|jsp|cgi|do|action))"
# A whole segment, so that an article whose slug mentions logging in is still read.
_ACTION_PATH = re.compile(rf"[/:](wp-|user)?({_ACTIONS}){_SCRIPT}?([/;]|$)|^/({_ACTIONS})\.html?$", re.IGNORECASE)
# These also name the pages of manuals, so they count only at the top or with something that could be a token.
_VERBS = r"confirm(ation)?|verify|activate|reset|invit(e|ation)s?|authorize|callback|oauth2?|sso|magic|one-?time|otp"
_VERB_PATH = re.compile(rf"/({_VERBS}){_SCRIPT}?([/;]|$)", re.IGNORECASE)
_ACCOUNT_PATH = re.compile(
    rf"(/(accounts?|users?|auth|password|e?mail|newsletter|subscri\w+))*/({_VERBS}){_SCRIPT}?/?", re.IGNORECASE
)
_TOKEN_SEGMENT = re.compile(r"/(?=[^/]*\d)(?=[^/]*[a-z])([\w=.]{6,}(/|$)|[^/]*[\w=]{12})", re.IGNORECASE)
_REFERENCE_PATH = re.compile(r"/(tags?|topics?|categor(y|ies)|wiki|docs?|reference|manual|guides?)/(?!.*:)", re.I)
_SECRET_QUERY = re.compile(
    r"[?&;#](([\w-]{0,40}[-_])?(token|secret|passw(or)?d|pwd|otp|nonce|jwt|signature|unsubscribe|logout)|_wpnonce|auth|sig"
    r"|(api|access|auth|secret|private|reset|login)[-_]?(key|token|code)|x-amz-credential|ticket(?==ST-)"
    r"|(key|code)(?==[\w%.-]{16}))=[^&]"
    rf"|[?&;](action|do|cmd|op|mode|title)=([^&]*:user)?({_ACTIONS}|{_VERBS}|rp|delete)(&|$)",
    re.IGNORECASE,
)


@lru_cache(1024)
def is_private_name(hostname: str) -> bool:
    """Whether a host is private on its face. Other names are judged by what they resolve to when a socket opens."""
    name = hostname.strip("[]").rstrip(".")
    try:
        return is_private_ip(name)
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


def has_secret(url: Address) -> bool:
    return bool(url.username or url.password or _SECRET_QUERY.search(unquote(url.search + url.hash)))


def is_sensitive(url: Address) -> bool:
    """Whether it carries credentials, or looks like a log-in, log-out, unsubscribe, confirm, reset or one-time link."""
    if has_secret(url) or is_action(url):
        return True
    path = unquote(url.pathname)
    if verb := _VERB_PATH.search(path):
        return bool(url.search or _TOKEN_SEGMENT.search(path, verb.end() - 1) or _ACCOUNT_PATH.fullmatch(path))
    return False


def is_action(url: Address) -> bool:
    """Whether its path names an act on an account, such as logging in or out, or unsubscribing."""
    path = unquote(url.pathname)
    return bool(_ACTION_PATH.search(path)) and bool(url.search or not _REFERENCE_PATH.search(path))


def is_handshake(hop: Address, start: Address) -> bool:
    """Whether a redirect is a step in setting a cookie: it is where its chain started, or promises to return there.

    Journals do this through `/authorize?redirect_uri=...&code=...`, which would otherwise count as sensitive.
    """
    if hop.username or hop.password or is_action(hop):
        return False
    stops = [hop.href, *(value for _, value in parse_qsl(hop.search[1:]))]
    places = (f"http://{start.host}{start.pathname}", f"https://{start.host}{start.pathname}", start.pathname)
    return any(stop.partition("?")[0] in places for stop in stops)


def without_credentials(url: Address) -> str:
    return f"{url.protocol}//{url.host}{url.pathname}{url.search}"


def masked(address: str) -> str:
    """The address without its credentials, which are sent as a header instead."""
    url = parse(address)
    return without_credentials(url) if url.username or url.password else address


def redacted(address: str) -> str:
    """For a log: the address, or only its origin if it may hold a password or a key."""
    return f"{parse(address).origin}/…" if looks_private(address) else address
