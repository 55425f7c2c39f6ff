"""A small web site on loopback, made from the text that ships with Python, for the demo to crawl."""

import ast
import sysconfig
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

_PAGE = '<!doctype html><html lang="en"><title>{title}</title><main><h1>{title}</h1>{body}</main>'
_FEWEST_WORDS = 120
_LEFT_OUT = {"site-packages", "dist-packages", "test", "tests", "encodings", "idlelib", "lib2to3", "distutils"}
_LEFT_OUT |= {"pydoc_data", "turtledemo"}


@contextmanager
def serving() -> Generator[str]:
    """Serve the site, and give the address of its index."""
    files = _files()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            body = files.get(self.path)
            self.send_response(200 if body else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write(body or b"")

        def log_message(self, format: str, *args: object) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def _files() -> dict[str, bytes]:
    articles = {path: (title, body) for path, title, body in (*_reference(), *_modules())}
    links = "".join(f'<li><a href="{path}">{escape(title)}</a></li>' for path, (title, _) in articles.items())
    articles["/"] = ("The text that ships with Python", f"<ul>{links}</ul>")
    return {
        path: _PAGE.format(title=escape(title), body=body).encode(errors="replace")
        for path, (title, body) in articles.items()
    }


def _reference() -> Iterator[tuple[str, str, str]]:
    """The topics of the language reference, which `help()` shows."""
    from pydoc_data.topics import topics

    for name, text in topics.items():
        title, _, body = text.partition("\n")
        if len(body.split()) >= _FEWEST_WORDS:
            yield f"/reference/{name}", title.replace('"', ""), _paragraphs(body)


def _modules() -> Iterator[tuple[str, str, str]]:
    """The docstrings of the standard library, read from its source so that nothing is imported."""
    root = Path(sysconfig.get_path("stdlib"))
    packages = [folder for folder in root.iterdir() if folder.is_dir() and folder.name not in _LEFT_OUT]
    for path in sorted([*root.glob("*.py"), *(path for folder in packages for path in folder.glob("*.py"))]):
        name = ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__")
        if any(part.startswith("_") for part in name.split(".")):
            continue
        module = ast.parse(path.read_bytes())
        opening = ast.get_docstring(module) or ""
        body = _paragraphs(opening) + "".join(_documented(module.body))
        summary = " ".join(opening.partition("\n\n")[0].split()).partition(". ")[0].rstrip(".")
        if len(body.split()) >= _FEWEST_WORDS:
            yield f"/library/{name}", f"{name}: {summary}" if 10 < len(summary) < 90 else f"The {name} module", body


def _documented(statements: list[ast.stmt]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef) and not node.name.startswith("_"):
            if docstring := ast.get_docstring(node):
                yield f"<h2>{node.name}</h2>{_paragraphs(docstring)}"
            if isinstance(node, ast.ClassDef):
                yield from _documented(node.body)


def _paragraphs(text: str) -> str:
    lines = [line for line in text.splitlines() if not line.strip() or line.strip("*=-+|~ ")]
    blocks = [block for block in "\n".join(lines).split("\n\n") if block.strip()]
    return "".join(
        f"<pre>{escape(block)}</pre>" if block.startswith("  ") else f"<p>{escape(block)}</p>" for block in blocks
    )
