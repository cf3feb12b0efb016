"""The built site, served on the loopback interface, and a browser to read it with."""

from contextlib import ExitStack

import pytest

from tests.book.browser import HTML, chromium, serve, visit


@pytest.fixture(scope="session")
def site():
    with serve(HTML) as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture(params=["", "zh/"], ids=["en", "zh"])
def edition(request):
    """The folder of each edition in turn."""
    return request.param


@pytest.fixture
def window(browser):
    """Opens an empty page of a given width, in the dark theme."""
    with ExitStack() as contexts:

        def opened(width):
            size = {"width": width, "height": 800}
            context = browser.new_context(viewport=size, color_scheme="dark", is_mobile=width < 500)
            return contexts.enter_context(context).new_page()

        yield opened


@pytest.fixture
def reader(window, site):
    """Opens a page of the book, which must load without a fault."""

    def opened(path, width=1280):
        page = window(width)
        assert visit(page, site, path) == []
        return page

    return opened
