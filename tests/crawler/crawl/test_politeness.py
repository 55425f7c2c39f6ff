import itertools
import threading
import time
from datetime import UTC, datetime

import pytest
from loopback import Reply, article, page, redirect, rss

from likelier.crawler import schedule
from likelier.crawler.engine import host_state, runners
from likelier.crawler.fetch.problems import retry_after
from likelier.crawler.fetch.robots import tag_directives
from likelier.crawler.schedule import DAY, HOUR


def small_site(site, *paths):
    site.routes |= {path: article("stars", number) for number, path in enumerate(paths)}
    site.routes["/"] = page("Home", links=paths)


def gaps(site):
    return [later.at - earlier.at for earlier, later in itertools.pairwise(site.hits)]


def seconds_to_next_crawl(library):
    return library.sources.get(1).next_crawl.timestamp() - time.time()


def is_due_after(seconds, library, site):
    """Whether the next crawl comes that long after one of the site's answers, however slowly the test has run."""
    elapsed = time.monotonic() - site.hits[0].at
    return seconds - elapsed - 2 < seconds_to_next_crawl(library) < seconds + 5


def test_robots_with_a_bom_wildcards_and_a_group_for_us(site, follow, problems):
    rules = "\ufeffUser-agent: likelier\nDisallow: /*/draft$\nDisallow: /x/\nAllow: /x/ok\n\nUser-agent: *\nDisallow: /"
    small_site(site, "/a/draft", "/a/drafts", "/x/no", "/x/ok", "/hop")
    site.routes |= {"/robots.txt": redirect("/rules"), "/rules": Reply(rules), "/hop": redirect("/x/hidden")}
    assert set(follow()) == {"/a/drafts", "/x/ok"}
    assert not {"/a/draft", "/x/no", "/x/hidden"} & set(site.paths)
    assert "robots.txt" in problems()["/x/no"]


def test_robots_5xx_allows_nothing_until_it_recovers(site, library, follow, again):
    small_site(site, "/a")
    site.routes["/robots.txt"] = Reply(status=500)
    assert follow() == {} and site.paths == ["/robots.txt"]
    assert "robots.txt" in library.sources.get(1).error
    del site.routes["/robots.txt"]
    assert "/a" in again() and library.sources.get(1).error is None


@pytest.mark.parametrize(("delay", "robots"), [(0.08, ""), (0, "User-agent: *\nCrawl-delay: 0.08")])
def test_the_delay_holds_for_every_request_and_from_one_crawl_to_the_next(site, library, follow, delay, robots):
    small_site(site, "/a", "/hop")
    site.routes |= {"/robots.txt": Reply(robots), "/hop": redirect("/a")}
    follow(delay=delay)
    library.sources.crawl_soon()
    library.sources.crawl()
    assert len(site.hits) == 7 and min(gaps(site)) >= 0.075


def test_the_delay_runs_while_an_answer_is_analysed(site, library, follow, monkeypatch):
    analyse, rests, learn = runners.Local._analyse, [], host_state.Host.learn

    def note_rest(host, outcome):
        learn(host, outcome)
        rests.extend([time.monotonic() - host.answered_at] if outcome.page else [])

    monkeypatch.setattr(runners.Local, "_analyse", lambda *batch: (time.sleep(0.1), analyse(*batch))[1])
    monkeypatch.setattr(host_state.Host, "learn", note_rest)
    small_site(site, "/a", "/b")
    follow(delay=0.2)
    assert min(rests) >= 0.1
    assert min(gaps(site)) >= 0.2


def test_a_long_crawl_delay_is_a_due_time(site, library, follow, again, clock):
    site.routes = {"/robots.txt": Reply("User-agent: *\nCrawl-delay: 600"), "/": article("stars", 1)}
    assert follow(depth=0) == {} and is_due_after(600, library, site)
    clock(605)
    assert list(again(everything=False)) == ["/"]


def test_other_hosts_go_on_while_one_stalls(site, serve, library):
    finished = threading.Event()
    site.routes = {"/": lambda _: article("code", 1) if finished.wait(20) else Reply(status=500)}
    other = serve({"/": page("Home", links=["/last"]), "/last": lambda _: finished.set() or article("stars", 1)})
    library.sources.add([site.url(), other.url()], allow_private=True)
    assert library.sources.crawl().errors == {}


def test_noindex_and_nofollow(site, follow):
    meta = '<meta name="robots" content="{}">'
    site.routes = {
        "/": page("Home", links=["/hidden", "/end", "/header"]),
        "/hidden": article("stars", 1, links=["/reached"], head=meta.format("noindex")),
        "/end": article("stars", 2, links=["/never"], head=meta.format("nofollow")),
        "/header": Reply(article("stars", 3, links=["/never"]), headers={"X-Robots-Tag": "none"}),
        "/reached": article("stars", 4),
    }
    assert set(follow()) == {"/end", "/reached"} and "/never" not in site.paths
    assert tag_directives("nofollow, otherbot: noindex, noarchive") == {"nofollow"}


