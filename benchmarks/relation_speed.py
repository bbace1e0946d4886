"""Time the Relations screen in Chromium, against a real server with an empty home folder.

Usage: python -m benchmarks.relation_speed CONCEPTS.tsv EXAMPLES.tsv [--times 6]
"""

import argparse
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, Request

from benchmarks.page_speed import multiplied, report, time_keys, timed
from benchmarks.review_speed import settle
from tests.browser.driving import Server, chromium, create_owner, import_phrases

REQUESTS = 10
TRAINING = ".job:has-text('relations')"


def time_cards(page: Page, screen: str, when: str) -> None:
    rows = page.request.get(f"{screen}queue/?queue=edge").json()["added"]
    delays = []
    for row in rows[:REQUESTS]:
        started = time.perf_counter()
        assert page.request.get(f"{screen}cards/{row['id']}/").ok
        delays.append(1000 * (time.perf_counter() - started))
    report(f"Fetch a card, {when}", delays)


def time_verdicts(page: Page, when: str) -> None:
    """The model retrains meanwhile, as it would."""
    delays = []

    def note(request: Request) -> None:
        if request.url.endswith("/decide/"):
            delays.append(request.timing["responseEnd"])

    page.on("requestfinished", note)
    time_keys(page, when)
    page.remove_listener("requestfinished", note)
    report(f"Save a verdict, {when}", delays)
    settle(page)


def time_screen(page: Page, screen: str, when: str) -> None:
    with timed(f"Open the queue, {when}"):
        page.goto(f"{screen}?queue=edge")
        page.wait_for_selector(".question")
    settle(page)
    time_cards(page, screen, when)
    time_verdicts(page, when)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("concepts", type=Path)
    parser.add_argument("examples", type=Path)
    parser.add_argument("--times", type=int, default=1, help="repeat the concepts this often")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "home") as server,
        chromium() as browser,
    ):
        page, screen = browser.new_page(), f"{server.url}/p/1/relations/"
        create_owner(page, server)
        import_phrases(page, server, multiplied(options.concepts, options.times, Path(folder)))
        settle(page)
        page.goto(f"{screen}examples/")
        with timed("From the examples to the first card"):
            page.locator("input[type=file]").set_input_files(options.examples)
            page.wait_for_selector(".question", timeout=0)
        settle(page)
        time_screen(page, screen, "few edges")
        page.keyboard.press("Shift+A")
        with timed(f"Press “{page.locator('#bulk .btn-primary').inner_text()}”"):
            page.keyboard.press("Enter")
            page.wait_for_selector("#toasts :text('together')", timeout=0)
        settle(page)
        time_screen(page, screen, "many edges")
        for name in ("relations/edges/", "relations/types/", "learning/"):
            with timed(f"Open /{name}"):
                page.goto(f"{server.url}/p/1/{name}")
        settle(page)
        with timed("Retrain"):
            page.get_by_role("button", name="Retrain relations").click()
            page.wait_for_selector(TRAINING)
            page.wait_for_selector(TRAINING, state="detached", timeout=0)


if __name__ == "__main__":
    main()
