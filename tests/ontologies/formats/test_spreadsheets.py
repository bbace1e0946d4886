import csv
import io

import openpyxl
import pytest

from ontologies.errors import InputError
from ontologies.formats import spreadsheets
from ontologies.formats.spreadsheets import write_csv, write_xlsx

FORMULAS = ["=2+2", "+ve culture", "-ve swab", "@rest"]
TEXTS = ["NA", "007", "3E2", "naïve", '3" cut', "two\nlines", "http://example.org/", "<r>&</r>"]


def excel(header, rows):
    stream = io.BytesIO()
    write_xlsx(stream, header, rows)
    return openpyxl.load_workbook(stream)


def test_excel_holds_unchanged_text_and_no_formulas():
    texts = [*FORMULAS, "{=2+2}", *TEXTS]
    sheet = excel(["=phrase", "count"], ([text, -2] for text in texts)).active
    assert [(c.value, c.data_type) for c in sheet["A"]] == [(t, "s") for t in ["=phrase", *texts]]
    assert sheet["B2"].value == -2


def test_csv_defuses_text_but_never_numbers():
    stream = io.BytesIO()
    write_csv(stream, ["=phrase", "count"], ([text, -2] for text in FORMULAS + TEXTS))
    header, *rows = csv.reader(io.StringIO(stream.getvalue().decode(), newline=""))
    assert header == ["\ufeff'=phrase", "count"]
    assert rows == [[f"'{text}", "-2"] for text in FORMULAS] + [[text, "-2"] for text in TEXTS]


def test_the_header_is_bold_frozen_and_filters_every_row():
    sheet = excel(["phrase", "n"], [["cough " * 50, 1], ["fever", 0.5]]).active
    assert (sheet["A1"].font.bold, sheet.freeze_panes) == (True, "A2")
    assert sheet.auto_filter.ref == "A1:B3"
    assert sheet.column_dimensions["B"].width < sheet.column_dimensions["A"].width < 70


def test_rows_beyond_a_full_sheet_continue_on_the_next(monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_ROWS", 3)
    sheets = [[c.value for c in sheet["A"]] for sheet in excel(["n"], [[1], [2], [3], [4], [5]])]
    assert sheets == [["n", 1, 2], ["n", 3, 4], ["n", 5]]


def test_numbers_that_excel_cannot_hold_become_text():
    sheet = excel(["n"], [[10**17 + 1], [float("nan")]]).active
    assert [cell.value for cell in sheet["A"]] == ["n", "100000000000000001", "nan"]


def test_it_refuses_to_cut_a_long_cell_or_a_wide_table():
    assert len(excel(["note"], [["x" * 32_767]]).active["A2"].value) == 32_767
    with pytest.raises(InputError, match=r"Row 2 .* “note”"):
        excel(["note"], [["x" * 32_768]])
    with pytest.raises(InputError, match="columns"):
        excel(["a"] * 16_385, [])
