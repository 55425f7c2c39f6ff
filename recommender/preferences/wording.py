"""Preferences about pages, in plain words."""

from collections.abc import Callable, Sequence

from ..orders import AO, BASE, CLOSER, IO, LIKE, PREFER, SIM, And, Compare, Has, Node, Not, Or, describe

_LENGTHS = {"<": "under {}", "<=": "{} or less", ">": "over {}", ">=": "{} or more"}
# A card's age is in whole days, so one that says "7 days ago" may be over 7 days old. "At most" would read as untrue.
_AGES = {"<": "under {} old", "<=": "under {} old", ">": "over {} old", ">=": "at least {} old"}
PAST = {"week": 8, "month": 31, "year": 366}
"""The days below which a page is from the past week, and so on. A page from "7 days ago" is from the past week."""

_HOLDING = {
    "text": ("with", "without", "“{}”"),
    "keywords": ("about", "not about", "“{}”"),
    "site": ("from", "not from", "{}"),
    "authors": ("by", "not by", "{}"),
}
_ORIGINS = {"site": "from {}", "source": "from {}", "language": "in {}"}
_MORE = {"minutes": ("longer", "shorter"), "age": ("older", "newer"), "score": ("best match", "worst match")}
LANGUAGES = {
    "ar": "Arabic", "cs": "Czech", "da": "Danish", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fi": "Finnish", "fr": "French", "hi": "Hindi", "hu": "Hungarian", "it": "Italian", "ja": "Japanese",
    "ko": "Korean", "nl": "Dutch", "no": "Norwegian", "pl": "Polish", "pt": "Portuguese", "ro": "Romanian",
    "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "zh": "Chinese",
}  # fmt: skip


def in_words(node: Node, title_of: Callable[[str], str]) -> str:
    def quoted(url: object) -> str:
        return f"“{title_of(str(url))}”"

    def wording(node: Node) -> str | None:
        match node:
            case Compare("minutes", op, int(minutes) | float(minutes)) if op in _LENGTHS:
                return _LENGTHS[op].format(_count(minutes, "minute"))
            case Compare("age", "<", days) if days in PAST.values():
                return next(f"from the past {span}" for span in PAST if PAST[span] == days)
            case Compare("age", op, int(days) | float(days)) if op in _AGES:
                return _AGES[op].format(_span(days))
            case Compare(name, "==" | "in" | "!=" as op, values) if name in _ORIGINS:
                listed = map(str, values if isinstance(values, tuple) else [values])
                named = " or ".join(LANGUAGES.get(one, one) if name == "language" else one for one in listed)
                return ("not " if op == "!=" else "") + _ORIGINS[name].format(named)
            case Not(Compare(name, "in") as choice) if name in _ORIGINS:
                return f"not {wording(choice)}"
            case Has() | Or():
                return _holding(node.parts if isinstance(node, Or) else [node], wanted=True)
            case Not() | And():
                parts = node.parts if isinstance(node, And) else [node]
                return _holding([part.of if isinstance(part, Not) else None for part in parts], wanted=False)
            case AO(BASE("minutes"), int(minutes) | float(minutes)):
                return f"about {_count(minutes, 'minute')}"
            case BASE(name, ()) | SIM(name, None, None, None) if name in _MORE:
                return _MORE[name][0]
            case IO(BASE(name, ())) if name in _MORE:
                return _MORE[name][1]
            case CLOSER(LIKE(one), LIKE(other)):
                return f"more like {quoted(one)} than {quoted(other)}"
            case LIKE(url):
                return f"like {quoted(url)}"
            case PREFER(better, worse):
                return f"{quoted(better)} before {quoted(worse)}"
            case _:
                return None

    return describe(node, wording)


def _holding(parts: Sequence[Node | None], wanted: bool) -> str | None:
    """Such as "without “a” or “b”", if the parts all ask what one attribute holds."""
    asked = [part for part in parts if isinstance(part, Has) and part.name in _HOLDING]
    if len(asked) < len(parts) or len({part.name for part in asked}) > 1:
        return None
    having, lacking, form = _HOLDING[asked[0].name]
    return f"{having if wanted else lacking} {' or '.join(form.format(part.member) for part in asked)}"


def _span(days: float) -> str:
    if days < 1 / 24:
        return _count(max(round(days * 24 * 60), 1), "minute")
    if days < 2 and days != 1:
        return _count(round(days * 24), "hour")
    return _count(days if days == round(days, 1) else round(days), "day")


def _count(number: float, unit: str) -> str:
    return f"{number:,g} {unit}{'' if number == 1 else 's'}"
