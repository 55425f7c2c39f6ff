"""The command line, run as a user runs it."""

import gzip
import json
import os
import subprocess
import sys

import pytest
from samples import like, run, run_json, sample_pages, store_pages, topic_of, url_of

PAGE_FIELDS = {"url", "title", "site", "language", "published", "minutes", "keywords"}


def test_from_import_to_recommendations(tmp_path):
    db, file = tmp_path / "new" / "library.db", tmp_path / "pages.jsonl"
    file.write_text("\n".join(map(json.dumps, sample_pages(6))))
    assert run_json(db, "import", file)["added"] == 30
    assert run_json(db, "pages", "--predetermined") == []

    offered = run_json(db, "recommend")
    assert offered["ready"] is False
    assert {item["url"] for item in offered["items"]} == {
        page["url"] for page in run_json(db, "pages", "--predetermined")
    }
    said = [run(db, "rate", url_of("stars", number), 5).stdout for number in range(3)]
    assert "Like 2 more" in said[0]

    result = run_json(db, "recommend", "--scorer", "classic", "--no-variety", "--limit", 3)
    assert result["ready"] is True
    assert [topic_of(item["url"]) for item in result["items"]] == ["stars"] * 3
    assert result["items"][0].keys() >= PAGE_FIELDS | {"score", "layer", "because", "unmet"}
    listed = run_json(db, "pages", "--text")
    assert {page["url"]: page["text"] for page in listed}.items() <= {
        p["url"]: p["text"] for p in sample_pages(6)
    }.items()


def test_profiles_settings_and_mutes(stocked):
    db = stocked.path
    run(db, "profiles", "add", "work")
    like(stocked.profile("work"), "code", 3)
    run(db, "--profile", "work", "profiles", "set", "--scorer", "classic", "--preference", "FO(minutes > 9)")
    run(db, "mute", "--profile", "work", "--site", "code3.example")
    assert [(one["name"], one["scorer"]) for one in run_json(db, "profiles")] == [
        ("default", "blend"),
        ("work", "classic"),
    ]
    shown = run(db, "recommend", "--profile", "work").stdout
    assert "Misses: over 9 minutes" in shown
    assert "Mutes hid 2 " in shown
    assert run_json(db, "interests", "--profile", "work")["interests"][0]["likes"] >= 1
    assert "Too few" in run(db, "evaluate", "--profile", "work").stdout
    run(db, "unrate", url_of("code", 0), "--profile", "work")
    assert [one["url"] for one in run_json(db, "ratings", "--profile", "work")] == [
        url_of("code", 2),
        url_of("code", 1),
    ]


def test_related_with_tweaks(stocked):
    result = run_json(stocked.path, "related", url_of("code", 0), "--but", "elsewhere", "--but", "site=stars1.example")
    assert [item["site"] for item in result["items"][:2]] == ["stars1.example"] * 2
    assert (topic_of(result["items"][2]["url"]), result["items"][2]["unmet"]) == ("code", ["from stars1.example"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["rate", url_of("code", 0), "9"], "from 1 to 5"),
        (["rate", url_of("code", 0), "five"], "not a valid integer"),
        (["rate", "https://unknown.example/", "5"], "no page"),
        (["rate", url_of("code", 0), "5", "--profile", "typo"], "no profile named 'typo'"),
        (["add", "not an address"], "not a web address"),
        (["recommend", "--limit", "0"], "from 1 to 1,000"),
        (["recommend", "--scorer", "magic"], "no scorer"),
        (["recommend", "--order", "FO(minuts < 3)"], "did you mean minutes"),
        (["import", "missing.csv"], "missing.csv"),
        (["recomend"], "did you mean recommend?"),
        (["help"], "likelier --help"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(stocked, arguments, cause):
    db = stocked._context.db
    before = db.value("PRAGMA data_version")
    done = run(stocked.path, *arguments)
    assert (done.returncode > 0, done.stdout, len(done.stderr.splitlines())) == (True, "", 1)
    assert cause in done.stderr
    assert db.value("PRAGMA data_version") == before


def test_the_environment_names_the_library(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Not a database. " * 20)
    command = [sys.executable, "-m", "likelier.cli", "pages"]
    done = subprocess.run(command, env=os.environ | {"LIKELIER_DB": str(notes)}, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, f"likelier: {notes} is not a Likelier library\n")


def test_a_page_cannot_steer_the_terminal(library):
    hostile = {
        "url": "https://a.example/",
        "title": "Red \x1b[31m\x1b]0;owned\x07\u202e",
        "text": "Plain \x9b2J words\r",
    }
    store_pages(library, [hostile])
    shown = run(library.path, "pages", "--text").stdout
    assert "owned" in shown
    assert not set(shown) & set("\x1b\x07\x9b\u202e")


def test_the_demo_crawls_rates_and_recommends(tmp_path):
    done = run(tmp_path / "untouched.db", "demo", "--print", "--json")
    items = json.loads(done.stdout)["items"]
    assert len(items) == 20
    assert (
        sum(any(word in item["url"] for word in ("asyncio", "multiprocessing", "concurrent")) for item in items) >= 10
    )
    assert list(tmp_path.iterdir()) == []


def test_a_japanese_word_is_shown_once(library):
    text = "パッケージをインストールします。" * 9
    store_pages(library, [{"url": "https://a.example/", "title": "手順", "text": text}])
    assert run(library.path, "pages").stdout.count("パッケージ") == 1


def test_a_backup_to_a_new_folder_is_a_dated_file_in_it(stocked, tmp_path):
    assert run(stocked.path, "backup", f"{tmp_path / 'nightly'}/").returncode == 0
    assert len(list((tmp_path / "nightly").glob("likelier-*.db"))) == 1


def test_a_compressed_export_takes_its_kind_from_the_inner_suffix(stocked, tmp_path):
    run(stocked.path, "export", tmp_path / "ratings.CSV.gz")
    assert b"url,rating" in gzip.decompress((tmp_path / "ratings.CSV.gz").read_bytes())


def test_a_list_that_mutes_emptied_does_not_ask_for_more_sources(stocked):
    stocked.profile().mute("word", "the")
    done = run(stocked.path, "recommend")
    assert (done.stdout, done.stderr) == ("Mutes hid 60 of the library's pages.\n", "")
