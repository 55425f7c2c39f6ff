"""Fails if the wheel lacks a tracked file of the package, as it does when pyproject.toml omits a subpackage."""

import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

folders = tomllib.loads(Path("pyproject.toml").read_text())["tool"]["setuptools"]["package-dir"].values()
tracked = subprocess.check_output(["git", "ls-files", *folders], text=True).splitlines()
with zipfile.ZipFile(sys.argv[1]) as wheel:
    missing = {f"likelier/{path}" for path in tracked} - set(wheel.namelist())
if missing:
    sys.exit(f"The wheel lacks {', '.join(sorted(missing))}")
print(f"The wheel holds all {len(tracked)} files.")
