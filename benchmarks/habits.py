"""Simulated readers of news in five topics, day by day: a change of subject, a quiet interest, favourites and episodes.

Each sees the twenty cards of the default list every day, and opens those that they want.
"""

import argparse
import json
import random
from itertools import permutations
from statistics import fmean

from public_data import DATA, read_lines
from simulation import days

from likelier.common.addresses import key_of
from likelier.store import sources

TOPICS = json.loads((DATA / "topics/labels.json").read_text())
PAGES = read_lines(DATA / "topics/pages.jsonl.gz")
NAMES = sorted({*TOPICS.values()})
ARRIVALS = 75


class News:
    """Deals out the articles, each once, as if from a dozen sites that cover every topic."""

    def __init__(self, seed):
        self.rng, self.topic_of = random.Random(seed), {}
        self._left = {name: [page for page in PAGES if TOPICS[page["url"]] == name] for name in NAMES}
        for pages in self._left.values():
            self.rng.shuffle(pages)

    def take(self, topic, count, site=None, short=False):
        """When a topic's articles run out, new ones are made from halves of two."""
        taken = []
        for _ in range(count):
            page = self._left[topic].pop() if self._left[topic] else self._spliced(topic)
            url = f"https://{site or f'news{self.rng.randrange(12)}'}.example/{len(self.topic_of)}"
            self.topic_of[url] = topic
            text = " ".join(page["text"].split()[:20]) if short else page["text"]
            taken.append({"url": url, "title": page["title"], "text": text})
        return taken

    def _spliced(self, topic):
        parts = self.rng.sample([page for page in PAGES if TOPICS[page["url"]] == topic], 2)
        words = [
            word for page in parts for word in self.rng.sample(page["text"].split(), len(page["text"].split()) // 2)
        ]
        return {"title": parts[0]["title"], "text": " ".join(words)}

    def day(self, counts=None, extra=()):
        """75 arrivals, of which `counts` gives some topics' numbers, and the rest are spread over the other topics."""
        counts = counts or {}
        others, rest = [name for name in NAMES if name not in counts], ARRIVALS - sum(counts.values())
        counts = counts | dict.fromkeys(others, rest // len(others))
        pages = [*extra, *(page for topic, count in counts.items() for page in self.take(topic, count))]
        return self.rng.sample(pages, len(pages))


def start(simulation, pages):
    simulation.arrive(pages)
    for page in pages:
        simulation.profile.rate(page["url"], 5)


def read(simulation, wants):
    urls = [item.page.url for item in simulation.profile.recommend().items]
    for url in urls:
        simulation.tell(url, wants(url))
    return urls


def turning(encoder, seed, old, new, stars, days_before):
    """The places that the new subject has on each of the six days after the turn."""
    news, places = News(seed), []
    with days(encoder) as simulation:
        start(simulation, news.take(old, stars))
        for day in range(days_before + 6):
            simulation.arrive(news.day())
            wanted = old if day < days_before else new
            urls = read(simulation, lambda url, wanted=wanted: news.topic_of[url] == wanted and news.rng.random() < 0.7)
            places.append(sum(news.topic_of[url] == new for url in urls))
    return places[days_before:]


def quiet_interest(encoder, seed, busy, quiet):
    """The share of the quiet subject's entries, of two weeks, that were shown."""
    news, shown, entries = News(seed), set(), set()
    with days(encoder) as simulation:
        start(simulation, news.take(busy, 6) + news.take(quiet, 4))
        for _ in range(14):
            simulation.arrive(pages := news.day({busy: 28, quiet: 3}))
            entries |= {page["url"] for page in pages if news.topic_of[page["url"]] == quiet}
            shown.update(read(simulation, lambda url: news.topic_of[url] in (busy, quiet) and news.rng.random() < 0.7))
    return len(entries & shown) / len(entries)


def favourite_blog(encoder, seed, liked, always):
    """The share shown of a blog's posts on other subjects: set to `always` and never opened, or after three likes."""
    news, shown, posts = News(seed), set(), set()
    others = [name for name in NAMES if name != liked]
    with days(encoder) as simulation:
        earlier = [] if always else [page for topic in others[:3] for page in news.take(topic, 1, "blog")]
        start(simulation, news.take(liked, 15) + earlier)
        db = simulation.library._context.db
        for _ in range(7):
            [post] = news.take(news.rng.choice(others), 1, "blog")
            simulation.arrive(news.day(extra=[post]))
            if always:  # Imported pages have no source, and there is no site here to crawl.
                with db.write():
                    feed = "https://blog.example/feed"
                    source = sources.id_of(db, key_of(feed)) or sources.insert(db, feed, key_of(feed))
                    db.execute("UPDATE pages SET source_id = ? WHERE url = ?", [source, post["url"]])
                simulation.profile.prefer_source(source, "always")
            posts.add(post["url"])
            shown.update(read(simulation, lambda url: news.topic_of[url] == liked or (url in posts and not always)))
    return len(posts & shown) / len(posts)


def episodes(encoder, seed, liked):
    """Of a busy subject's entries, the shares shown of those with one line of text, and of the whole articles."""
    news, shown, short, whole = News(seed), set(), set(), set()
    with days(encoder) as simulation:
        start(simulation, news.take(liked, 10))
        for _ in range(4):
            brief = [page for topic in NAMES for page in news.take(topic, 4 if topic == liked else 1, short=True)]
            simulation.arrive(pages := news.day({liked: 28}, brief))
            for page in pages:
                if news.topic_of[page["url"]] == liked:
                    (short if page in brief else whole).add(page["url"])
            shown.update(read(simulation, lambda url: news.topic_of[url] == liked and news.rng.random() < 0.7))
    return len(short & shown) / len(short), len(whole & shown) / len(whole)


def main():
    parts = ["turning", "quiet", "favourites", "episodes"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--readers", type=int, default=10, help="how many of each kind, up to 20")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--encoder", default="", help='a model\'s name or folder, or "off"')
    arguments = parser.parse_args()
    pairs = list(enumerate(random.Random(0).sample(list(permutations(NAMES, 2)), arguments.readers)))
    encoder = arguments.encoder
    for stars, before in ((150, 0), (10, 10)) if "turning" in arguments.parts else ():
        runs = [turning(encoder, seed, *pair, stars, before) for seed, pair in pairs]
        by_day = " ".join(f"{fmean(day):.1f}" for day in zip(*runs, strict=True))
        print(
            f"Turning after {stars} stars and {before} days of reading: the new subject has {by_day} of 20 places;"
            f" {sum(max(run) >= 10 for run in runs)} of {len(runs)} readers reach ten within six days"
        )
    if "quiet" in arguments.parts:
        shares = [quiet_interest(encoder, seed, *pair) for seed, pair in pairs]
        print(f"3 entries a day beside 28: {fmean(shares):.0%} of them are shown (at least {min(shares):.0%})")
    for always in (True, False) if "favourites" in arguments.parts else ():
        shares = [favourite_blog(encoder, seed, pair[0], always) for seed, pair in pairs]
        print(f"A blog {'set to always' if always else 'with three likes'}: {fmean(shares):.0%} of its posts are shown")
    if "episodes" in arguments.parts:
        short, whole = map(fmean, zip(*(episodes(encoder, seed, pair[0]) for seed, pair in pairs), strict=True))
        print(f"On a liked subject, {short:.0%} of one-line entries are shown, and {whole:.0%} of whole articles")


if __name__ == "__main__":
    main()
