"""The manual names every command, its links lead somewhere, and its examples run."""

import json
import re
import shlex
from pathlib import Path

import click
import pytest
from samples import like, sample_pages

from likelier.cli.main import likelier

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def commands(group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def shell_examples(page):
    for block in blocks(page, "sh"):
        for line in block.replace("\\\n", " ").splitlines():
            if line.startswith("likelier "):
                yield shlex.split(re.split(r" [>|] ", line)[0], comments=True)[1:]


def test_every_command_and_option_is_in_the_reference():
    rows = re.findall(r"^\| `([a-z][^`]*)`", (ROOT / "docs/cli.md").read_text(encoding="utf-8"), re.MULTILINE)
    documented = {re.match(r"[a-z-]+( [a-z]+\b)?", row)[0]: set(re.findall(r"--[a-z-]+", row)) for row in rows}
    actual = {
        name: {flag for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag.startswith("--")}
        - {"--db", "--profile", "--json", "--verbose"}
        for name, command in commands(likelier)
    }
    assert documented == actual


def test_every_page_is_in_the_readme_and_every_link_leads_somewhere():
    targets = set()
    for page in PAGES:
        for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = (page.parent / link).resolve() if link else page
            assert target.exists(), (page.name, link)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings], link
            targets |= {target} if page.name == "README.md" else set()
    assert targets >= set(PAGES[1:])


def test_every_shell_example_names_a_real_command_and_real_options():
    known, examples = dict(commands(likelier)), [example for page in PAGES for example in shell_examples(page)]
    assert len(examples) > 20
    for words in examples:
        command = known.get(" ".join(words[:2])) or known[words[0]]
        flags = {flag for one in command.params for flag in (*one.opts, *one.secondary_opts)}
        assert {word for word in words if re.match(r"--?[a-z]", word)} <= flags, words


@pytest.mark.parametrize("words", list(shell_examples(ROOT / "docs/preferences.md")), ids=" ".join)
def test_the_preferences_examples_run(stocked, words, capsys):
    like(stocked.profile(), "baking", 3)
    likelier(["--db", str(stocked.path), *words], standalone_mode=False)
    assert capsys.readouterr().out


def test_the_scoring_query_runs(stocked):
    [sql] = blocks(ROOT / "docs/scoring.md", "sql")
    page = stocked.pages.get(1)
    assert {stem: count for url, stem, count in stocked._context.db.rows(sql) if url == page.url} == page.keywords


@pytest.mark.parametrize(("name", "prints"), [("python.md", 5), ("importing.md", 0)])
def test_the_python_examples_run(name, prints, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LIKELIER_DB", "library.db")
    Path("pages.jsonl").write_text("\n".join(map(json.dumps, sample_pages())))
    Path("bookmarks.html").write_text('<!DOCTYPE NETSCAPE-Bookmark-file-1><DT><A HREF="https://a.example/">Rye</A>')
    [example] = blocks(ROOT / "docs" / name, "python")
    exec(example, {})
    assert len(capsys.readouterr().out.splitlines()) == prints
    assert Path("library.db").exists()
