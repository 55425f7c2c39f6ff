"""Importing this loads what every worker needs. Only the fork server does so: see `processes.preload_for_workers`."""

import gc
import os
import signal
import sys
import threading
from typing import Any

from ...common.processes import ONE_THREAD

_OPTIONAL_FOR_NLTK = ("scipy", "sklearn")
"""nltk imports these if it can, for its statistics and classifiers. That would take a second and 80 MB."""


def _load() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    gc.disable()
    from .runners import warm_up

    unavailable: dict[str, Any] = {name: None for name in _OPTIONAL_FOR_NLTK if name not in sys.modules}
    sys.modules.update(unavailable)
    warm_up()
    for name in unavailable:
        del sys.modules[name]
    for thread in threading.enumerate():  # A fork would copy its work half done.
        if thread is not threading.current_thread() and not thread.daemon:
            thread.join()
    # A collection in a worker would write to every object, and so copy the memory that it shares with the others.
    gc.freeze()
    gc.enable()


_load()
