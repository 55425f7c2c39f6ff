"""Keeping a long-running process small."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before any thread starts. glibc would give threads a heap each, and each keeps the most that it has needed.

    With 100,000 pages that is a fifth of an idle server. Python's threads take turns anyway, so they lose no time.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
