import pytest
from playwright.sync_api import expect

from curation.workspace.demo import VOCABULARY
from tests.browser.driving import (
    Server,
    chromium,
    chromium_path,
    create_owner,
    import_ontology,
    import_phrases,
)
from tests.prerequisites import lacking


@pytest.fixture(scope="module")
def browser():
    if not chromium_path():
        lacking("needs Chromium on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server") / "home") as server:
        yield server


@pytest.fixture(scope="module")
def signed_in(browser, server):
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    create_owner(context.new_page(), server)
    return context


@pytest.fixture
def page(signed_in):
    """The owner's page. A script error or a breach of the content policy fails the test."""
    page, faults = signed_in.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def start(page, server, tmp_path):
    """Make a project of the given table and the demo's vocabulary, and open its Align screen."""

    def start(table):
        (tmp_path / "notes.csv").write_text(table, encoding="utf-8")
        import_phrases(page, server, tmp_path / "notes.csv")
        import_ontology(page, VOCABULARY)
        expect(page.locator(".job")).to_have_count(0, timeout=120_000)  # The first one tunes.
        page.goto(page.url.partition("?")[0] + "?sort=mentions")
        expect(page.locator("#candidates .option").first).to_be_visible()

    return start
