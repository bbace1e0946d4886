"""Read PDFs in a child process: PDFium is not thread-safe, and a bad file can crash or stall it."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ontologies.errors import FormatError
from ontologies.formats.documents import Document, Skipped, showable, storable
from ontologies.formats.reflow import running_text

MAX_SECONDS = 120
_PAGES_NAMED = 10
_CAUSES = {
    "locked": "the PDF is locked with a password. Save a copy without one.",
    "damaged": "the PDF is cut off or damaged. Save or copy it again.",
}


def is_pdf(data: bytes) -> bool:
    return data[:1024].removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"%PDF-")


class PdfReader:
    """One child serves every PDF of an upload. It starts with the first, and after a crash."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def read(self, data: bytes, name: str) -> Iterator[Document | Skipped]:
        pages = self._pages(data, name)
        text = storable(running_text([page or "" for page in pages]))
        unread = [str(number) for number, page in enumerate(pages, 1) if page is None]
        if not any(map(str.isalpha, text)):
            cause = "the PDF has no text, so it is a scan or is blank. Run a scan through OCR."
            raise FormatError(name, cause)
        yield Document(name, text)
        if unread:
            listed = ", ".join(unread[:_PAGES_NAMED]) + "…" * (len(unread) > _PAGES_NAMED)
            where = f"{name}, {'pages' if unread[1:] else 'page'} {listed}"
            yield Skipped(showable(where), "There is only a scan or a picture here, and no text.")

    def close(self) -> None:
        if self._child:
            with suppress(OSError), self._child:  # Closes the pipes, and waits.
                self._child.kill()
            self._child = None

    def _pages(self, data: bytes, name: str) -> list[str | None]:
        child = self._child = self._child or subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("pdf_process.py"))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert child.stdin and child.stdout
        deadline = time.monotonic() + MAX_SECONDS
        timer = threading.Timer(MAX_SECONDS, child.kill)
        timer.start()
        try:
            child.stdin.writelines([b"%d\n" % len(data), data])
            child.stdin.flush()
            answer: list[str | None] | str = json.loads(child.stdout.readline())
        except (OSError, ValueError) as error:
            self.close()
            if time.monotonic() >= deadline:
                raise FormatError(name, f"the PDF takes over {MAX_SECONDS} s to read.") from error
            raise FormatError(name, "the PDF is damaged, or too large to read.") from error
        finally:
            timer.cancel()
        if isinstance(answer, str):
            raise FormatError(name, _CAUSES[answer])
        return answer
