"""Importing this begins to load the language model, beside the imports in `preload`. Only the fork server does so.

It takes half a second and 70 MB, and about one page in a hundred needs it. So it is loaded for all workers only when
many pages are expected, and otherwise by a worker that meets such a page.
"""

import os
import sys
import threading

from ...common.processes import ONE_THREAD


def _start() -> None:
    os.environ.update(ONE_THREAD)
    from ...content.text.language import load_model

    def load() -> None:
        usual = sys.getswitchinterval()
        sys.setswitchinterval(0.0002)  # Unpacking needs the interpreter in hundreds of short turns.
        load_model()
        sys.setswitchinterval(usual)

    threading.Thread(target=load).start()


_start()