def test_429_holds_and_slows_the_whole_host(site, library, follow, again, clock):
    small_site(site, "/a", "/b")
    good, site.routes["/a"] = site.routes["/a"], Reply(status=429, headers={"Retry-After": "120"})
    assert follow(delay=0.001) == {} and site.paths[-1] == "/a"
    assert is_due_after(120, library, site)
    site.hits.clear()
    again()
    assert not site.hits
    assert host_state.Host(library._context.db, f"127.0.0.1:{site.port}").gap(0, None) == 1
    site.routes["/a"] = good
    clock(2 * HOUR)
    assert set(again(everything=False)) == {"/a", "/b"}


def test_one_routes_503_holds_only_that_route(site, follow, again, clock):
    small_site(site, "/a", "/b")
    good, site.routes["/a"] = site.routes["/a"], Reply(status=503, headers={"Retry-After": "120"})
    assert set(follow(delay=0.001)) == {"/b"}
    site.routes["/a"] = good
    assert set(again()) == {"/b"}
    clock(125)
    assert set(again(everything=False)) == {"/a", "/b"}


def test_a_feeds_retry_after_is_its_next_crawl(site, library, follow, again):
    site.routes = {"/feed": Reply(status=503, headers={"Retry-After": "30000"})}
    follow("/feed")
    again()
    assert site.paths.count("/feed") == 1 and is_due_after(30_000, library, site)


def test_retry_after_spellings():
    assert retry_after("Mon, 01 Jan 2024 00:02:00 GMT", "Mon, 01 Jan 2024 00:00:00 GMT") == 120
    assert retry_after("9" * 5000, "") == schedule.MAX_HOLD
    assert retry_after("soon", "") is None


def test_back_off_grows_and_never_gives_up(site, library, follow, again, clock):
    follow("/feed")
    waits = []
    for _ in range(11):
        waits.append(round(seconds_to_next_crawl(library) / 60))
        clock(DAY + 60)
        again(everything=False)
    assert waits == [5, 10, 20, 40, 80, 160, 320, 640, 1280, 1440, 1440]
    site.routes["/feed"] = rss({"link": "/a", "title": "A"})
    clock(DAY + 60)
    assert list(again(everything=False)) == ["/a"]


def test_a_host_that_goes_down_is_not_asked_for_every_page(site, library, follow):
    site.routes = {"/": page("Home", links=[f"/{n}" for n in range(40)]), "*": lambda _: None, "/robots.txt": ""}
    library.sources.add(site.url(), allow_private=True)
    assert library.sources.crawl().postponed >= 40
    assert len(set(site.paths)) <= host_state.MISSES + 2


def test_the_interval_follows_how_often_a_feed_changes(site, library, follow, again, clock):
    site.routes = {"/feed": rss()}
    follow("/feed")
    for _ in range(9):
        clock(DAY + 1)
        again(everything=False)
    assert seconds_to_next_crawl(library) == pytest.approx(schedule.MAX_INTERVAL, abs=30)
    for number in range(7):
        site.routes["/feed"] = rss({"link": f"/{number}", "title": "New"})
        clock(DAY + 1)
        again(everything=False)
    assert seconds_to_next_crawl(library) == pytest.approx(schedule.MIN_INTERVAL, abs=30)


def test_a_cron_schedule(site, library, follow):
    site.routes = {"/feed": rss()}
    before = datetime.now(UTC)
    follow("/feed", schedule="30 7 * * *")
    due = library.sources.get(1).next_crawl
    assert due.astimezone().strftime("%H:%M") == "07:30" and due > before


@pytest.mark.parametrize("jump", [-400 * DAY, 400 * DAY])
def test_a_clock_that_jumps_causes_one_check(site, follow, again, clock, jump):
    site.routes = {"/feed": rss({"link": "/a", "title": "A"}, {"link": "/b", "title": "B"})}
    site.routes["/a"] = Reply(status=429, headers={"Retry-After": "600"})
    follow("/feed", delay=0.001)
    site.routes |= {"/a": article("stars", 1), "/b": article("stars", 2)}
    clock(jump)
    assert [len(found.text) > 1000 for found in again(everything=False).values()] == [True, True]
    again(everything=False)
    assert site.paths.count("/feed") == 2


def test_the_next_tick_is_never_in_the_past_when_the_clocks_go_back(monkeypatch):
    monkeypatch.setenv("TZ", "Europe/Berlin")
    second_five_past_two = int(datetime(2026, 10, 25, 1, 5, tzinfo=UTC).timestamp())
    assert schedule.next_tick("30 2 * * *", second_five_past_two) == second_five_past_two + DAY + 25 * 60
    assert schedule.next_tick("*/10 * * * *", second_five_past_two) == second_five_past_two + 5 * 60
