"""The picture that stands for a page, and the audio or video that it is about."""

import re

from ...common.dates import parse_duration
from ...common.records import Enclosure
from .article import Figure
from .embeds import page_of_player
from .images import SMALLEST_PICTURE, declared_size, is_decoration, is_stand_in
from .links import Resolver
from .metadata import Metadata
from .structured_data import is_a, is_article, text_in, things_in

_SHARING_IMAGES = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")
_LENGTHS = ("og:video:duration", "video:duration", "og:audio:duration", "music:duration", "duration")
_PAGE = re.compile(r"\.html?$|/watch\b|/embed/")
_USUAL_TYPES = {"audio": "audio/mpeg", "video": "video/mp4"}
_SUBTYPES = {"m4a": "mp4", "ogg": "ogg", "oga": "ogg", "ogv": "ogg", "opus": "ogg", "wav": "wav", "webm": "webm"}
_LONGEST_NOTES = 2500
"""Beside a longer text, a recording is an illustration or a reading of it, unless the page says otherwise."""


def page_image(metadata: Metadata, figures: list[Figure], resolver: Resolver) -> str | None:
    """The image that the page offers for sharing, unless it is the site's logo, or else the article's first picture."""
    if "max-image-preview:none" in metadata.robots:
        return None
    width = metadata.tags.get("og:image:width", "")
    if not (width.isdecimal() and int(width[:6]) < SMALLEST_PICTURE):
        for name in _SHARING_IMAGES:
            if (address := resolver.resolve(metadata.tags.get(name))) and not is_stand_in(address):
                return address
    return first_picture(figures)


def first_picture(figures: list[Figure]) -> str | None:
    """The first image that is no icon, badge or narrow banner."""
    for media, address in figures:
        if media.tag == "img" and not is_decoration(media.node, address) and ".svg" not in address:
            width, height = declared_size(media.node)
            if (width or SMALLEST_PICTURE) >= SMALLEST_PICTURE and 2 * (height or SMALLEST_PICTURE) >= SMALLEST_PICTURE:
                return address
    return None


def page_enclosure(metadata: Metadata, figures: list[Figure], resolver: Resolver, text_length: int) -> Enclosure | None:
    """The recording that the page exists for. A video that only its site can play has the type `text/html`."""
    tags, things = metadata.tags, metadata.things
    described = next((thing for thing in things if is_a(thing, "Episode", "VideoObject", "AudioObject")), {})
    is_story = any(map(is_article, things)) or tags.get("og:type") == "article"
    is_episode = is_a(described, "PodcastEpisode", "RadioEpisode")
    is_declared = is_episode or (tags.get("og:type", "").startswith(("video", "music")) and not is_story)
    if not is_declared and text_length > _LONGEST_NOTES:
        return None
    recordings = [*things_in(described.get("associatedMedia")), *things_in(described.get("audio")), described]
    lengths = [text_in(thing, name) for name in ("duration", "timeRequired") for thing in recordings]
    seconds = next(filter(None, map(parse_duration, lengths + [tags.get(name, "") for name in _LENGTHS])), None)
    files = [
        (text_in(recordings[0], "contentUrl"), "video" if is_a(described, "VideoObject") else "audio"),
        *((tags.get(f"og:{kind}"), kind) for kind in _USUAL_TYPES if tags.get(f"og:{kind}:type", "").startswith(kind)),
        *((figure.address, figure.media.tag) for figure in figures if _is_recording(figure)),
    ]
    for reference, kind in files:
        # A news site marks up the clip above a story just as a video site does its own.
        is_own = is_declared or kind == "audio" or not is_story
        if (
            is_own
            and (address := resolver.resolve(reference))
            and address != resolver.url
            and (known := _type(address, kind))
        ):
            return Enclosure(address, known, seconds)
    return Enclosure(resolver.url, "text/html", seconds) if is_declared and seconds and resolver.url else None


def _is_recording(figure: Figure) -> bool:
    """A video without controls, or one that loops, is an animation."""
    attributes = figure.media.node.attrs
    return figure.media.tag == "audio" or (
        figure.media.tag == "video" and "controls" in attributes and "loop" not in attributes
    )


def _type(address: str, kind: str) -> str | None:
    """The media type of an audio or video file, or None if the address is that of a page."""
    if page_of_player(address) != address or _PAGE.search(address):
        return None
    extension = address.partition("?")[0].rpartition(".")[2].lower()
    return f"{kind}/{_SUBTYPES[extension]}" if extension in _SUBTYPES else _USUAL_TYPES[kind]
