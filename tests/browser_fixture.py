"""A real browser for the tests of pages."""

import shutil

import pytest


@pytest.fixture(scope="session")
def browser():
    """Playwright on the system's Chromium, so that nothing is downloaded."""
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    executable = next(found, None)
    if executable is None:
        pytest.skip("no Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()
