"""The log, on standard error. Warnings and errors always show, and `--verbose` adds a line for each step."""

import logging

from .output import plain


class _Formatter(logging.Formatter):
    """A message may quote a page, so it is made one line that cannot steer the terminal or forge another."""

    def formatMessage(self, record: logging.LogRecord) -> str:
        return plain(super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        return "\n".join(map(plain, super().format(record).split("\n")))


def start(level: int) -> None:
    """Show Likelier's own lines from this level up. Libraries' lines quote whole addresses, so only errors show."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    logging.getLogger("likelier").setLevel(level)
