"""A library whose clock is moved by hand, for replaying days of reading in seconds."""

import io
import json
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from likelier.service import Library

DAY = 86_400
START = 1_780_000_000


class Days:
    def __init__(self, library):
        self.library, self.profile, self.now = library, library.profile(), START

    def arrive(self, pages):
        """Move on to the next day, on which these pages are imported."""
        self.now += DAY
        self.library.imports.add(io.BytesIO("".join(f"{json.dumps(page)}\n" for page in pages).encode()))

    def tell(self, url, opened, stars=None):
        self.profile.record(url, "opened" if opened else "seen")
        if stars:
            self.profile.rate(url, stars)


@contextmanager
def days(encoder):
    """`encoder` is as for `Library.set_encoder`."""
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "days.db")) as library:
        library.set_encoder(encoder)
        simulation = Days(library)
        with patch("time.time", lambda: simulation.now):
            yield simulation
        if (status := library.encoder_status()).state == "unavailable":
            raise SystemExit(status.message)
