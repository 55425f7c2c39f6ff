"""Mail addresses."""

import re
from contextlib import suppress

from ...common.errors import BadInput

_MAX_LENGTH = 254
_ATOM = r"[\w!#$%&'*+/=^`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(\.{_ATOM})*@[a-z0-9-]+(\.[a-z0-9-]+)*", re.ASCII | re.IGNORECASE)


def check_address(address: str) -> str:
    """One plain address, in the ASCII form that every mail server takes."""
    local, _, domain = address.strip().rpartition("@")
    with suppress(UnicodeError):
        if len(address) <= _MAX_LENGTH and _ADDRESS.fullmatch(plain := f"{local}@{domain.encode('idna').decode()}"):
            return plain
    raise BadInput(f"{address[:80]!r} is not a mail address such as name@example.org")
