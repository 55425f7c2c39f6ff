"""Recognising what a server shows in place of a page: a consent wall, a challenge, a login form or an error.

An article may be about any of these, so each rule asks for a short text and for wording addressed to the visitor.
"""

import re

from selectolax.lexbor import LexborHTMLParser

from .blocks import HEADINGS, Block, size_of
from .candidates import SENTENCE

_LONGEST_NOTICE = 700
_LONGEST_CONSENT = 3000

_REFUSAL_TITLE = re.compile(
    r"""\W*(?:(?:oops|sorry|error|fehler|erreur|http)\W*)*(?:
    [45]\d\d(?:\W+error)? | error | fehler
    | (?:[45]\d\d\W+)?(?:
        (?:page\ |file\ |article\ |post\ |content\ )?not\ found | (?:seite\ )?(?:wurde\ )?nicht\ gefunden
        | (?:this|that|the)\ page\ (?:could\ not|can.?t|cannot|does\ ?n.t)\ (?:be\ found|exist) | nothing\ found
        | page\ (?:introuvable|non\ trouvée|unavailable) | página\ no\ encontrada | страница\ не\ найдена
        | forbidden | unauthorized | access\ (?:to\ this\ page\ has\ been\ )?(?:denied|blocked) | zugriff\ verweigert
        | (?:service|site)\ (?:temporarily\ )?unavailable | bad\ gateway | gateway\ time-?out | too\ many\ requests
        | internal\ server\ error | something\ went\ wrong | (?:down\ for|(?:site\ )?under)\ maintenance
      )(?:\W+[45]\d\d)?
    | just\ a\ moment | one\ moment,?\ please | einen\ moment\ bitte | attention\ required | one\ more\ step
    | are\ you\ (?:a\ )?(?:robot|human) | (?:robot|bot|security|browser)\ check(?:point)? | human\ verification
    | (?:please\ )?verify(?:ing)?\ (?:that\ )?you(?:\ are|.re)\ (?:a\ )?human | checking\ your\ browser.*
    | making\ sure\ you.re\ not\ a\ bot | pardon\ our\ interruption | request\ (?:rejected|blocked) | ddos-guard
    )\W*""",
    re.X,
)
_CHALLENGE = re.compile(
    r"""(?:^|[.!?]\s|please\s)(?:
    (?:verify(?:ing)?|confirm|prove)\ (?:that\ )?you(?:\ are|.re)\ (?:not\ )?(?:a\ )?(?:human|robot|bot)
    | checking\ (?:your\ browser|if\ the\ site\ connection) | enable\ (?:javascript|js)\ and\ (?:cookies|disable)
    | complete\ the\ (?:security\ check|captcha) | press\ (?:&|and)\ hold\ to\ confirm
    | (?:our\ systems\ have|we.ve|we\ have)\ detected\ unusual | (?:sorry,\ )?you\ have\ been\ blocked
    | request\ unsuccessful | (?:bitte\ )?bestätigen\ sie,\ dass\ sie\ (?:ein\ mensch|kein\ roboter)
    | (?:sorry,\ )?(?:but\ )?the\ page\ you(?:\ are|\ were|.re)?\ (?:looking\ for|requested)
        \ (?:could|can|does|was\ not|is\ n)
    )""",
    re.X | re.M,
)
_LOGIN_TITLE = re.compile(
    r"""\W*(?:please\ |member\ |user\ |account\ )?
    (?:log\ ?in|sign[\ -]?in|log\ on|anmeld(?:en|ung)|einloggen|connexion|se\ connecter|iniciar\ sesión
        |вход|ログイン|登录)
    (?:\ required|\ (?:to|or|with|bei|oder)\ .*)?\W*""",
    re.X,
)
_LOGIN_DEMAND = re.compile(
    r"""(?:log\ ?in|sign\ in|subscribe|register)\ (?:\w+\ ){0,4}to\ (?:continue|read|view|see|access|keep\ reading)
    | you\ (?:must|need\ to)\ (?:be\ )?(?:log|sign)\w*\ in\ to\ (?!post|comment|leave|reply)
    | (?:members|subscribers)\ only
    | is\ password.protected | melden\ sie\ sich\ an,\ um""",
    re.X,
)
_CONSENT = re.compile(
    r"""\b(?:we|wir|nous)\b[^.]{0,120}(?:cookies|personal\ data|personenbezogene|your\ (?:privacy|consent)|tracking)
    | (?:this|our|diese|unsere)\ (?:web)?se?ite\ (?:uses|verwendet|nutzt)\ cookies | utili[sz]\w+mos?\ cookies
    | (?:accept|reject|manage|allow)\ (?:all|cookies) | alle\ (?:akzeptieren|ablehnen)
    | mit\ werbung\ und\ tracking | by\ clicking""",
    re.X,
)
_CONSENT_TITLE = re.compile(
    r"""\W*(?:before\ you\ continue|bevor\ sie\ (?:zu\ .*\ weitergehen|fortfahren)|avant\ de\ continuer
    | we\ (?:value|care\ about|respect)\ your\ privacy|your\ privacy(?:\ choices|\ matters)?\W*$|we\ use\ cookies\W*$
    | (?:(?:cookie|privacy)\ )?consent(?:\ required)?\W*$|(?:cookie|privacy)\ (?:settings|preferences|notice)\W*$)""",
    re.X,
)
_CONSENT_DEMAND = re.compile(r"(?:^|[.!] |please )accept (?:\w+ )?cookies to (?:continue|read|view)")
_PRIVACY_WORD = re.compile(
    r"cookie|priva|consent|partner|personali|advert|\bads\b|data|daten|données"
    r"|setting|option|choice|einstellung|werbung|werbefrei|tracking"
)
_ACCEPT = re.compile(
    r"accept\b|accepter|agree\b|reject|got it|i consent|allow|akzeptier|zustimm|einverstanden|acept|accett|akkoord",
    re.I,
)


