"""Importing this loads what every worker needs. Only the fork server does so: see `processes.preload_for_workers`."""

import gc
import os
import signal

from ...common.processes import ONE_THREAD


def _load() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.update(ONE_THREAD)
    gc.disable()
    from .runners import warm_up

    warm_up()
    # A collection in a worker would write to every object, and so copy the memory that it shares with the others.
    gc.freeze()
    gc.enable()


_load()
