import os
import signal

import pytest
from samples import sample_pages, store_pages

from likelier.service import Library

os.environ["LIKELIER_ENCODER"] = "off"  # No test downloads a model.
# A shell starts background jobs with Ctrl-C ignored, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def library(tmp_path):
    """An empty library in a real file."""
    with Library(tmp_path / "library.db") as library:
        yield library


@pytest.fixture
def stocked(library):
    """A library with twelve pages on each of five topics."""
    store_pages(library, sample_pages())
    return library
