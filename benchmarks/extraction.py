"""Main-text quality and cost on saved pages, beside trafilatura where it is installed.

    python benchmarks/extraction.py [FOLDER]

FOLDER holds files of gzipped JSON lines with `url`, `html` and `truth`. F1 is the measure of Zyte's
article-extraction benchmark: the overlap of runs of four words, with precision and recall each averaged over pages.
The extractors take turns on each page, so that a busy machine slows them alike.
"""

import gzip
import json
import re
import sys
import time
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from statistics import fmean

from likelier.content.html import read_html

PAGES = Path(__file__).resolve().parents[2] / "shared" / "data" / "pages"


def shingles(text):
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(len(words) - 3, bool(words))))


def f1(truths, outputs):
    pairs = [(shingles(truth), shingles(output)) for truth, output in zip(truths, outputs, strict=True)]
    precision = fmean([(want & got).total() / got.total() for want, got in pairs if got] or [0])
    recall = fmean((want & got).total() / want.total() for want, got in pairs if want)
    return 2 * precision * recall / (precision + recall) if recall else 0.0


def extractors():
    found = {"likelier, with links": lambda page: read_html(page["html"], page["url"]).text}
    if find_spec("trafilatura"):
        import trafilatura

        found["trafilatura"] = lambda page: trafilatura.extract(page["html"], include_comments=False) or ""
    return found


def compare(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        pages = [json.loads(line) for line in lines]
    rivals = extractors()
    outputs = {name: [] for name in rivals}
    seconds = Counter()
    for extract in rivals.values():
        extract(pages[0])  # the first call pays for lazy imports
    for page in pages:
        for name, extract in rivals.items():
            start = time.process_time()
            outputs[name].append(extract(page))
            seconds[name] += time.process_time() - start
    print(f"{path.name}, {len(pages)} pages")
    for name in rivals:
        score = f1([page["truth"] for page in pages], outputs[name])
        print(f"  {name:<22} F1 {score:.3f}  {1000 * seconds[name] / len(pages):6.2f} ms of CPU a page")


if __name__ == "__main__":
    paths = sorted(Path(sys.argv[1] if len(sys.argv) > 1 else PAGES).glob("*.jsonl.gz"))
    if not paths:
        sys.exit("No saved pages found: name a folder of .jsonl.gz files")
    for path in paths:
        compare(path)
