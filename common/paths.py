"""Files as people name them."""

import os
from pathlib import Path


def expanded(path: str | os.PathLike[str]) -> Path:
    """With `~` as the home folder. `Path.expanduser` would raise on a file that is merely named `~links.csv`."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
