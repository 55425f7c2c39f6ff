"""The demo's articles, made from the text that ships with Python."""

import ast
import sysconfig
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from .markup import to_html

_FEWEST_WORDS = 120
_LEFT_OUT = {"site-packages", "dist-packages", "test", "tests", "encodings", "idlelib", "lib2to3", "distutils"}
_LEFT_OUT |= {"pydoc_data", "turtledemo"}


class Article(NamedTuple):
    path: str
    title: str
    html: str


def all_articles() -> list[Article]:
    """Each text once, though `help()` has several names for some."""
    return list({article.html: article for article in (*_reference(), *_modules())}.values())


def _reference() -> Iterator[Article]:
    """The topics of the language reference, which `help()` shows."""
    from pydoc_data.topics import topics

    for name, text in topics.items():
        title, _, body = text.partition("\n")
        if len(body.split()) >= _FEWEST_WORDS:
            yield Article(f"/reference/{name}", title.replace('"', ""), to_html(body))


def _modules() -> Iterator[Article]:
    """The docstrings of the standard library, read from its source so that nothing is imported."""
    root = Path(sysconfig.get_path("stdlib"))
    packages = [folder for folder in root.iterdir() if folder.is_dir() and folder.name not in _LEFT_OUT]
    for path in sorted([*root.glob("*.py"), *(path for folder in packages for path in folder.glob("*.py"))]):
        name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if any(part.startswith("_") for part in name.split(".")):
            continue
        module = ast.parse(path.read_bytes())
        opening = ast.get_docstring(module) or ""
        body = to_html(opening) + "".join(_documented(module.body))
        summary = " ".join(opening.partition("\n\n")[0].split()).partition(". ")[0].rstrip(".")
        if len(body.split()) >= _FEWEST_WORDS:
            title = f"{name}: {summary}" if 10 < len(summary) < 90 else f"The {name} module"
            yield Article(f"/library/{name}", title, body)


def _documented(statements: list[ast.stmt]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) and not node.name.startswith("_"):
            if docstring := ast.get_docstring(node):
                yield f"<h2><code>{node.name}</code></h2>{to_html(docstring)}"
            if isinstance(node, ast.ClassDef):
                yield from _documented(node.body)
