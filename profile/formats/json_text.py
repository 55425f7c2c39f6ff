"""What can be told about JSON that does not parse, or of which only the start has been read."""

import json
import re
from collections.abc import Iterator

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_TOKEN = re.compile(rf"({_STRING})(\s*:)?|([\[{{])|[\]}}]", re.DOTALL)


def ends_early(text: str) -> bool:
    """Whether it stops inside a list or an object."""
    outside_strings = re.sub(_STRING, "", text, flags=re.DOTALL)
    return sum(map(outside_strings.count, "[{")) > sum(map(outside_strings.count, "]}"))


def top_level_names(text: str) -> Iterator[str]:
    depth = 0
    for token in _TOKEN.finditer(text):
        string, colon, opening = token.groups()
        if not string:
            depth += 1 if opening else -1
        elif colon and depth == 1:
            yield string[1:-1]


def fault_in(error: ValueError | RecursionError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
