"""Replays five real people's reading, a day at a time, through `Library` and its default list, beside two peers.

Sixty entries arrive each day. The person goes through all of the first day's, and after that only the ten that come
first, doing to each card what they really did. A keen person rates as well as opens; a lazy one only opens, after the
first day. The figure is the share of cards that they liked, shown for the first time within three days of arriving.
"""

import argparse
from contextlib import contextmanager, nullcontext
from statistics import fmean

from peers.svm import SvmRanker
from public_data import DATA, read_lines
from simulation import days

ARRIVALS, CARDS, FRESH_DAYS = 60, 10, 3
STARS = {"like": 5, "dislike": 1}


def replay(entries, reader, lazy):
    day_of = {entry["url"]: number // ARRIVALS for number, entry in enumerate(entries)}
    act_of = {entry["url"]: entry["act"] for entry in entries}
    shown, hits, count = set(), 0, len(entries) // ARRIVALS
    for day in range(count):
        new = entries[day * ARRIVALS : (day + 1) * ARRIVALS]
        reader.arrive([{key: entry[key] for key in ("url", "title", "text")} for entry in new])
        for url in reader.top() if day else [entry["url"] for entry in new]:
            act, first = act_of[url], url not in shown
            hits += day > 0 and first and act == "like" and day - day_of[url] < FRESH_DAYS
            shown.add(url)
            rates = first and not (lazy and day)
            reader.tell(url, first and act in ("like", "open"), STARS.get(act) if rates else None)
    return hits / (CARDS * (count - 1))


class Likelier:
    def __init__(self, simulation):
        self.arrive, self.tell, self._profile = simulation.arrive, simulation.tell, simulation.profile

    def top(self):
        return [item.page.url for item in self._profile.recommend(limit=CARDS).items]


@contextmanager
def likelier(encoder):
    with days(encoder) as simulation:
        yield Likelier(simulation)


class NewestFirst:
    """A feed reader: the latest unseen entries."""

    def __init__(self):
        self.pages, self.seen, self.opened = [], set(), set()

    def arrive(self, pages):
        self.pages += pages

    def tell(self, url, opened, stars):
        self.seen.add(url)
        if opened:
            self.opened.add(url)

    def top(self):
        fresh = range(max(len(self.pages) - FRESH_DAYS * ARRIVALS, 0), len(self.pages))
        return [
            self.pages[row]["url"] for row in self.best([n for n in fresh if self.pages[n]["url"] not in self.seen])
        ]

    def best(self, unseen):
        return unseen[::-1][:CARDS]


class Svm(NewestFirst):
    """arxiv-sanity-lite's method, refitted each day on the pages that were opened."""

    def best(self, unseen):
        ranker = SvmRanker([f"{page['title']}\n{page['text']}" for page in self.pages], min_df=2)
        opened = [row for row, page in enumerate(self.pages) if page["url"] in self.opened]
        return ranker.top(opened, sorted({*range(len(self.pages))} - {*unseen}), CARDS)


def main():
    methods = {
        "likelier": lambda: likelier(arguments.encoder),
        "no-encoder": lambda: likelier("off"),
        "svm": lambda: nullcontext(Svm()),
        "newest": lambda: nullcontext(NewestFirst()),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=methods, default=list(methods))
    parser.add_argument("--encoder", default="", help="a model's name or folder, in place of the default")
    parser.add_argument("--skip", type=int, default=0, help="entries to drop from each diary's start, to see the noise")
    arguments = parser.parse_args()
    diaries = {path.name.partition(".")[0]: read_lines(path) for path in sorted(DATA.glob("diaries/*.jsonl.gz"))}
    print(f"{'Liked':10}", *(f"{name:>12}" for name in [*diaries, "keen", "lazy", "mean"]))
    for method in arguments.methods:
        figures = {False: [], True: []}
        for entries in diaries.values():
            for lazy, found in figures.items():
                with methods[method]() as reader:
                    found.append(replay(entries[arguments.skip :], reader, lazy))
        means = [*map(fmean, zip(*figures.values(), strict=True)), *map(fmean, figures.values())]
        print(f"{method:10}", *(f"{mean:12.3f}" for mean in [*means, fmean(means[-2:])]), flush=True)


if __name__ == "__main__":
    main()
