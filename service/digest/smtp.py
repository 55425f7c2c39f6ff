"""Sending mail over TLS. The server's settings come from the environment, so the library never holds its password."""

import base64
import os
import smtplib
import ssl
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field

from ...common.errors import BadInput, LikelierError
from .addresses import check_address

TIMEOUT_SECONDS = 60

_TLS_PORT, _STARTTLS_PORT = 465, 587


class MailError(LikelierError):
    """The message was not delivered."""

    code = "mail_failed"


class Unconfirmed(MailError):
    """The connection failed while the message was being handed over, so it may have been delivered."""


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    starttls: bool
    sender: str
    user: str
    password: str = field(repr=False)

    def send(self, recipient: str, message: bytes, commit: Callable[[], bool]) -> bool:
        """Hand the message over if `commit`, which is called once the server has accepted the recipient, says so."""
        try:
            with closing(self._connect()) as smtp:
                self._greet(smtp)
                _expect(smtp.mail(self.sender))
                _expect(smtp.rcpt(recipient))
                if committed := commit():
                    _hand_over(smtp, message)
                with suppress(OSError):
                    smtp.quit()
                return committed
        except (OSError, UnicodeError) as error:  # smtplib's and ssl's errors are kinds of OSError.
            raise MailError(f"The mail server {self.host} {_explained(error)}") from None

    def _connect(self) -> smtplib.SMTP:
        own_name = self.sender.rpartition("@")[2]  # Or smtplib looks this machine's up, which can take seconds.
        if self.starttls:
            return smtplib.SMTP(self.host, self.port, own_name, TIMEOUT_SECONDS)
        tls = ssl.create_default_context()
        return smtplib.SMTP_SSL(self.host, self.port, own_name, timeout=TIMEOUT_SECONDS, context=tls)

    def _greet(self, smtp: smtplib.SMTP) -> None:
        if self.starttls:
            smtp.starttls(context=ssl.create_default_context())
        smtp.ehlo_or_helo_if_needed()
        if not (self.user + self.password).isascii():  # smtplib can send only ASCII.
            plain = base64.b64encode(f"\0{self.user}\0{self.password}".encode()).decode()
            if (reply := smtp.docmd("AUTH", f"PLAIN {plain}"))[0] != 235:
                raise smtplib.SMTPAuthenticationError(*reply)
        elif self.user:
            smtp.login(self.user, self.password)


def is_configured() -> bool:
    return bool(_setting("HOST"))


def from_environment() -> MailServer:
    if not is_configured():
        raise BadInput("No mail server is set: LIKELIER_SMTP_HOST is not in the environment", code="no_mail_server")
    port, security = _setting("PORT"), _setting("SECURITY").lower()
    if port and not (port.isascii() and port.isdigit() and 0 < int(port) < 2**16):
        raise BadInput(f"LIKELIER_SMTP_PORT must be a port's number, not {port[:40]!r}")
    if security not in ("", "tls", "starttls"):
        raise BadInput(f"LIKELIER_SMTP_SECURITY must be tls or starttls, not {security[:40]!r}")
    starttls = security == "starttls" if security else port != str(_TLS_PORT)
    if "@" not in (sender := _setting("FROM") or _setting("USER")):
        raise BadInput("LIKELIER_SMTP_FROM must be the mail address that digests come from")
    return MailServer(
        host=_setting("HOST"),
        port=int(port or (_STARTTLS_PORT if starttls else _TLS_PORT)),
        starttls=starttls,
        sender=check_address(sender),
        user=_setting("USER"),
        password=os.environ.get("LIKELIER_SMTP_PASSWORD", ""),
    )


def _setting(name: str) -> str:
    return os.environ.get(f"LIKELIER_SMTP_{name}", "").strip()


def _expect(reply: tuple[int, bytes]) -> None:
    if not 250 <= reply[0] < 260:
        raise smtplib.SMTPResponseException(*reply)


def _hand_over(smtp: smtplib.SMTP, message: bytes) -> None:
    try:
        _expect(smtp.data(message))
    except smtplib.SMTPResponseException:
        raise
    except OSError:
        raise Unconfirmed("The mail server did not confirm the digest, so it may not have arrived") from None


def _explained(error: Exception) -> str:
    """The reply to a failed log-in is left out, since some servers repeat what they were sent."""
    match error:
        case smtplib.SMTPAuthenticationError():
            return "refused the user name and password"
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=reply):
            words = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
            return f"refused the message: {code} {' '.join(words.split())[:200]}"
        case ssl.SSLCertVerificationError():
            return f"has a certificate that is not trusted: {error.verify_message}"
        case smtplib.SMTPNotSupportedError():
            return f"cannot be used: {error}"
        case UnicodeError():
            return "has a name or password that cannot be sent"
        case _:
            return f"could not be reached: {getattr(error, 'strerror', None) or error}"
