import pytest
from click.testing import CliRunner

from likelier.cli.order import order
from likelier.common.errors import LikelierError


@pytest.fixture
def run(tmp_path):
    """What `likelier order` prints for a file with this content, a mistake included."""

    def run(content, *arguments):
        path = tmp_path / "catalogue.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        try:
            return CliRunner().invoke(order, [str(path), *arguments], catch_exceptions=False).output
        except LikelierError as error:
            return f"likelier: {error}\n"

    return run
