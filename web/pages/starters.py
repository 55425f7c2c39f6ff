"""Well-known feeds by topic, for someone who has no list of their own."""

import functools
from pathlib import Path
from xml.etree import ElementTree

from .base import blueprint


@blueprint.app_template_global()
@functools.cache
def starter_sets() -> dict[str, dict[str, str]]:
    """For each topic, its feeds' addresses by title."""
    topics = ElementTree.parse(Path(__file__).with_name("starters.opml")).findall("body/outline")
    return {topic.attrib["text"]: {feed.attrib["text"]: feed.attrib["xmlUrl"] for feed in topic} for topic in topics}
