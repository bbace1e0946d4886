"""A script that answers each PDF on standard input with a line of JSON. See `pdf.py`."""

import json
import sys
from contextlib import closing, suppress

import pypdfium2 as pdfium

MAX_MEMORY = 2 << 30
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


def page_text(pdf: pdfium.PdfDocument, index: int) -> str | None:
    """Return None for a page that is only a picture, or is broken."""
    try:
        with closing(pdf[index]) as page:
            text: str = page.get_textpage().get_text_range()
            if any(map(str.isalpha, text)):
                return text
            return None if any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])) else text
    except pdfium.PdfiumError:
        return None


def answer(data: bytes) -> list[str | None] | str:
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            return [page_text(pdf, index) for index in range(len(pdf))]
    except pdfium.PdfiumError as error:
        return "locked" if error.err_code in _LOCKED else "damaged"


def main() -> None:
    with suppress(ImportError, ValueError, OSError):  # Not every system has the limit.
        import resource

        for kind, limit in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, MAX_MEMORY)):
            resource.setrlimit(kind, (limit, limit))
    while size := sys.stdin.buffer.readline():
        print(json.dumps(answer(sys.stdin.buffer.read(int(size)))), flush=True)


if __name__ == "__main__":
    main()
