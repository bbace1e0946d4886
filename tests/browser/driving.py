"""Start a real Termloom and use it in Chromium. Tests and benchmarks share this."""

import os
import re
import shutil
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

from playwright.sync_api import expect, sync_playwright

PASSWORD = "warp and weft 42"
expect.set_options(timeout=30_000)


class Server:
    def __init__(self, home, command=(sys.executable, "-m", "termloom"), **environment):
        self.home, self.command, self.port = home, command, 0
        defaults = {"TERMLOOM_HOME": str(home), "TERMLOOM_CATALOGUE": "off"}
        self.environment = os.environ | defaults | environment
        self.log = home.with_suffix(".log")

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def owner_link(self):
        found = re.search(r"http\S+/set-up/\S+", self.log.read_text())
        return found and found[0]

    def start(self):
        command = [*self.command, "serve", "--no-browser", "--port", str(self.port)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=log, cwd=self.home.parent
            )
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            if found := re.search(r"running at http://127.0.0.1:(\d+)", self.log.read_text()):
                self.port = int(found[1])
                with suppress(OSError), urllib.request.urlopen(f"{self.url}/healthz", timeout=30):
                    return self
            time.sleep(0.05)
        self.kill()
        raise AssertionError(f"Termloom did not start:\n{self.log.read_text()}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.kill()


def chromium_path():
    return next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path())


def create_owner(page, server):
    page.goto(server.owner_link)
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()


def import_phrases(page, server, path):
    page.goto(f"{server.url}/new/")
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("button", name="Import", exact=True).click(timeout=60_000)
    expect(page.get_by_role("heading", name="Pick an ontology")).to_be_visible(timeout=60_000)


def import_ontology(page, path, branch=""):
    page.locator("input[type=file]").set_input_files(path)
    search = page.get_by_label("Find a branch")
    expect(search).to_be_visible(timeout=60_000)
    if branch:
        search.fill(branch)
        expect(page.locator(f"input[value='{branch}']")).to_be_checked()
    page.get_by_role("button", name="Start aligning").click()
    expect(page.locator("#candidates .option").first).to_be_visible(timeout=60_000)
