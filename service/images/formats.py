"""The image formats that are passed on. They are told by their bytes, whatever their server says."""

import re
from xml.parsers import expat

SVG = "image/svg+xml"

_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavi[fs]",
    "image/bmp": rb"BM....\0\0\0\0",
    "image/x-icon": rb"\0\0\x01\0",
}
ACCEPT = ", ".join(["image/webp", "image/png", "image/jpeg", "image/gif", SVG, "image/*;q=0.5"])

_SVG_ROOT = "http://www.w3.org/2000/svg svg"
_ACTIVE_ELEMENTS = frozenset({"script", "handler", "iframe", "frame", "embed", "object", "meta", "form"})
_SPACE = re.compile(r"[\x00-\x20]")


def media_type(data: bytes) -> str | None:
    """None for anything but an image, and for an SVG image that holds script."""
    for name, signature in _SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            return name
    return SVG if _is_inert_svg(data) else None


def _is_inert_svg(data: bytes) -> bool:
    parser, is_root = expat.ParserCreate(namespace_separator=" "), True

    def check_element(name: str, attributes: dict[str, str]) -> None:
        nonlocal is_root
        if (is_root and name != _SVG_ROOT) or name.rpartition(" ")[2].lower() in _ACTIVE_ELEMENTS:
            raise ValueError(name)
        is_root = False
        for attribute, value in attributes.items():
            if attribute.lower().startswith("on") or "javascript:" in _SPACE.sub("", value).lower():
                raise ValueError(attribute)

    def check_instruction(target: str, _: str) -> None:
        if target == "xml-stylesheet":  # XSLT can write a page with script.
            raise ValueError(target)

    parser.StartElementHandler, parser.ProcessingInstructionHandler = check_element, check_instruction
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, ValueError, LookupError):
        return False
    return True
