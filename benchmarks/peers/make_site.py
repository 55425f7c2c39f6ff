"""Build a closed, linked site out of real saved pages, and an nginx config that serves it on 127.0.0.1.

    python make_site.py ../shared/data/pages --out site --port 18471
    python make_site.py /usr/share/doc/debian-handbook/html --out site
    nginx -p "$PWD/site" -c nginx.conf          # foreground; start at http://127.0.0.1:18471/p/0.html

Pages keep their real markup, scripts and size, re-encoded as UTF-8. Links to the page's own site become links to
other generated pages (the same link always to the same page); all other anchors become "#"; <base>, <link> and
meta refresh are removed. Two extra links a page make every page reachable from page 0. The output is deterministic.
Once the saved pages run out they are used again with their words shuffled, so that no page is a copy of another.
Image and script URLs are left alone: this is a site for crawlers that follow anchors, not for browsers.
"""

import argparse
import gzip
import json
import random
import re
import zlib
from html import unescape
from pathlib import Path
from urllib.parse import urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

ANCHOR = re.compile(r'<(?:a|area)\s(?:="[^"]*"|[^>])*+>')
TEXT = re.compile(r"<(script|style)\b.*?</\1>|>([^<]{20,})(?=<)", re.S)
HREF = re.compile(r'\s(?:xlink:)?href="([^"]*)"')
NGINX_CONF = """\
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{ worker_connections 256; }}
http {{
  access_log off; log_not_found off; sendfile on; keepalive_requests 100000;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  types {{ text/html html; text/plain txt; }} charset utf-8;
  server {{ listen 127.0.0.1:{port}; root www; }}
}}
"""


def sources(data: Path):
    """Yield (original URL, HTML) for every saved page, in JSON Lines or in a folder for each language."""
    for path in sorted(data.glob("*/*.html")):
        yield f"https://book.example/{path.parent.name}/{path.name}", path.read_text(encoding="utf-8")
    for path in sorted(data.glob("*.jsonl.gz")):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            yield from ((page["url"], page["html"]) for page in map(json.loads, lines))


def site_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def local_link(page_url: str, href: str, pages: int) -> str:
    try:
        target = urljoin(page_url, href.strip())
        internal = not href.startswith("#") and target.startswith("http") and site_of(target) == site_of(page_url)
    except ValueError:
        return "#"
    return f"/p/{zlib.crc32(target.encode()) % pages}.html" if internal else "#"


def rewrite(html: str, url: str, number: int, pages: int) -> tuple[str, int]:
    """Return the page with only local links, and how many it has."""
    tree = LexborHTMLParser(html)
    for node in tree.css("base, link[href], meta[http-equiv], meta[charset], meta[name=robots i]"):
        node.decompose()
    # Rewritten in the serialised text, which also reaches anchors inside <template> and <svg>.
    html = ANCHOR.sub(
        lambda tag: HREF.sub(lambda href: f' href="{local_link(url, unescape(href[1]), pages)}"', tag[0]), tree.html
    )
    children = [n for n in (2 * number + 1, 2 * number + 2) if n < pages]
    nav = "<nav>" + "".join(f'<a href="/p/{n}.html">more</a>' for n in children) + "</nav>"
    head, end, tail = html.rpartition("</body>")
    html = head + nav + end + tail
    return html, html.count(' href="/p/')


def shuffle_words(html: str, rng: random.Random) -> str:
    def shuffled(match: re.Match) -> str:
        words = (match[2] or "").split(" ")
        return ">" + " ".join(rng.sample(words, len(words))) if match[2] else match[0]

    return TEXT.sub(shuffled, html)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, default=Path("site"))
    parser.add_argument("--pages", type=int, default=3000)
    parser.add_argument("--port", type=int, default=18471)
    args = parser.parse_args()
    pool = list(sources(args.data))
    random.Random(0).shuffle(pool)
    (args.out / "www/p").mkdir(parents=True, exist_ok=True)
    size = links = 0
    for number in range(args.pages):
        url, saved = pool[number % len(pool)]
        if number >= len(pool):
            saved = shuffle_words(saved, random.Random(number))
        html, count = rewrite(saved, url, number, args.pages)
        size += (args.out / f"www/p/{number}.html").write_bytes(html.encode())
        links += count
    (args.out / "www/robots.txt").write_text("User-agent: *\nDisallow: /private/\n")
    (args.out / "nginx.conf").write_text(NGINX_CONF.format(port=args.port))
    print(
        json.dumps(
            {"pages": args.pages, "mean_kB": round(size / args.pages / 1000), "mean_links": round(links / args.pages)}
        )
    )


if __name__ == "__main__":
    main()
