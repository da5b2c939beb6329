import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

TIMEOUT_MILLISECONDS = 90_000  # a busy machine must fail no test
expect.set_options(timeout=TIMEOUT_MILLISECONDS)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def open_report(browser):
    """Return a function that opens a report offline. A request or an error fails the test."""
    context = browser.new_context(offline=True)
    context.set_default_timeout(TIMEOUT_MILLISECONDS)
    page, errors = context.new_page(), []
    page.on("pageerror", errors.append)
    page.on("console", lambda message: errors.append(message.text))
    page.on(
        "request", lambda request: request.is_navigation_request() or errors.append(request.url)
    )

    def open_page(path, ready_selector=".clock:has-text('cycle')"):
        page.clock.install()
        page.goto(path.as_uri())
        page.wait_for_selector(ready_selector)
        return page

    yield open_page
    context.close()
    assert errors == []
