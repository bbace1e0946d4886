"""Time the Review screen in Chromium, against a real server with an empty home folder.

Usage: python -m benchmarks.review_speed GROUPS.tsv [--phrases FILE]
"""

import argparse
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Page, expect

from benchmarks.page_speed import WATCH_KEYS, report, time_keys, timed
from tests.browser.driving import Server, chromium, create_owner, import_phrases

MOVES = 10
BEHIND = "SELECT (SELECT max(id) FROM history_change) > {} FROM upkeep_survey"


def settle(page: Page) -> None:
    page.wait_for_timeout(1000)
    expect(page.locator(".job")).to_have_count(0, timeout=1_200_000)


def time_refresh(page: Page, database: Path, queue: str, mark: str) -> None:
    """Time from the key until the page has the list that the worker has brought up to date."""
    delays = []
    page.evaluate(WATCH_KEYS)
    with closing(sqlite3.connect(database)) as connection:
        for _ in range(MOVES):
            page.wait_for_timeout(3000)
            started = time.perf_counter()
            with page.expect_response("**/decide/"):
                page.keyboard.press("Enter")
            while connection.execute(BEHIND.format(mark)).fetchone()[0]:
                page.wait_for_timeout(10)
            with page.expect_request_finished(lambda request: "/queue/" in request.url):
                pass
            delays.append(1000 * (time.perf_counter() - started))
    report(f"Enter to refreshed cards, {queue}", delays)


def time_queue(page: Page, server: Server, queue: str, mark: str) -> None:
    with timed(f"Open {queue}"):
        page.goto(f"{server.url}/p/1/review/?queue={queue}")
        page.wait_for_selector(".question")
    page.wait_for_timeout(10_000)  # The worker loads the vectors.
    time_refresh(page, server.home / "termloom.sqlite3", queue, mark)
    page.reload()
    page.wait_for_selector(".question")
    time_keys(page, queue)
    settle(page)
    page.keyboard.press("Shift+A")
    with timed(f"Press “{page.locator('#bulk .btn-primary').inner_text()}”"):
        page.keyboard.press("Enter")
        page.wait_for_selector("#toasts :text('together')", timeout=0)
    settle(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", type=Path)
    parser.add_argument("--phrases", type=Path, help="add these, and time New phrases too")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "home") as server,
        chromium() as browser,
    ):
        page = browser.new_page()
        create_owner(page, server)
        import_phrases(page, server, options.groups)
        with timed("From the import to full queues"):
            settle(page)
        time_queue(page, server, "reassign", "audited")
        if options.phrases:
            page.goto(f"{server.url}/p/1/phrases/")
            page.locator("input[type=file]").set_input_files(options.phrases)
            page.get_by_role("button", name="Import", exact=True).click(timeout=0)
            with timed("From adding phrases to their cards"):
                page.wait_for_selector("#review", timeout=0)
                settle(page)
            time_queue(page, server, "assign", "placed")
        for name in ("", "groups/", "learning/"):
            with timed(f"Open /{name}"):
                page.goto(f"{server.url}/p/1/{name}")
        for when in ("first", "again"):
            with timed(f"Open the map, {when}"):
                page.goto(f"{server.url}/p/1/map/")
                page.wait_for_selector("canvas[data-ready]", timeout=0)


if __name__ == "__main__":
    main()
