"""The lines that docs/architecture.md draws."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from samples import url_of

ROOT = Path(__file__).resolve().parents[1]
MAY_IMPORT = {
    "common": set(),
    "store": {"common"},
    "content": {"common"},
    "crawler": {"common", "store", "content"},
    "profile": {"common", "store", "content"},
    "recommender": {"common", "store", "content"},
    "service": {"common", "store", "content", "crawler", "profile", "recommender"},
    "web": {"common", "service"},
    "cli": {"common", "service", "web"},
}
SQL = re.compile(r"\b(SELECT .* FROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|PRAGMA)\b", re.DOTALL)


def modules(folder):
    return [(path.relative_to(ROOT), ast.parse(path.read_bytes())) for path in (ROOT / folder).rglob("*.py")]


def module_name(path):
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")


def imported(path, tree):
    """The project's modules that a file imports, as tuples such as ("store", "pages")."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            yield (*path.parts[: len(path.parts) - node.level], *(node.module or node.names[0].name).split("."))


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    allowed = MAY_IMPORT[layer] | {layer}
    wrong = [(path, name) for path, tree in modules(layer) for name in imported(path, tree) if name[0] not in allowed]
    assert wrong == []


def test_there_are_no_import_cycles():
    """Imports inside functions count too, and so do those that only the type checker reads."""
    trees = {module_name(path): (path, tree) for layer in MAY_IMPORT for path, tree in modules(layer)}
    graph = {name: set() for name in trees}
    for name, (path, tree) in trees.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.level:
                base = ".".join([*path.parts[: -node.level], *filter(None, [node.module])])
                graph[name] |= {f"{base}.{one.name}" if f"{base}.{one.name}" in trees else base for one in node.names}
    order = list(TopologicalSorter(graph).static_order())  # A cycle raises, with its modules in the message.
    assert order.index("store.database") < order.index("service.library") < order.index("cli.main")


def test_the_order_algebra_knows_nothing_of_pages():
    names = {name[:2] for path, tree in modules("recommender/orders") for name in imported(path, tree)}
    assert names == {("recommender", "orders"), ("common", "errors")}


def test_all_sql_is_in_the_store():
    strays = [
        (path, node.value)
        for layer in MAY_IMPORT.keys() - {"store"}
        for path, tree in modules(layer)
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value)
    ]
    assert strays == []


def test_the_standard_profile_module_is_not_hidden():
    subprocess.run([sys.executable, "-c", "import cProfile, profile; profile.Profile"], cwd=ROOT, check=True)
    assert not (ROOT / "profile/__init__.py").exists()


@pytest.mark.parametrize("arguments", [["--help"], ["sources"], ["rate", url_of("code", 0), "5"]])
def test_simple_commands_leave_heavy_libraries_alone(stocked, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "likelier.cli", "--db", stocked.path, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {
        "sklearn",
        "nltk",
        "scipy",
        "flask",
        "requests",
        "rich",
        "bs4",
        "selectolax",
        "distributed",
    }