def is_interstitial(tree: LexborHTMLParser, title: str, blocks: list[Block]) -> bool:
    """Say whether the main text, `blocks`, stands in for a page that was withheld."""
    size = size_of(blocks)
    if size > _LONGEST_CONSENT:
        return False
    titles = [title.lower(), *(block.text.lower() for block in blocks[:2] if block.box.tag in HEADINGS)]
    prose = [block.text.lower() for block in blocks if block.box.tag not in HEADINGS]
    if _asks_consent(tree, titles, prose):
        return True
    return size <= _LONGEST_NOTICE and (_refuses(titles, prose) or _asks_login(tree, titles, prose))


def _refuses(titles: list[str], prose: list[str]) -> bool:
    return any(map(_REFUSAL_TITLE.fullmatch, titles)) or bool(_CHALLENGE.search("\n".join(titles + prose)))


def _asks_login(tree: LexborHTMLParser, titles: list[str], prose: list[str]) -> bool:
    titled = any(map(_LOGIN_TITLE.fullmatch, titles))
    demanded = any(map(_LOGIN_DEMAND.search, titles + prose))
    other_prose = sum(len(text) for text in prose if len(text) >= SENTENCE and not _LOGIN_DEMAND.search(text))
    if tree.css_first("input[type=password i]"):
        return titled or (
            other_prose < 150 if demanded else not other_prose and not any(text.endswith(".") for text in prose)
        )
    return (titled and other_prose < 150 and tree.css_first("input, button") is not None) or (
        demanded and not other_prose
    )


def _asks_consent(tree: LexborHTMLParser, titles: list[str], prose: list[str]) -> bool:
    titled = any(map(_CONSENT_TITLE.match, titles))
    on_other_subjects = any(len(text) >= SENTENCE and not _PRIVACY_WORD.search(text) for text in prose)
    if not titled and (on_other_subjects or not any(map(_CONSENT.search, prose))):
        return False
    demanded = any(map(_CONSENT_DEMAND.search, prose)) or (titled and any(map(_CONSENT.match, prose)))
    if demanded and not on_other_subjects:
        return True
    controls = tree.css("button, input[type=submit], input[type=button], [role=button], a")[:200]
    return any(_ACCEPT.search((control.attrs.get("value") or control.text())[:40]) for control in controls)
