import io
import sqlite3
from contextlib import closing

import pytest
from samples import sample_pages, store_pages

from likelier.service import Library, accounts
from likelier.web.app import create_app
from likelier.web.throttle import Throttle


def _copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)
    return target


@pytest.fixture(scope="module", autouse=True)
def cheap_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "HASH_METHOD", "scrypt:1024:8:1")
        yield


@pytest.fixture(scope="session")
def stocked_file(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("stocked") / "library.db") as library:
        store_pages(library, sample_pages(8))
    return library.path


@pytest.fixture(scope="module")
def shared_file(stocked_file, cheap_hashes, tmp_path_factory):
    """Everything that only the owner may see has "hush" in it."""
    with Library(_copy(stocked_file, tmp_path_factory.mktemp("shared") / "library.db")) as library:
        library.accounts.add("ann", "ann's password")
        library.accounts.add("bob", "bob's password")
        library.accounts.add_token("hush token")
        bookmarks = b"url,title\nhttps://private.example/note,Hush bread\n"
        library.imports.add(io.BytesIO(bookmarks), name="hush.csv")
        for profile in library.profile(), library.profiles.add("diary"):
            for number in range(3):
                profile.rate(f"https://baking{number}.example/baking/{number}", 5)
            profile.mark("https://private.example/note", "saved")
            profile.mute("word", "hush mute")
            profile.configure(phrase="hush phrase")
        library.profiles.add("hush profile")
        library.sources.add("https://feeds.example/all?key=hush")
        library.exports.make_feed_secret()
    return library.path


@pytest.fixture
def stocked(stocked_file, tmp_path):
    """Forty pages, and no account."""
    with Library(_copy(stocked_file, tmp_path / "stocked.db")) as library:
        yield library


@pytest.fixture
def shared(shared_file, tmp_path):
    """The same pages, with an owner, ann, and a member, bob."""
    with Library(_copy(shared_file, tmp_path / "shared.db")) as library:
        yield library


@pytest.fixture(scope="session")
def app_for():
    """One app, pointed at each test's library, as compiling its routes and templates outlasts most tests."""
    app = create_app(None)

    def point_at(library):
        app.extensions.update(library=library, throttle=Throttle())
        return app

    return point_at


@pytest.fixture
def client(app_for, stocked):
    return app_for(stocked).test_client()


@pytest.fixture
def shared_app(app_for, shared):
    return app_for(shared)


@pytest.fixture
def dump():
    """The rows that some queries find in a library's file, for telling whether anything changed."""

    def rows(library, *queries):
        with closing(sqlite3.connect(library.path)) as db:
            return [db.execute(query).fetchall() for query in queries]

    return rows
