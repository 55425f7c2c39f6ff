"""Importing this loads what every worker needs. Only the fork server does so: see `processes.preload_for_workers`."""

import gc
import os
import signal
from concurrent.futures import ThreadPoolExecutor

from ...common.processes import ONE_THREAD


def _load() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    gc.disable()
    from ...content.text.language import detect
    from .runners import warm_up

    # Unpacking the language model does not hold the interpreter's lock, so it can go on while nltk is imported.
    with ThreadPoolExecutor(1) as beside:
        beside.submit(detect, "", "Dieser Satz ist nicht englisch, und darum wird das Modell geladen.", "de")
        warm_up()
    # A collection in a worker would write to every object, and so copy the memory that it shares with the others.
    gc.freeze()
    gc.enable()


_load()
