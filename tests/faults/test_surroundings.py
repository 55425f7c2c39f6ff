"""A read-only folder, a disk that refuses to grow, and a clock that jumps."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from samples import like, run, url_of, urls_in

from likelier.service import Library
from likelier.service.context import Context

posix_only = pytest.mark.skipif(os.name != "posix", reason="POSIX permissions and limits")

# Root may write anywhere, so the command gives up root once its modules are loaded.
AS_A_USER = """
import os, likelier.service, likelier.cli.ratings, encodings.idna
from likelier.cli.main import main
if os.geteuid() == 0:
    os.setuid(65534)
main()
"""


@posix_only
@pytest.mark.parametrize("name", ["library.db", "new.db"])
def test_a_read_only_folder_gets_one_line(stocked, name):
    stocked.close()
    with tempfile.TemporaryDirectory() as folder:
        Path(shutil.copy(stocked.path, folder)).chmod(0o444)
        Path(folder).chmod(0o555)
        arguments = ["--db", f"{folder}/{name}", "rate", url_of("code", 0), "5"]
        done = subprocess.run([sys.executable, "-c", AS_A_USER, *arguments], capture_output=True, text=True)
        Path(folder).chmod(0o700)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    assert any(cause in done.stderr for cause in ("read-only", "writable", "Permission denied"))


@posix_only
def test_a_write_that_the_disk_refuses_is_not_acknowledged_and_loses_nothing(stocked):
    import resource

    like(stocked.profile(), "code", 3)
    no_room = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))  # noqa: E731
    done = run(stocked.path, "rate", url_of("stars", 0), 5, preexec_fn=no_room)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "has room" in done.stderr
    assert run(stocked.path, "recommend", preexec_fn=no_room).stdout.count("     https://") == 20
    with Library(stocked.path) as library:
        assert library.profile().count_by_stars() == {5: 3}


@pytest.mark.parametrize("jump", [-10 * 365, 10 * 365])
def test_a_clock_that_jumps_changes_neither_the_order_of_ratings_nor_the_scores(stocked, monkeypatch, jump):
    profile = stocked.profile()
    like(profile, "code", 3)
    before = profile.recommend()
    with monkeypatch.context() as jumped:
        jumped.setattr(Context, "now", lambda self: int(time.time()) + jump * 86_400)
        assert set(urls_in(profile.recommend(order="IO(age)"))[:9]) == set(urls_in(profile.recommend())[:9])
        profile.rate(url_of("stars", 0), 3)
    assert profile.ratings()[0].page.url == url_of("stars", 0)
    assert profile.recommend().items[:9] == before.items[:9]
