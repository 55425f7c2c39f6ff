"""Made-up pages on five topics, and ways to put pages in a library or run the installed command."""

import json
import random
import subprocess
import sys
import time

from likelier.common.addresses import key_of
from likelier.common.records import NewPage
from likelier.content.text import extract_features
from likelier.store import pages

TOPICS = {
    "baking": "bread flour dough yeast oven crust sourdough loaf knead butter pastry rye starter crumb sugar whisk",
    "stars": "telescope galaxy orbit planet nebula comet eclipse moon astronomer solar asteroid lens cosmos meteor",
    "cycling": "bicycle pedal saddle chain gear tyre brake helmet climb sprint peloton frame wheel handlebar ride",
    "garden": "soil compost seedling tomato prune mulch weed blossom harvest root greenhouse shrub hedge rake",
    "code": "compiler thread function variable debugger syntax library kernel pointer parser runtime cache queue",
}
COMMON = "morning people week simple careful small question answer friend city change reason story number"


def sample_page(topic, number, *, site=None, words=120, **fields):
    """A page as `import` reads it. The same arguments always give the same page."""
    rng = random.Random(f"{topic} {number}")
    vocabulary = rng.sample(TOPICS[topic].split(), 9)
    pool = vocabulary * 4 + COMMON.split()
    sentences = [
        "The {} of the {} is in a {} with {} and {}.".format(*rng.choices(pool, k=5))
        for _ in range(max(1, words // 12))
    ]
    return {
        "url": f"https://{site or f'{topic}{number % 7}.example'}/{topic}/{number}",
        "title": f"On {vocabulary[0]} and {vocabulary[1]}, part {number}",
        "text": "\n\n".join(" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)),
    } | fields


def sample_pages(each=12):
    return [sample_page(topic, number) for number in range(each) for topic in TOPICS]


def topic_of(url):
    return url.split("/")[3]


def store_pages(library, records):
    """Store `{url, title, text}` records directly. Other keys are fields of `NewPage`."""
    new = [
        NewPage(key=key_of(record["url"]), features=extract_features(record["title"], record["text"]), **record)
        for record in records
    ]
    db = library._context.db
    with db.write():
        return pages.put(db, new, int(time.time()))


def command(db, *arguments):
    return [sys.executable, "-m", "likelier.cli", "--db", str(db), *map(str, arguments)]


def run(db, *arguments, **options):
    return subprocess.run(command(db, *arguments), capture_output=True, text=True, timeout=120, check=False, **options)


def run_json(db, *arguments):
    done = run(db, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def url_of(topic, number):
    return sample_page(topic, number)["url"]


def like(profile, topic, count, stars=5):
    for number in range(count):
        profile.rate(url_of(topic, number), stars)


def urls_in(result):
    return [item.page.url for item in result.items]
