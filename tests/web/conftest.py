import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.server import running_server
from tests.web.visitor import PATIENCE_MS, Visitor, launch

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def server():
    with running_server() as running:
        yield running


# Not for the session: while Playwright runs, so does its event loop, and other tests could not start theirs.
@pytest.fixture(scope="module")
def browser():
    if shutil.which("chromium") is None:
        if os.environ.get("CI"):
            pytest.fail("chromium is not installed, and CI must not skip the tests that need it")
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright, launch(playwright) as chromium:
        yield chromium


@pytest.fixture(scope="module")
def desktop(browser):
    """A profile takes a second to open, so tests share this one, each in a tab of its own."""
    return browser.new_context()


@pytest.fixture
def visit(browser, desktop, server):
    """Opens the page. Any console error, or request to another origin, fails the test."""
    visitors = []

    def open_page(fragment="", url=server.url, **device):
        visitors.append(Visitor(browser.new_context(**device) if device else desktop, url))
        visitors[-1].page.goto(f"{url}/{fragment}")
        return visitors[-1]

    yield open_page
    for visitor in visitors:
        visitor.page.evaluate("localStorage.clear()")
        visitor.page.close()
    assert [fault for visitor in visitors for fault in visitor.faults] == []
