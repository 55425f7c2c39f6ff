"""Input just past each limit, given to the real command under a cap on memory and processor time."""

import io
import json
import os
import zipfile

import pytest
from loopback import Reply, Site, article, rss
from samples import run, run_json

from likelier.content.html.links import MAX_LINKS
from likelier.content.html.parse_limits import MAX_DEPTH
from likelier.crawler.fetch.http import MAX_PAGE_BYTES
from likelier.crawler.parse.feeds import MAX_ENTRIES
from likelier.service.imports import MAX_FILE_BYTES

pytestmark = pytest.mark.skipif(os.name != "posix", reason="POSIX limits")

ENTITIES = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def test_a_crawl_refuses_what_is_past_a_limit_and_keeps_the_rest(library):
    bomb = f'<!DOCTYPE rss [{ENTITIES}]><rss version="2.0"><channel><title>&e11;</title></channel></rss>'
    too_much = {
        "/large": "<p>" + "a" * MAX_PAGE_BYTES,
        "/deep": "<div>" * (MAX_DEPTH + 1) + "Words",
        "/deeper": "<div>" * 300_000 + "Words",
        "/links": "".join(f'<a href="#{number}"></a><a href="/a">a</a>' for number in range(MAX_LINKS + 1)),
        "/entries": rss(*({"title": f"Note {number}"} for number in range(MAX_ENTRIES + 1))),
    }
    with Site(too_much | {"/bomb": Reply(bomb, type="application/rss+xml"), "/fine": article("code", 1)}) as site:
        library.sources.add([site.url(path) for path in site.routes], delay=0, allow_private=True)
        assert run(library.path, "crawl", preexec_fn=capped).returncode == 0
    sources = {source["url"].removeprefix(site.origin): source for source in run_json(library.path, "sources")}
    assert all(any(word in sources[path]["error"] for word in ("limit", "more than")) for path in too_much), sources
    assert len(sources["/bomb"]["title"] or "") < 100
    assert [page.url for page in library.pages.table()] == [site.url("/fine")]


def test_an_import_refuses_what_is_past_a_limit(library, tmp_path):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("part_000000.csv", b"url\n".ljust(MAX_FILE_BYTES + 1, b"\n"))
    (tmp_path / "pocket.zip").write_bytes(packed.getvalue())
    done = run(library.path, "import", tmp_path / "pocket.zip", preexec_fn=capped)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "250 MB" in done.stderr

    outline = '<outline text="&e11;" xmlUrl="https://a.example/feed"/>'
    (tmp_path / "feeds.opml").write_text(f"<!DOCTYPE opml [{ENTITIES}]><opml><body>{outline}</body></opml>")
    assert json.loads(run(library.path, "import", tmp_path / "feeds.opml", "--json", preexec_fn=capped).stdout)["added"]
    assert [source.title for source in library.sources.list()] == ["&e11;"]


@pytest.mark.parametrize("expression", ["IO(" * 33 + "score" + ")" * 33, "score".ljust(10_001, "s")])
def test_an_expression_past_a_limit_is_refused(stocked, expression):
    done = run(stocked.path, "recommend", "--order", expression, preexec_fn=capped)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert any(limit in done.stderr for limit in ("32", "10,000"))
