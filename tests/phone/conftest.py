import shutil
import time

import pytest
from samples import like, sample_page, store_pages

from likelier.common import articles
from likelier.common.records import Details, Enclosure
from likelier.service import Library, accounts


@pytest.fixture(scope="module", autouse=True)
def cheap_hashes():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(accounts, "HASH_METHOD", "scrypt:1024:8:1")
        yield


@pytest.fixture(scope="module")
def household_file(cheap_hashes, tmp_path_factory):
    feeds = {"baking": ("", "Home & hearth"), "stars": ("", None), "code": ("?key=hush0123456789abcdef", "Hush")}
    details = Details(
        ("Ada Ng", "Bo Li"), None, "https://talk.example/1", Enclosure("https://a.example/1.mp3", "audio/mpeg")
    )
    html = articles.pack('<h2>Steps</h2><p><img src="https://cdn.example/a.png"></p>')
    with Library(tmp_path_factory.mktemp("household") / "library.db") as library:
        library.accounts.add("ann", "ann's password")
        library.accounts.add("bob", "bob's password")
        week_ago = int(time.time()) - 7 * 86_400
        for topic, (query, folder) in feeds.items():
            url = f"https://{topic}.example/feed{query}"
            source = library.sources.add(url, title=topic.title(), folder=folder)[0].source.id
            fields = {"source_id": source, "first_seen": week_ago + 100, "html": html, "details": details}
            store_pages(library, [sample_page(topic, n, published=week_ago + n, **fields) for n in range(10)])
        with (db := library._context.db).write():
            db.execute("UPDATE sources SET kind = 'feed'")
        like(library.profile(), "baking", 3)
    return library.path


@pytest.fixture
def household(household_file, tmp_path):
    """An owner, ann, who likes baking, and a member, bob. Feeds 1 to 3 have ten entries each; 3 is private."""
    with Library(shutil.copy(household_file, tmp_path / "household.db")) as library:
        yield library
