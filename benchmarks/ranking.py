"""nDCG@10 of each scorer on the public ranking sets, through `Library`, with the SVM peer beside them.

A set's figure is a mean over each person's draws, then over people, then over 3, 10 and 30 ratings.
"""

import argparse
import math
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from peers.svm import SvmRanker
from public_data import DATA, read_lines
from selectolax.lexbor import LexborHTMLParser

from likelier.service import Library

OURS = {
    "classic": {"scorer": "classic", "variety": False},
    "blend": {"scorer": "blend", "variety": False},
    "variety": {"scorer": "blend", "variety": True},
}


def ndcg(urls, wanted):
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    return sum(gain for gain, url in zip(gains, urls, strict=False) if url in wanted) / sum(gains[: len(wanted)])


def ours(library, options):
    return lambda ratings: [item.page.url for item in library.recommend(ratings, limit=10, **options).items]


def svm(pages):
    def text_of(page):
        if "html" not in page:
            return page["text"]
        tree = LexborHTMLParser(page["html"])
        tree.strip_tags(["script", "style"])
        return tree.body.text(separator=" ") if tree.body else ""

    ranker = SvmRanker([f"{page['title']}\n{text_of(page)}" for page in pages])
    row = {page["url"]: number for number, page in enumerate(pages)}

    def rank(ratings):
        liked = [row[url] for url, stars in ratings.items() if stars == 5]
        return [pages[number]["url"] for number in ranker.top(liked, [row[url] for url in ratings], 10)]

    return rank


def measure(folder, methods):
    """method -> set -> number of ratings -> person -> the nDCG of each draw."""
    found = {method: defaultdict(lambda: defaultdict(lambda: defaultdict(list))) for method in methods}
    for pool in sorted((DATA / "ranking").glob("*/*")):
        with Library(folder / f"{pool.parent.name}-{pool.name}.db") as library:
            if not library.pages.any():
                library.imports.add(pool / "pages.jsonl.gz")
            for method in methods:
                rank = ours(library, OURS[method]) if method in OURS else svm(read_lines(pool / "pages.jsonl.gz"))
                for task in read_lines(pool / "tasks.jsonl.gz"):
                    for draw in task["draws"]:
                        ratings = {rating["url"]: rating["rating"] for rating in draw}
                        gain = ndcg(rank(ratings), set(task["wanted"]) - ratings.keys())
                        found[method][pool.parent.name][len(draw)][task["person"]].append(gain)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=[*OURS, "svm"], default=[*OURS, "svm"])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the libraries between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        found = measure(arguments.keep or Path(scratch), arguments.methods)
    print(f"{'nDCG@10':10}", *(f"{name:>12}" for name in [*found[arguments.methods[0]], "mean"]))
    for method, sets in found.items():
        means = [fmean(fmean(map(fmean, people.values())) for people in one.values()) for one in sets.values()]
        print(f"{method:10}", *(f"{mean:12.4f}" for mean in [*means, fmean(means)]))


if __name__ == "__main__":
    main()
