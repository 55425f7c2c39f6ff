import pytest

from likelier.service import Library


@pytest.fixture
def library(tmp_path):
    """An empty library in a real file."""
    with Library(tmp_path / "library.db") as library:
        yield library
