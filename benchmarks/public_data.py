"""The public data that the benchmarks read in place, from ../shared/data beside the checkout."""

import gzip
import json
import sys
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

if not DATA.is_dir():
    sys.exit(f"This benchmark needs the public data in {DATA}")


def read_lines(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
