"""How much of an article's structure is kept, with Firefox's reader view as the reference.

    npm install --prefix ../readability @mozilla/readability jsdom
    NODE_PATH=../readability/node_modules python benchmarks/articles.py [--pages N] [--cache FOLDER] [FOLDER]

FOLDER holds files of gzipped JSON lines with `url`, `html` and `truth`. An element of the reference is kept if ours
has one of the same kind with the same address (images, links) or most of the same words (the rest).

Readability also keeps some menus, teasers and comments. So `in the article` counts only the elements that belong to
the true text: those whose own words are in it, and for images and links those beside a paragraph that is.
"""

import argparse
import gzip
import json
import re
import subprocess
from collections import Counter
from itertools import islice
from pathlib import Path
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser

from likelier.content.html import read_html

HERE = Path(__file__).resolve().parent
KINDS = {
    "images": "img",
    "links": 'a[href^="http"]',
    "code blocks": "pre",
    "tables": "table",
    "list items": "li",
    "quotations": "blockquote",
    "headings": "h1, h2, h3, h4, h5, h6",
}
BLOCKS = {"p", "li", "td", "th", "dd", "dt", "div", "pre", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}


def letters(text):
    return re.sub(r"[\W_]+", "", text.casefold())


def is_within(text, whole):
    """Whether most of a text's runs of 20 letters are in another, which allows for a dropped label or note."""
    runs = [text[start : start + 20] for start in range(0, max(len(text) - 19, 1), 20)]
    return bool(text) and 2 * sum(run in whole for run in runs) > len(runs)


def file_names(node):
    """The names of an image's files, without the size or format that tells its versions apart."""
    values = [value for name, value in node.attributes.items() if value and re.search("src|original|url", name)]
    addresses = [word.rstrip(",") for value in values for word in value.split() if "/" in word and word[:5] != "data:"]
    paths = [re.split(r"\.(?:jpe?g|png|gif|webp|avif|svg)", unquote(address))[0] for address in addresses]
    names = {re.sub(r"[-_@]\d+(x\d*|w)$|-scaled$|\?.*", "", path).rpartition("/")[2] for path in paths}
    return {name for name in names if not re.search("placeholder|spacer|blank", name)}


def link_key(node):
    url = urlsplit(node.attrs["href"].replace("[", "").replace("]", ""))
    return unquote(url.netloc + url.path).rstrip("/").lower()


def judge(page, reference):
    """For each element of the reference: its kind, whether it is in the true text, and whether we keep it."""
    document = read_html(page["html"], page["url"], links=False)
    ours, theirs, truth = LexborHTMLParser(document.html), LexborHTMLParser(reference), letters(page["truth"])
    beside = images_beside_truth(theirs, truth)
    names = set().union(*map(file_names, ours.css("img")))
    links = set(map(link_key, ours.css(KINDS["links"])))
    if ours.css_first('a[href^="#"]'):
        links.add(unquote("".join(urlsplit(page["url"])[1:3])).rstrip("/").lower())
    for kind, selector in KINDS.items():
        texts = " ".join(letters(node.text()) for node in ours.css(selector))
        texts += letters(document.title) if kind == "headings" else ""
        for node in theirs.css(selector):
            if kind == "images":
                if file_names(node):
                    yield kind, node.mem_id in beside, bool(file_names(node) & names), node
            elif text := letters(node.text()):
                kept = link_key(node) in links if kind == "links" else is_within(text, texts)
                yield kind, is_within(letters(block_of(node).text()) if kind == "links" else text, truth), kept, node


def block_of(node):
    while node.tag not in BLOCKS and node.parent is not None:
        node = node.parent
    return node


def images_beside_truth(tree, truth):
    """The images whose nearest sentence before or after them is in the true text."""
    found, waiting, after_truth = set(), [], False
    for node in tree.root.traverse(include_text=True):
        if node.tag == "img":
            waiting.append(node.mem_id)
        elif node.is_text_node and len(text := letters(node.text_content)) >= 30:
            is_true = is_within(text, truth)
            found.update(waiting if is_true or after_truth else ())
            waiting, after_truth = [], is_true
    return found | set(waiting if after_truth else ())


def references(pages, cache):
    if cache and cache.exists():
        return list(map(json.loads, cache.read_text(encoding="utf-8").split("\n")[: len(pages)]))
    lines = "".join(json.dumps({"url": page["url"], "html": page["html"]}) + "\n" for page in pages)
    done = subprocess.run(
        ["node", HERE / "peers/readability.cjs"], input=lines.encode(), stdout=subprocess.PIPE, check=True
    )
    if cache:
        cache.write_bytes(done.stdout)
    return list(map(json.loads, done.stdout.splitlines()))


def compare(path, most, cache):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        pages = list(map(json.loads, islice(lines, most)))
    counts = Counter()
    for page, reference in zip(
        pages, references(pages, cache and cache / f"{path.name}.{len(pages)}.ref"), strict=True
    ):
        for kind, is_true, kept, _ in judge(page, reference):
            for name in (kind, "all"):
                counts.update(
                    [(name, scope, kept) for scope in (["reference", "article"] if is_true else ["reference"])]
                )
    print(f"{path.name}, {len(pages)} pages\n  {'':<12}{'in the article':>20}{'in the reference':>20}")
    for kind in (*KINDS, "all"):
        shares = []
        for scope in ("article", "reference"):
            total = counts[kind, scope, True] + counts[kind, scope, False]
            shares.append(f"{counts[kind, scope, True] / (total or 1):.1%} of {total:>6,}")
        print(f"  {kind:<12}{shares[0]:>20}{shares[1]:>20}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=HERE.parents[1] / "shared/data/pages")
    parser.add_argument("--pages", type=int, help="read only this many pages of each file")
    parser.add_argument("--cache", type=Path, help="a folder in which to keep Readability's output between runs")
    arguments = parser.parse_args()
    for file in sorted(arguments.folder.glob("*.jsonl.gz")):
        compare(file, arguments.pages, arguments.cache)
