"""Headless Chromium against the real app. Any console error, or any request to another origin, fails the test."""

import os
import shutil
import threading
from contextlib import ExitStack

import pytest
from samples import sample_page
from werkzeug.serving import WSGIRequestHandler, make_server

from likelier.web.app import create_app


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, because Playwright holds this thread's event loop for as long as it runs."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        launched = playwright.chromium.launch(executable_path=path, args=[offline, "--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def origin(library):
    server = make_server("127.0.0.1", 0, create_app(library, permit_private=True), True, request_handler=_Quiet)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()


@pytest.fixture
def complaints():
    """A test that provokes an error takes it out of this list."""
    heard = []
    yield heard
    assert heard == []


@pytest.fixture
def open_tab(browser, origin, complaints):
    def open_tab(**options):
        context = browser.new_context(base_url=origin, reduced_motion="reduce", **options)
        contexts.callback(context.close)
        tab = context.new_page()
        tab.on("console", lambda line: line.type == "error" and complaints.append(line.text))
        tab.on("pageerror", lambda error: complaints.append(str(error)))
        tab.on("request", lambda sent: sent.url.startswith((f"{origin}/", "data:")) or complaints.append(sent.url))
        return tab

    with ExitStack() as contexts:
        yield open_tab


@pytest.fixture
def tab(open_tab):
    return open_tab()


@pytest.fixture
def reader(stocked):
    """A profile that is ready."""
    for number in range(3):
        stocked.profile().rate(sample_page("baking", number)["url"], 5)
    return stocked.profile()


@pytest.fixture(scope="module")
def audit():
    """Asserts that axe-core finds nothing serious on a tab's page, and that it fits the screen."""
    from axe_playwright_python.sync_playwright import Axe

    script = Axe().axe_script
    # Cards after the third repeat the same markup, and checking them would take most of the time.
    run = """async () => (await axe.run({exclude: [".card:nth-child(n+4)", ".entries > :nth-child(n+4)"]},
        {resultTypes: ["violations"], preload: false})).violations
        .filter((found) => ["serious", "critical"].includes(found.impact))
        .map((found) => `${found.id}: ${found.nodes[0].html} ${found.nodes[0].failureSummary}`)"""

    def audit(tab):
        tab.wait_for_load_state()
        if not tab.evaluate("'axe' in window"):
            tab.evaluate(script)
        assert tab.evaluate(run) == [], tab.url
        assert tab.evaluate("document.documentElement.scrollWidth") <= tab.viewport_size["width"], tab.url

    return audit
