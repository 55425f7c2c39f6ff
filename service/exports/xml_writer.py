"""Building XML documents from text that may hold characters which XML forbids."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def add_element(parent: Element, tag: str, content: str | None = None, /, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _NOT_XML.sub(" ", value) for name, value in attributes.items()})
    element.text = content and _NOT_XML.sub(" ", content)
    return element


def serialize(root: Element) -> bytes:
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True) + b"\n"
