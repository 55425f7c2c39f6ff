"""Any number of distinct pages, made from the sentences of real abstracts and news articles."""

import json
import random
import re
import time
from datetime import UTC, datetime

from public_data import DATA, read_lines

SITES = 300
DAYS = 3 * 365
NO_DATE = {"published": None}


def pages(count):
    """Each page keeps some sentences of one real text, and takes the rest from others of the same collection.

    Lengths run from 6 to 60 sentences, about 420 words on average. The same count gives the same pages.
    """
    files = [DATA / "topics/pages.jsonl.gz", DATA / "ranking/authors/all/pages.jsonl.gz"]
    files += sorted(DATA.glob("ranking/synergy/*/pages.jsonl.gz"))
    collections = [
        [
            (page["title"], re.split(r"(?<=[.!?])\s+", page["text"]))
            for page in read_lines(file)
            if len(page["text"]) > 400
        ]
        for file in files
    ]
    rng, now = random.Random(0), time.time()
    for number in range(count):
        [collection] = rng.choices(collections, map(len, collections))
        title, own = rng.choice(collection)
        length = min(60, 6 + int(rng.expovariate(1 / 13)))
        sentences = rng.sample(own, min(len(own), length) // 2)
        sentences += [rng.choice(rng.choice(collection)[1]) for _ in range(length - len(sentences))]
        yield {
            "url": f"https://site{int(SITES * rng.random() ** 2)}.example/{number}",
            "title": title,
            "text": "\n\n".join(" ".join(sentences[start : start + 4]) for start in range(0, length, 4)),
            "published": datetime.fromtimestamp(now - rng.random() * DAYS * 86_400, UTC).isoformat(timespec="seconds"),
        }


def write(path, count, dated=True):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(page if dated else page | NO_DATE)}\n" for page in pages(count))
