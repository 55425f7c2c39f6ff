"""Superscripts, subscripts and MathML as plain text that keeps their meaning."""

import re

from selectolax.lexbor import LexborNode

STRUCK_OUT = "~~"
"""Stands on both sides of struck-out text, as in Markdown."""

LONGEST_SCRIPT = 60
"""A longer superscript or subscript is small print, or a tag that was never closed."""

_SIMPLE = re.compile(r"[-−+]?[\w.]+|\W|\(.*\)")
_SAME_ON_THE_LINE = re.compile(r"\[.*|\W+|TM|SM|st|nd|rd|th|er|re|ème|ère|[ºª]")
_OPERATORS = {
    "msup": "^",
    "mover": "^",
    "msub": "_",
    "munder": "_",
    "msubsup": "_^",
    "munderover": "_^",
    "mfrac": "/",
}
_SEPARATORS = {"mtable": "; ", "mtr": ", "}
_TOKENS = frozenset(("mi", "mn", "mo", "ms", "mtext", "-text"))
_INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
_MAX_MATH_DEPTH = 40


def script_text(node: LexborNode, tag: str, before: str, *, linked: bool) -> str:
    """The text of a `sup` or `sub` element after the text `before`: `10^6`, `CO2`, `1st`, or `[1]` for a note."""
    raw = node.text()
    text = raw.strip()
    if not text or not before or _SAME_ON_THE_LINE.fullmatch(text):
        return raw
    if tag == "sub":
        is_plain = before[-1].isalpha() and text.isdigit()
        return raw if is_plain else raw.replace(text, f"_{_grouped(text)}")
    is_note = linked or node.css_first("a[href]") is not None
    return raw.replace(text, f"[{text}]" if is_note else f"^{_grouped(text)}")


def math_text(node: LexborNode, depth: int = 0) -> str:
    """A MathML element on one line, as in `x^2+(a+b)/2`."""
    tag = node.tag or ""
    if tag.startswith("annotation") or tag in ("mphantom", "-comment"):
        return ""
    if tag in _TOKENS or depth > _MAX_MATH_DEPTH:
        return node.text().strip().translate(_INVISIBLE_OPERATORS)
    parts = [math_text(child, depth + 1) for child in node.iter(include_text=True, skip_empty=True)]
    if (operators := _OPERATORS.get(tag)) and len(parts) == len(operators) + 1:
        return _grouped(parts[0]) + "".join(map(str.__add__, operators, map(_grouped, parts[1:])))
    if tag == "mroot" and len(parts) == 2:
        return f"{_grouped(parts[0])}^(1/{_grouped(parts[1])})"
    text = _SEPARATORS.get(tag, "").join(parts)
    return f"√{_grouped(text)}" if tag == "msqrt" else text


def _grouped(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"({text})"
