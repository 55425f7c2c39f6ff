"""Finding an image's real address, and telling pictures from icons."""

import re
from collections.abc import Iterator
from functools import lru_cache

from selectolax.lexbor import LexborNode

from .links import Resolver

PREFERRED_WIDTH = 1200
"""Of the sizes that an image is offered in, the smallest that is at least this wide is taken."""

SMALLEST_PICTURE = 200
LARGEST_ICON = 64
_LONGEST_SIZE = 30  # characters

_LAZY_SOURCE = re.compile(r"data-(?:[\w-]*-)?(?:src|original|lazy|lazyload|url|image)|\w+-lazy-src")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_CANDIDATE = re.compile(r"[\s,]*+(\S++)(?:(?<!,)\s++([\d.]++)([wx]))?")
_PIXELS = re.compile(r"\s*(\d{1,5})(?:\.\d*)?(?:px)?\s*")
_IMAGE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)\b", re.I)
_PLACEHOLDER = re.compile(r"[\w-]{0,30}(?:spacer|blank|pixel|placeholder|transparent|clear|1x1)\.(?:gif|png|svg)", re.I)
_ICON = re.compile(r"(?<![a-z])(?:icons?|favicon|(?:gr)?avatars?|buttons?|spinner|emoji)(?![a-z])", re.I)
_LOGO = re.compile(r"(?<![a-z])(?:logos?|badges?)(?![a-z])", re.I)
# `hqdefault.jpg` and its like are stills from a video.
_STAND_IN = re.compile(
    r"(?<!hq|mq|sd|es)default|fallback|placeholder|logo|(?:^og|^og-image|open-?graph|social-?card)\.\w+$", re.I
)


def source_of(image: LexborNode, resolver: Resolver) -> str | None:
    """The absolute address of the image that a browser with scripts would show, unless it is a placeholder."""
    addresses = filter(None, map(resolver.resolve, _references(image)))
    return next((address for address in addresses if not _PLACEHOLDER.fullmatch(_file_name(address))), None)


def _references(image: LexborNode) -> Iterator[str | None]:
    """The places where an image's address may be, best first."""
    attributes = image.attributes
    yield from (_best_candidate(attributes[name]) for name in _SOURCE_SETS if name in attributes)
    yield from filter(_is_address, map(attributes.get, filter(_LAZY_SOURCE.fullmatch, attributes)))
    yield attributes.get("src")
    if (parent := image.parent) is not None and parent.tag == "picture":
        source = next(child for child in parent.iter() if child.is_element_node)
        yield from (_best_candidate(source.attrs.get(name)) for name in _SOURCE_SETS)


def noscript_around(image: LexborNode) -> LexborNode | None:
    """The `noscript` element that holds an image, directly or within a link or a `picture`."""
    parent = image.parent
    return next((node for node in (parent, parent and parent.parent) if node and node.tag == "noscript"), None)


def declared_size(node: LexborNode) -> tuple[int | None, int | None]:
    """An element's `width` and `height`, where they are in pixels."""
    attributes = node.attrs
    return _pixels(attributes.sget("width")[:_LONGEST_SIZE]), _pixels(attributes.sget("height")[:_LONGEST_SIZE])


@lru_cache(1024)
def _pixels(size: str) -> int | None:
    return int(match[1]) if (match := _PIXELS.fullmatch(size)) else None


def is_at_most(node: LexborNode, pixels: int) -> bool:
    """Whether an element declares a size, and no side is longer than this."""
    width, height = declared_size(node)
    return (width, height) != (None, None) and max(width or 0, height or 0) <= pixels


def is_icon(image: LexborNode, address: str) -> bool:
    """Whether its size, class or file name marks it as an icon or an avatar."""
    return is_at_most(image, LARGEST_ICON) or _is_named(_ICON, image, address)


def is_decoration(image: LexborNode, address: str) -> bool:
    """Whether it is an icon, an avatar, a logo or a badge."""
    return is_icon(image, address) or _is_named(_LOGO, image, address)


def _is_named(name: re.Pattern[str], image: LexborNode, address: str) -> bool:
    is_wide = (declared_size(image)[0] or 0) > 2 * SMALLEST_PICTURE
    return not is_wide and bool(name.search(f"{image.attrs.sget('class')} {_file_name(address)}"))


def is_stand_in(address: str) -> bool:
    """Whether a page's sharing image is one that its site gives to every page without a picture."""
    name = _file_name(address)
    return bool(_ICON.search(name) or _STAND_IN.search(name) or _PLACEHOLDER.fullmatch(name))


def is_image_file(address: str) -> bool:
    return bool(_IMAGE_FILE.search(address))


def _file_name(address: str) -> str:
    return address.partition("?")[0].rpartition("/")[2]


def _is_address(value: str | None) -> bool:
    return bool(value) and "{" not in value and ("/" in value or is_image_file(value))


def _best_candidate(source_set: str | None) -> str | None:
    """Choose from a `srcset`. A density counts as a multiple of half the preferred width."""
    widths = {}
    for address, number, unit in _CANDIDATE.findall(source_set or ""):
        amount = int(number.partition(".")[0][:6] or 1)
        widths[address.rstrip(",")] = amount if unit == "w" else amount * PREFERRED_WIDTH // 2
    if not widths or next(iter(widths)).startswith("data:"):
        return None
    return min(widths, key=lambda address: (widths[address] < PREFERRED_WIDTH, abs(widths[address] - PREFERRED_WIDTH)))
