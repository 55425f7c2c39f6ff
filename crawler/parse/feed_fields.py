"""What the readers of XML and JSON feeds share: titles, plain text, and attached media."""

import re
from collections.abc import Iterable
from html import escape
from typing import NamedTuple

from ...common.records import Enclosure
from ..urls.parsed import parse

MAX_TITLE_LENGTH = 500

_TYPES_BY_SUFFIX = {
    "mp3": "audio/mpeg", "m4a": "audio/mp4", "aac": "audio/aac", "ogg": "audio/ogg", "oga": "audio/ogg",
    "opus": "audio/ogg", "flac": "audio/flac", "wav": "audio/wav", "mp4": "video/mp4", "m4v": "video/mp4",
    "mov": "video/quicktime", "webm": "video/webm", "ogv": "video/ogg", "jpg": "image/jpeg", "jpeg": "image/jpeg",
    "png": "image/png", "gif": "image/gif", "webp": "image/webp", "avif": "image/avif",
}  # fmt: skip
_MEDIA_TYPE = re.compile(r"(audio|video|image)/[\w.+-]{1,60}")
_AVATAR = re.compile(r"avatar", re.IGNORECASE)
_MIN_PICTURE_WIDTH = 100


class Attachment(NamedTuple):
    """An enclosure or other media file, with what the feed says about it."""

    url: str
    type: str = ""
    seconds: int | None = None
    width: int | None = None

    @property
    def media_type(self) -> str:
        """The declared type if it is that of a recording or a picture, else the one that the file's name suggests."""
        if declared := _MEDIA_TYPE.match(self.type.strip().lower()):
            return declared[0]
        return _TYPES_BY_SUFFIX.get(parse(self.url).pathname.rpartition(".")[2].lower(), "")


def recording(attachments: Iterable[Attachment], seconds: int | None = None) -> Enclosure | None:
    """The first audio or video file. Its length is its own, else `seconds`, else that of another copy of it."""
    playable = [one for one in attachments if one.media_type.startswith(("audio/", "video/"))]
    if not playable:
        return None
    lengths = playable[0].seconds, seconds, *(one.seconds for one in playable)
    return Enclosure(playable[0].url, playable[0].media_type, next(filter(None, lengths), None))


def picture(attachments: Iterable[Attachment]) -> str | None:
    """The widest picture that is neither an icon nor the author's avatar."""
    pictures = [one for one in attachments if one.media_type.startswith("image/") and not _AVATAR.search(one.url)]
    large = [one for one in pictures if (one.width or _MIN_PICTURE_WIDTH) >= _MIN_PICTURE_WIDTH]
    return max(large, key=lambda one: one.width or 0).url if large else None


def html_from_plain(text: str, *, keep_lines: bool = False) -> str:
    paragraphs = [escape(paragraph.strip()) for paragraph in re.split(r"\n[ \t\r]*\n", text) if paragraph.strip()]
    markup = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return markup.replace("\n", "<br>") if keep_lines else markup


def one_line(title: str) -> str:
    return " ".join(title.split())[:MAX_TITLE_LENGTH]
