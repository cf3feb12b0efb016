"""Open a built site in Chromium, and report what is wrong with a page."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from playwright.sync_api import sync_playwright

from booktools.chapters import ROOT, notebooks

HTML = ROOT / "_build" / "html"
PAGES = [path.stem for path in [*notebooks(), *sorted((ROOT / "lectures").glob("*.md"))]]
UNFOLD = """() => {
    document.querySelectorAll('details').forEach(e => e.open = true);
    document.querySelectorAll('.dropdown, .check-panel').forEach(e => e.classList.add('open'));
    document.querySelectorAll('.formula').forEach(e => e.style.contentVisibility = 'visible');
}"""
RAW_TEX = r"""() => {
    const inert = document.implementation.createHTMLDocument();  // so that no picture is fetched
    const article = inert.importNode(document.querySelector('article') ?? document.body, true);
    article.querySelectorAll('.math, pre, code, script').forEach(e => e.remove());
    return article.textContent.match(/.{0,30}(\$|\\[a-zA-Z]{2,}|:::).{0,30}/g) ?? [];
}"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def serve(folder):
    """Serve a folder on the loopback interface, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@contextmanager
def chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    assert program, "The browser checks need chromium or google-chrome on the PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, ignore_default_args=["--hide-scrollbars"]
        )


def visit(page, site, path):
    """Load a page of `site`, and return its faults. Nothing leaves the site."""
    faults = []

    def block(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(site), block)
    page.on("pageerror", lambda error: faults.append(f"script error: {error.message}"))
    page.on("response", lambda got: got.status >= 400 and faults.append(f"missing: {got.url}"))
    page.goto(site + path, timeout=180_000)
    page.evaluate("async () => { await document.fonts.ready; }")
    faults += [f"raw markup: {text}" for text in page.evaluate(RAW_TEX)]
    return faults
