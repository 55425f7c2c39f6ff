"""Recognising the exports of password managers and of browsers' saved log-ins, so that none is ever read."""

import re
from collections.abc import Iterable

from .records import Unrecognised

_PASSWORD = (
    r"pass ?(?:word|wd|phrase)|pass|pwd?|passwort|kennwort|mot de passe|contrase\w+a|senha|palavra.passe|wachtwoord"
    r"|l\w+senord|passord|adgangskode|salasana|has\wo|heslo|jelsz\w|parol[ae]|şifre|пароль|密码|密碼|パスワード|비밀번호"
    r"|t?otp(?:[ _]?(?:auth|secret|url))?"
)
_COLUMN = re.compile(rf"\w+[ _.-]?password|(?:{_PASSWORD})s?(?: ?\d| ?\(.*\))?", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;\t|]")
# A field with a password in it, or one whose type says so. A quote inside a JSON string is escaped, and never matches.
_JSON_FIELD = re.compile(
    r'"(?:(?:login_?|encrypted)?password|passwd|totp(?:Uri)?)"\s*:\s*"[^"]|"(?:type|designation)"\s*:\s*"password"'
    r'|"login"\s*:\s*\{\s*"(?:uris|username|password|fido2Credentials)"|"loginFields"\s*:',
    re.IGNORECASE,
)


class HoldsLogins(Unrecognised):
    code = "file_has_logins"


_REFUSAL = "The file is a table of log-ins and passwords, which is never read"


def refuse_table(opening_lines: Iterable[str]) -> None:
    """Raise if the header, which comes before any address, names a column of passwords."""
    for line in opening_lines:
        if "://" in line:
            return
        cells = [cell.strip(" \"'") for cell in _SEPARATOR.split(line)]
        if len(cells) > 1 and any(_COLUMN.fullmatch(cell) for cell in cells if len(cell) < 50):
            raise HoldsLogins(_REFUSAL)


def refuse_json(text: str) -> None:
    if _JSON_FIELD.search(text):
        raise HoldsLogins(_REFUSAL)
