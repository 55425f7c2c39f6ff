"""Simulated readers of news in five topics: are all of their interests kept, and how soon is a newcomer ready?"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path
from statistics import fmean

from public_data import DATA, read_lines

from likelier.service import Library

LIKES = (12, 4, 2)

# A narrow interest is the pages of one topic that use one of some words at least twice.
NARROW = {
    "sport": ["rugby|six nations", "tennis|seed|wimbledon", "athletics|olympic", "chelsea|arsenal"],
    "tech": ["games|gaming", "virus|spam|security", "mobile|phones", "broadband"],
    "business": ["oil", "airline|airlines", "fraud|court", "inflation|interest rates"],
    "politics": ["tax|budget", "police|terror", "immigration|asylum", "lib dem|lib dems"],
    "entertainment": ["oscar|oscars", "album|band", "box office", "tv|television"],
}


def interests_kept(library, topics, trials, variety):
    by_topic = {topic: [url for url in topics if topics[url] == topic] for topic in NARROW}
    rng, splits = random.Random(1), []
    for _ in range(trials):
        liked = rng.sample(sorted(by_topic), len(LIKES))
        urls = [url for topic, count in zip(liked, LIKES, strict=True) for url in rng.sample(by_topic[topic], count)]
        items = library.recommend(dict.fromkeys(rng.sample(urls, len(urls)), 5), variety=variety).items
        counts = Counter(topics[item.page.url] for item in items)
        splits.append([counts[topic] for topic in liked])
    split = " ".join(f"{fmean(places):.1f}" for places in zip(*splits, strict=True))
    print(
        f"Likes of {LIKES}, variety {'on' if variety else 'off'}: {fmean(map(all, splits)):.1%} of lists hold all three"
        f" topics, {fmean(map(sum, splits)) / 20:.1%} of items are on topic, and the places split {split}"
    )


def ratings_to_be_ready(library, wanted):
    """The newcomer rates the first page offered: 5 if it is wanted, else 1."""
    profile, count = library.profiles.add("newcomer"), 0
    while not (result := profile.recommend(limit=1)).ready:
        url = result.items[0].page.url
        profile.rate(url, 5 if url in wanted else 1)
        count += 1
    library.profiles.remove("newcomer")
    return count


def newcomers(library, pages, topics):
    needed, by_chance, sizes = [], [], []
    for topic, interests in NARROW.items():
        for words in interests:
            pattern = re.compile(rf"\b({words})\b", re.IGNORECASE)
            wanted = {p["url"] for p in pages if topics[p["url"]] == topic and len(pattern.findall(p["text"])) >= 2}
            needed.append(ratings_to_be_ready(library, wanted))
            by_chance.append(3 * (len(pages) + 1) / (len(wanted) + 1))
            sizes.append(len(wanted) / len(pages))
    print(
        f"{len(needed)} newcomers who each want {min(sizes):.1%} to {max(sizes):.1%} of the pages: {fmean(needed):.1f}"
        f" ratings to three likes (at most {max(needed)}), against {fmean(by_chance):.1f} expected from random offers"
    )
    whole = [ratings_to_be_ready(library, {url for url in topics if topics[url] == topic}) for topic in NARROW]
    print(f"Newcomers who want a whole topic: {fmean(whole):.1f} ratings, against about {3 * len(NARROW)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=500)
    trials = parser.parse_args().trials
    topics = json.loads((DATA / "topics/labels.json").read_text())
    with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "topics.db")) as library:
        library.imports.add(DATA / "topics/pages.jsonl.gz")
        for variety in (False, True):
            interests_kept(library, topics, trials, variety)
        newcomers(library, read_lines(DATA / "topics/pages.jsonl.gz"), topics)


if __name__ == "__main__":
    main()
