from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

from support.programs import missing
from support.server import Server
from support.visitor import QUIET, Visitor, find_chromium


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = find_chromium(playwright)
        if chromium is None:
            missing("Chromium was not found. Install it, or run `playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture(scope="session")
def server(browser):
    with Server() as running:
        yield running


@pytest.fixture
def new_page(browser):
    """Opens tabs. The test fails if a script in one throws, or asks another host for anything."""
    contexts, faults = [], []

    def watch(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname not in (
            "127.0.0.1",
            "localhost",
        ):
            faults.append(request.url)

    def open_tab(**options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        )
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", watch)
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def visit(new_page, server):
    """Opens a path of the shared server, or a whole address, and waits for its chart."""

    def arrive(path="", **options):
        page = new_page(**options)
        page.goto(path if "://" in path else server.url + path)
        return Visitor(page).arrive()

    return arrive
