"""Random histories of a site, over months. `LIKELIER_HISTORIES=200` runs more of them."""

import os
import random

import pytest
from changing_blog import NOTICES, SUBJECTS, Blog, notice
from loopback import Reply, page, redirect

from likelier.crawler.schedule import DAY, HOUR
from likelier.service import Library

STEPS = 24


def subject_of(found):
    """Which post a stored page is, if its title and text agree on that."""
    named = [[subject for subject in SUBJECTS if subject in part] for part in (found.title, found.text)]
    return named[0][0] if named[0] == named[1] and len(named[0]) == 1 else None


def random_fault(rng, blog):
    """A function from a post, or None for every address, to what it answers."""
    name, other = rng.choice(list(NOTICES)), rng.choice(blog.posts)
    moved = rng.choice([301, 302, 307, 308])
    error = Reply(status=rng.choice([403, 404, 404, 410, 500, 503]))
    title, text = NOTICES[name]
    return rng.choice(
        [
            lambda _: error,
            lambda _: error,
            lambda _: notice(name),
            lambda _: notice(name, links=["/"], head='<meta name="robots" content="noindex">'),
            lambda _: lambda request: page(title, f"{text} Request {random.getrandbits(64)} for {request.path}."),
            lambda _: redirect(f"/notice/{name}", moved),
            lambda _: page("Moved", head=f'<meta http-equiv="refresh" content="0; url=/notice/{name}">'),
            lambda post: redirect("/", moved) if post else error,
            lambda post: redirect(other.path, moved) if post and post is not other else error,
            lambda post: (lambda _: post.html(head=f'<link rel="canonical" href="{other.path}">')) if post else error,
            lambda post: page(post.title if post else title, NOTICES["short"][1]),
        ]
    )


class History:
    def __init__(self, seed, blog, library):
        self.rng, self.blog, self.library = random.Random(seed), blog, library
        self.stars, self.marks = {}, set()

    def change_site(self, stored):
        rng, blog = self.rng, self.blog
        event = rng.choice(["publish", "edit", "move", "break all", "break posts", "break some", "recover", "recover"])
        post = rng.choice(blog.posts)
        if event == "publish" and not blog.faults:
            blog.publish()
        elif event == "edit":
            blog.edit(post)
        elif event == "move" and not blog.faults:
            blog.move(post, rng.choice([301, 308]))
        elif event == "recover":
            blog.faults = {}
        elif event == "break all":
            blog.faults = {"*": random_fault(rng, blog)(None)}
        elif event.startswith("break"):
            # A notice at one address that has never given anything else cannot be told from a page.
            fault, seen = random_fault(rng, blog), [post for post in blog.posts if post.subject in stored]
            broken = blog.posts if event == "break posts" else rng.sample(seen, min(len(seen), rng.randint(1, 3)))
            blog.faults = {post.path: fault(post) for post in broken}
        return event

    def give_opinion(self, stored):
        if stored:
            subject = self.rng.choice(sorted(stored))
            if mark := self.rng.choice([None, None, "saved", "hidden"]):
                self.library.profile().mark(stored[subject].id, mark)
                self.marks.add((subject, mark))
            else:
                self.stars[subject] = self.rng.randint(1, 5)
                self.library.profile().rate(stored[subject].id, self.stars[subject])

    def check_opinions(self):
        profile = self.library.profile()

        def subject(found):
            return subject_of(self.library.pages.get(found.id, text=True))

        ratings = [(subject(rating.page), rating.stars) for rating in profile.ratings(limit=1000)]
        assert dict(reversed(ratings)) == self.stars
        assert {(subject(one), mark) for mark in ("saved", "hidden") for one in profile.marked(mark)} == self.marks


def contents(library):
    return sorted((found.url, found.title, found.text) for found in library.pages.table(text=True))


@pytest.mark.parametrize("seed", range(int(os.environ.get("LIKELIER_HISTORIES", "4"))))
def test_no_history_costs_a_rating_and_the_library_recovers(site, library, clock, tmp_path, seed):
    blog, source = Blog(site, posts=6), site.url("/feed" if seed % 2 else "/")
    history = History(seed, blog, library)
    library.sources.add(source, delay=0, allow_private=True)
    library.sources.crawl()
    for _ in range(STEPS):
        stored = {subject: found for found in library.pages.table(text=True) if (subject := subject_of(found))}
        history.give_opinion(stored)
        print(history.change_site(stored))
        clock(history.rng.choice([2 * HOUR, DAY, DAY, 3 * DAY, 9 * DAY, 20 * DAY]))
        library.sources.crawl(everything=history.rng.random() < 0.3)
        history.check_opinions()
    blog.faults = {}
    for _ in range(7):
        clock(DAY)
        library.sources.crawl()
    history.check_opinions()
    with Library(tmp_path / "clean.db") as clean:
        clean.sources.add(source, delay=0, allow_private=True)
        clean.sources.crawl()
        assert contents(library) == contents(clean) and len(contents(clean)) == len(blog.posts)
    assert library.sources.get(1).error is None
