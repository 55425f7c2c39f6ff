import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from loopback import Site, article, page, rss

from likelier.cli.main import likelier
from likelier.common.errors import BadInput, Forbidden, NotFound
from likelier.crawler.schedule import DAY
from likelier.service.sources import MAX_ADDED
from likelier.store import sources


@pytest.fixture
def cli(library):
    return lambda *arguments: CliRunner().invoke(likelier, ["--db", str(library.path), *map(str, arguments)])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"urls": ["https://a.example/", "not an address"]}, "not a web address"),
        ({"urls": ["https://a.example/"] * (MAX_ADDED + 1)}, "At most"),
        ({"depth": -1}, "depth"),
        ({"max_pages": 10**30}, "page limit"),
        ({"delay": float("nan")}, "delay"),
        ({"schedule": "often"}, "cron"),
        ({"schedule": "0 0 30 2 *"}, "cron"),
    ],
)
def test_bad_input_changes_nothing(library, options, words):
    with pytest.raises(BadInput, match=words):
        library.sources.add(**{"urls": ["https://a.example/"]} | options)
    assert library.sources.list() == []


def test_adding_again_updates_only_the_options_given(library):
    assert library.sources.add("a.example/feed", depth=2, schedule="@daily", title="A")[0].new
    [(source, new)] = library.sources.add("http://www.a.example/feed/", delay=5)
    assert (new, source.url, source.depth, source.delay, source.title) == (False, "https://a.example/feed", 2, 5, "A")
    source = library.sources.configure(source.id, delay=3)
    assert (source.depth, source.schedule, source.delay) == (None, None, 3)


def test_only_the_owner_changes_sources(library):
    library.sources.add("https://a.example/")
    member = library.as_account(2).sources
    for change in (member.pause, member.resume, member.remove, member.configure, member.crawl_soon, member.prune):
        with pytest.raises(Forbidden):
            change(1)
    for start in (member.crawl, member.start_background, lambda: member.add("https://b.example/")):
        with pytest.raises(Forbidden):
            start()
    assert len(member.list()) == 1


def test_pause_resume_and_remove(site, library, again):
    site.routes = {"/": page("Home", links=["/a", "/b"]), "/a": article("stars", 1), "/b": article("code", 1)}
    library.sources.add(site.url(), allow_private=True)
    assert library.sources.pause(site.url()).next_crawl is None
    assert again() == {} and not site.hits
    library.sources.resume(1)
    again(everything=False)
    library.profile().rate(site.url("/a"), 5)
    source = library.sources.get(1)
    assert (source.kind, source.title, source.pages, source.rated, source.liked) == ("site", "Home", 2, 1, 1)
    assert library.sources.remove(1) == 1
    assert list(again()) == ["/a"]
    with pytest.raises(NotFound):
        library.sources.get(1)


def test_a_source_removed_during_its_crawl_leaves_nothing(site, library, follow):
    site.routes = {"/": lambda _: [library.sources.remove(1), article("stars", 1, links=["/a"])][1]}
    assert follow() == {} and "/a" not in site.paths


def test_pruned_pages_stay_away_and_rated_ones_stay(site, library, follow, again, clock):
    items = [{"link": f"/{n}", "title": str(n), "pubDate": "2020-01-01"} for n in range(2)]
    site.routes = {"/feed": rss(*items, {"link": "/new", "title": "New"})}
    follow("/feed")
    library.profile().rate(site.url("/0"), 2)
    assert library.sources.prune(30) == 1
    site.routes["/feed"] = rss(*(item | {"description": "Edited"} for item in items))
    clock(2 * DAY)
    assert set(again()) == {"/0", "/new"}
    assert set(follow("/feed", max_pages=50)) == {"/0", "/new"}


