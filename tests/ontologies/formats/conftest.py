import io

import pytest
import xlsxwriter


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Save text or bytes under a name, and return the path."""
    folder = tmp_path_factory.mktemp("formats")

    def save(name, content):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def workbook():
    """Return the bytes of an Excel file with the given rows on each named sheet."""

    def build(**sheets):
        stream = io.BytesIO()
        with xlsxwriter.Workbook(stream, {"strings_to_urls": False}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return stream.getvalue()

    return build
