import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from likelier.service import Library

FORMAT_5 = Path(__file__).parents[1] / "fixtures/format-5.sqlite.gz"


def test_pages_stored_with_a_referral_in_their_key_are_still_found(tmp_path):
    (path := tmp_path / "old.db").write_bytes(gzip.decompress(FORMAT_5.read_bytes()))
    keys = {1: "old.example/a?source=rss", 2: "old.example/b?ref=rss", 3: "old.example/b"}
    with closing(sqlite3.connect(path)) as old, old:
        old.executemany("UPDATE addresses SET key = ?2 WHERE page_id = ?1", keys.items())
    with Library(path) as library:
        assert {page: library.pages.get(f"https://{key}").id for page, key in keys.items()} == {1: 1, 2: 2, 3: 3}
        assert library.pages.get("https://old.example/a").id == 1