def test_the_commands(site, cli):
    with Site() as down:
        pass
    site.routes = {"/": article("stars", 1, links=["/missing"])}
    assert "no sources" in cli("crawl").stdout
    cli("add", down.url(), "--allow-private")
    failed = cli("crawl")
    assert (failed.exit_code, failed.output) == (1, f"likelier: {down.url()}: The connection was refused\n")
    cli("add", site.url(), "--allow-private", "--delay", 0)
    partly = cli("crawl", "--all")
    assert partly.exit_code == 0 and "1 new page" in partly.stdout and "refused" in partly.stderr
    assert "Nothing is due" in cli("crawl").stdout
    first, second = json.loads(cli("sources", "--json").stdout)
    assert first["error"] and second["error"] is None and second["next_crawl"].endswith("Z")
    assert "/missing  The server answered 404" in cli("sources", "problems", 2).stdout
    cli("sources", "pause", 1)
    assert "paused" in cli("sources").stdout
    assert cli("sources", "remove", site.url(), "--keep-pages").stdout.endswith("0 pages\n")
    assert cli("prune", "--older-than", 0).stdout == "Removed 1 page\n"


def test_listing_sources_loads_nothing_heavy():
    code = "import sys, likelier.cli.sources, likelier.service.sources; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"requests", "rich", "lxml", "selectolax"} & set(loaded)


def test_adding_known_sources_again_counts_their_pages_once(library, monkeypatch):
    addresses = [f"https://site{number}.example/" for number in range(20)]
    library.sources.add(addresses)
    calls, real = [], sources.rating_counts
    monkeypatch.setattr(sources, "rating_counts", lambda *arguments: calls.append(1) or real(*arguments))
    assert not any(new for _, new in library.sources.add(addresses)) and len(calls) == 1


def test_a_chosen_name_outlasts_the_feeds_own(site, library, follow, again, cli):
    def renamed_meanwhile(_):
        library.sources.rename(1, "Mine")
        return rss(title="Theirs")

    site.routes = {"/feed": renamed_meanwhile}
    follow("/feed", folder=" Tech\n news ")
    site.routes = {"/feed": rss(title="Theirs, renamed")}
    again()
    [listed] = json.loads(cli("sources", "--json").stdout)
    assert (listed["title"], listed["folder"]) == ("Mine", "Tech news")
    assert "Theirs, renamed" in cli("sources", "rename", 1).stdout
    assert "no folder" in cli("sources", "move", 1).stdout and library.sources.folders() == []


def test_a_member_learns_nothing_of_a_key(site, library, follow, cli):
    key = "k3Yq8Zx1Lw0Pv7Rt"
    site.routes = {f"/{key}/feed?token={key}": rss({"link": f"/gone?token={key}"}, {"link": f"/gone?u={key}"})}
    follow(f"/{key}/feed?token={key}", folder="Secret")
    member = library.as_account(2).sources
    assert member.list() == [] and member.folders() == []
    with pytest.raises(NotFound, match=r"no source 1$"):
        member.problems(1)
    assert "All accounts" in cli("sources", "share", 1).stdout
    assert member.problems(1) and key not in str([member.list(), member.problems(1), member.progress()])


def test_the_command_words_the_remedy_for_a_private_name(site, cli, resolver):
    resolver["inside.example"] = "127.0.0.1"
    cli("add", f"http://inside.example:{site.port}/")
    assert "--allow-private" in cli("crawl").stderr and "--allow-private" in cli("sources").stdout


def test_a_source_is_preferred_for_one_profile(library, cli):
    library.sources.add("a.example")
    library.profiles.add("work")
    assert cli("sources", "prefer", "a.example", "less", "--profile", "work").stdout == "a.example: less\n"
    assert [library.profile(name).source_preferences() for name in ("work", "default")] == [{1: "less"}, {}]


def test_a_sources_user_agent_goes_to_its_own_host_alone(site, public, library, follow):
    other = public("news.example", {"/story": article("stars", 1)})
    site.routes = {"/feed": rss({"link": other.url("/story")})}
    follow("/feed", user_agent="Mine/1.0\r\nX-Extra: 1")
    assert {(hit.headers["User-Agent"], hit.headers["X-Extra"]) for hit in site.hits} == {("Mine/1.0 X-Extra: 1", None)}
    assert other.hits and all(hit.headers["User-Agent"].startswith("Likelier/") for hit in other.hits)
    with pytest.raises(BadInput, match="ASCII"):
        library.sources.configure(1, user_agent="Größe")
