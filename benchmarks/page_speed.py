"""Time the pages in Chromium, against a real server that starts with an empty home folder.

Usage: python -m benchmarks.page_speed PHRASES.tsv ONTOLOGY [--branch ID] [--times 10]
"""

import argparse
import csv
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect

from tests.browser.driving import Server, chromium, create_owner, import_ontology, import_phrases

KEYS = 50
PAUSE_MILLISECONDS = 250  # A very quick curator.
# From the key's own time stamp to the frame after the one that shows another group.
WATCH_KEYS = """() => {
  window.delays = [];
  addEventListener("keydown", ({ key, timeStamp }) => {
    const shown = () => document.querySelector("#card h2")?.textContent;
    const before = shown();
    const look = () => shown() === before
      ? requestAnimationFrame(look)
      : setTimeout(() => delays.push(performance.now() - timeStamp));
    if (key === "Enter") requestAnimationFrame(look);
  }, true);
}"""

LESSONS = 10
WATCH_LEARNING = """async () => {
  const url = document.querySelector("#align").dataset.url;
  const sure = ({ rows }) => new Map(rows.map((row) => [row.id, row.confidence]));
  const before = sure(await (await fetch(url)).json());
  const [started, plainFetch] = [performance.now(), fetch];
  const delay = await new Promise((done) => {
    setTimeout(done, 10_000);
    window.fetch = async (...request) => {
      const response = await plainFetch(...request);
      const now = request[0].startsWith(url) ? sure(await response.clone().json()) : [];
      const isNews = [...now].some(([id, value]) => before.get(id) !== value);
      if (isNews) done(performance.now() - started);
      return response;
    };
    document.querySelector("#accept").click();
  });
  window.fetch = plainFetch;
  return delay;
}"""


@contextmanager
def timed(step: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"{step:44} {time.perf_counter() - started:7.2f} s", flush=True)


def multiplied(phrases: Path, times: int, folder: Path) -> Path:
    """Repeat a table, with the copy's number in every cell so that nothing merges."""
    with phrases.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    with (path := folder / phrases.name).open("w", encoding="utf-8", newline="") as file:
        copies = ([f"{cell} {n}" if n else cell for cell in r] for n in range(times) for r in rows)
        csv.writer(file, delimiter="\t").writerows([header, *copies])
    return path


def time_keys(page: Page, when: str) -> None:
    page.evaluate(WATCH_KEYS)
    for _ in range(KEYS):
        page.wait_for_timeout(PAUSE_MILLISECONDS)
        page.keyboard.press("Enter")
    expect(page.locator("#saving")).to_have_text("Saved")
    report(f"Enter to the next card, {when}", page.evaluate("delays"))


def report(step: str, delays: list[float]) -> None:
    summary = f"{statistics.median(delays):7.0f} ms, slowest of {len(delays)} {max(delays):.0f} ms"
    print(f"{step:44} {summary}", flush=True)


def time_learning(page: Page) -> None:
    """Time from a key until the list shows another confidence for some waiting group."""
    delays = []
    for _ in range(LESSONS):
        page.wait_for_timeout(1500)
        page.keyboard.press("2")
        if delay := page.evaluate(WATCH_LEARNING):  # A group like no other changes nothing.
            delays.append(delay)
    report("Enter to better candidates for others", delays)


def time_pages(page: Page, project: str) -> None:
    for name in ("", "groups/", "groups/?q=pain", "learning/", "history/", "find/?q=pain"):
        with timed(f"Open /{name}"):
            page.goto(project + name)
    with timed("Open Align"):
        page.goto(f"{project}align/")
        page.wait_for_selector("#candidates .option")
    for name in ("search/?q=leg cra", "search/?q=sore thr", "export.xlsx", "export.sssom.tsv"):
        with timed(f"Fetch {name}"):
            assert page.request.get(f"{project}targets/1/{name}", timeout=0).ok


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("phrases", type=Path)
    parser.add_argument("ontology", type=Path)
    parser.add_argument("--branch", default="")
    parser.add_argument("--times", type=int, default=1, help="repeat the phrases this often")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder) / "home") as server,
        chromium() as browser,
    ):
        page = browser.new_page()
        create_owner(page, server)
        phrases = multiplied(options.phrases, options.times, Path(folder))
        with timed("Upload, preview and import the phrases"):
            import_phrases(page, server, phrases)
        with timed("Upload the ontology to the first candidates"):
            import_ontology(page, options.ontology, options.branch)
        with timed("From there to candidates ranked by meaning"):
            time_keys(page, "while encoding")
            page.wait_for_selector(".job:has-text('candidates')", state="detached", timeout=0)
        page.reload()
        time_keys(page, "while tuning runs")
        time_learning(page)
        # With tuning off, no further training keeps the processor busy.
        page.get_by_label("Cancel: Training a model").click()
        page.goto(f"{server.url}/p/1/targets/1/options/")
        page.get_by_label("Tune the encoder").uncheck()
        page.get_by_role("button", name="Save").click()
        page.wait_for_timeout(1000)
        expect(page.locator(".job.running, .job.queued")).to_have_count(0, timeout=600_000)
        time_keys(page, "with nothing else")
        time_pages(page, f"{server.url}/p/1/")


if __name__ == "__main__":
    main()
