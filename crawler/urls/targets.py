"""Links that only pass a reader on to another address, as those of alerts, newsletters and search engines do."""

import re
from urllib.parse import parse_qsl

from .parsed import parse, parsed

_MAX_NESTING = 3
_TARGET_NAME = re.compile(r"[qru]|to|(target|dest(ination)?|redirect(_?to)?|link)?_?(ur[il])?", re.IGNORECASE)
_FORWARDER = re.compile(
    r"(/|/\w|/url|/go(to)?|/out(going|bound|link)?|/away|/leave|/exit|/jump|/ext(ernal)?"
    r"|/[\w-]*(redir(ect(or|ion)?)?|click|link|track(ing|er)?))(\.\w{2,4})?",
    re.IGNORECASE,
)


def unwrapped(address: str) -> str:
    """The address inside a link such as `/url?q=https://...`, or else the link itself.

    The path must be a forwarder's too, since an archive or a report about an address is a page in its own right.
    """
    for _ in range(_MAX_NESTING):
        url = parse(address)
        if "http" not in url.search or not _FORWARDER.fullmatch("/" + url.pathname.rstrip("/").rpartition("/")[2]):
            break
        named = (parsed(value) for name, value in parse_qsl(url.search[1:]) if _TARGET_NAME.fullmatch(name))
        if not (target := next(filter(None, named), None)):
            break
        address = target.href
    return address
