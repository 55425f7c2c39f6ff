"""Real clients against the real server: subscribe, list, read, star, and sync again."""

import os
import pty
import select
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from live_server import serving
from samples import sample_page, store_pages

from likelier.web.greader.ids import item_id


def test_the_google_reader_package(household):
    reader = pytest.importorskip("google_reader")
    profile = household.profile()
    with serving(household) as port:
        client = reader.Client(f"http://127.0.0.1:{port}")
        auth = client.login("ann", household.accounts.add_token("app"))
        token = client.get_token(auth)
        assert client.get_user_info(auth).user_name == "ann"

        def ids(stream, **options):
            return [ref.id for ref in client.get_stream_items_ids(auth, stream, **options).item_refs]

        def unread(stream):
            return ids(stream, exclude_target=reader.STREAM_READ)

        feed = client.quick_add_subscription(auth, token, "https://garden.example/feed").stream_id
        client.edit_subscription(
            auth, token, feed, "edit", title="Garden", add_label_id=reader.get_label_id("Outdoors")
        )
        store_pages(household, [sample_page("garden", number, source_id=4) for number in range(3)])
        listed = {one.title: one.categories[0].label for one in client.list_subscriptions(auth)}
        assert listed["Garden"] == "Outdoors" and "Outdoors" in {tag.label for tag in client.list_tags(auth)}

        first, second, third = unread(feed)
        entry, episode = client.get_stream_items_contents(auth, token, [first, "1"]).items
        assert "<p>" in entry.content.content and episode.enclosure[0].url == "https://a.example/1.mp3"
        client.edit_tags(auth, token, [entry.id], add_tags=[reader.STREAM_READ, reader.STREAM_STARRED])
        assert [page.url for page in profile.marked("saved")] == [entry.canonical[0].href]

        profile.mark(int(second), "read")
        assert (unread(feed), ids(feed, include_target=reader.STREAM_STARRED)) == ([third], [first])
        client.mark_all_as_read(auth, token, reader.get_label_id("Outdoors"), int(time.time()))
        assert unread(feed) == [] != unread("feed/picks")

        client.rename_tag(auth, token, reader.get_label_id("Outdoors"), "Green")
        client.disable_tag(auth, token, reader.get_label_id("Green"))
        client.edit_subscription(auth, token, feed, "unsubscribe")
        household.accounts.revoke_token("app")
        with pytest.raises(reader.AuthenticationError):
            client.list_subscriptions(auth)
    assert len(household.sources.list()) == 3


class Newsboat:
    def __init__(self, home, port, token):
        self._home, self._environment = home, {"HOME": str(home), "TERM": "xterm", "LANG": "C.UTF-8"}
        self._command = [shutil.which("newsboat"), "-C", "config", "-c", "cache.db", "-u", "urls"]
        (home / "urls").touch()
        (home / "config").write_text(
            f"""urls-source "feedhq"
                feedhq-url "http://127.0.0.1:{port}"
                feedhq-login "ann"
                feedhq-password "{token}"
                feedhq-flag-star "s"
                feedhq-show-special-feeds no
            """
        )

    def reload(self):
        """Each item's id, and whether it is unread."""
        subprocess.run([*self._command, "-x", "reload"], cwd=self._home, env=self._environment, check=True, timeout=60)
        with closing(sqlite3.connect(self._home / "cache.db")) as cache:
            return {item_id(guid): unread for guid, unread in cache.execute("SELECT guid, unread FROM rss_item")}

    def type(self, keys, until):
        """Press keys in its terminal interface, and leave it running until they have had their effect."""
        terminal, inside = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), inside)
        with subprocess.Popen(self._command, cwd=self._home, env=self._environment, **streams) as process:
            screen, deadline = b"", time.monotonic() + 60
            try:
                while not until():
                    assert time.monotonic() < deadline, screen
                    if select.select([terminal], [], [], 0.05)[0]:
                        screen += os.read(terminal, 2**16)
                    if keys and b"Your feeds" in screen:
                        os.write(terminal, keys)
                        keys = b""
            finally:
                process.terminate()
        os.close(terminal)
        os.close(inside)


@pytest.mark.skipif(not shutil.which("newsboat"), reason="needs newsboat")
def test_newsboat(household, tmp_path):
    profile = household.profile()
    best = profile.recommend().items[0].page
    with serving(household) as port:
        newsboat = Newsboat(tmp_path, port, household.accounts.add_token("newsboat"))
        unread = newsboat.reload()
        assert len(unread) > 30 and all(unread.values())

        # Open the first feed, which is the picks, read its first item, and give that the flag for a star.
        newsboat.type(b"\r\r\x05s\r", until=lambda: profile.marked("saved") and profile.marked("read"))
        assert profile.marked("saved") == profile.marked("read") == [best]

        profile.mark(1, "read")
        assert {item for item, is_unread in newsboat.reload().items() if not is_unread and item <= 30} == {1, best.id}
        profile.mark_read([1, best.id], False)
        assert all(newsboat.reload().values())
