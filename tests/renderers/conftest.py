"""These tests need Chromium, Graphviz and Mermaid; `make test-renderers` runs them."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error, a dialog or a request to the network."""
    page = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    page.on("requestfailed", lambda request: troubles.append(request.url))
    yield page
    page.close()
    assert troubles == []
