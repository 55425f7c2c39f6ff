"""HTML for the plain-text conventions of Python's docstrings and `help()` topics."""

import re
import textwrap
from html import escape
from itertools import groupby

_HEADING = re.compile(r"(.+)\n([*=~-])\2{2,}")
_ITEM = re.compile(r"(?:(\d+)\.|[*-]) +")
_RULE = re.compile(r"^[+|][-=+|]+$", re.MULTILINE)
_CODE = re.compile(r"""(?<![\w"`])(?:``([^`\n]+)``|"([^\s"]+)"|`([^\s`']+)[`'])(?!\w)|\b([\w.]+\(\))""")


def to_html(text: str) -> str:
    blocks = [_block(block) for block in re.split(r"\n\s*\n", text.strip("\n")) if block.strip("*=-+|~ \n")]
    return "".join(
        (f"<{tag}>{{}}</{tag}>" if tag else "{}").format("\n\n".join(inner for _, inner in run))
        for tag, run in groupby(blocks, key=lambda block: block[0])
    )


def _block(block: str) -> tuple[str, str]:
    """The element that it shares with neighbours of its kind, if any, and its own HTML."""
    flush = textwrap.dedent(block)
    if heading := _HEADING.fullmatch(flush):
        return "", f"<h2>{_inline(heading[1])}</h2>"
    if flush.startswith("+--"):
        return "", _table(flush)
    if item := _ITEM.match(flush):
        parts = re.split(r"^(?:\d+\.|[*-]) +", flush, flags=re.MULTILINE)[1:]
        return "ol" if item[1] else "ul", "".join(f"<li>{_inline(part)}</li>" for part in parts)
    is_prose = len(re.findall(r"\b(?:the|of|to|a|are|be)\b ", flush)) > flush.count("\n") and "  " not in flush[:60]
    if flush.startswith(">>>") or (block.startswith("  ") and not is_prose) or re.search(r"\w {3,}\S|\n  ", flush):
        return "pre", escape(re.sub(r"^ {1,4}", "", block, flags=re.MULTILINE) if block[0] == " " else block)
    return "", f"<p>{_inline(flush)}</p>"


def _table(grid: str) -> str:
    rows = []
    for number, row in enumerate(filter(str.strip, _RULE.split(grid))):
        lines = [line.strip("|").split(" | ") for line in row.strip().splitlines()]
        tag = "td" if number else "th"
        rows.append("".join(f"<{tag}>{_inline(' '.join(cell))}</{tag}>" for cell in zip(*lines, strict=False)))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def _inline(text: str) -> str:
    words = escape(" ".join(text.split()), quote=False)
    coded = _CODE.sub(lambda code: f"<code>{code[code.lastindex or 0]}</code>", words)
    return re.sub(r"(?<!\S)\*(\w[\w ]*)\*", r"<em>\1</em>", coded)
