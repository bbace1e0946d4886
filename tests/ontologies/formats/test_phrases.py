import csv
import io
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from ontologies.errors import FormatError, InputError
from ontologies.formats import phrases as limits
from ontologies.formats.phrases import Columns, guess_columns, read_phrase_table, read_phrases
from ontologies.formats.tables import TableOptions

HEADER = ["phrase", "group", "code", "count"]
ROWS = [
    ("naïve cough", "cough", "007", 12),
    ("dry, hacking; loud", "cough", "A1", 3),
    ('3" cut', "wounds", "A2", 1),
]


def read(path, **options):
    table = read_phrase_table(path, options=TableOptions(**options))
    return read_phrases(table, guess_columns(table))


def texts(path, **options):
    phrases, problems = read(path, **options)
    assert problems == []
    return [phrase.text for phrase in phrases]


def values(path):
    phrases, problems = read(path)
    assert problems == []
    return [(phrase.text, phrase.group, phrase.code, phrase.count) for phrase in phrases]


def as_csv(rows, separator=","):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def test_words_for_missing_values_are_phrases(saved, workbook):
    words = ["NA", "None", "null", "nan"]
    assert texts(saved("a.txt", "\n".join(words))) == words
    assert texts(saved("a.xlsx", workbook(a=[["phrase"], *zip(words)]))) == words


def test_codes_stay_text(saved, workbook):
    codes = ["007", "7", "1.10", "3E2"]
    rows = [["code", "phrase"], *([code, "cough"] for code in codes)]
    for path in (saved("a.csv", as_csv(rows)), saved("a.xlsx", workbook(a=rows))):
        assert [phrase.group_key for phrase in read(path)[0]] == codes


def test_blanks_are_skipped_and_a_bad_count_is_listed(saved):
    path = saved("a.csv", "phrase,count,,\ncough,,,\n,,,\nfever,many,,\n")
    [cough], [problem] = read(path)
    assert (cough.text, cough.count, cough.cells) == ("cough", 1, ("cough", ""))
    assert problem.line == 4
    assert "“count”" in problem.cause


@pytest.mark.parametrize(
    ("encoding", "phrase"),
    [
        *((encoding, "naïve") for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16")),
        *(("cp1252", text) for text in ("Übelkeit", "can’t sleep", "céphalée", "38°", "niño")),
        ("cp1251", "головная боль"),
        ("cp932", "頭が痛いです"),
    ],
)
def test_it_reads_the_encodings_that_spreadsheets_save(saved, encoding, phrase):
    path = saved("a.csv", f"phrase;count\n{phrase};2\n".encode(encoding))
    assert values(path) == [(phrase, "", "", 2)]


def test_cells_are_not_cut_short(saved):
    path = saved("a.csv", 'phrase\n#2 molar\nwrist # left\n3" cut\n"two\nlines"\n')
    assert texts(path) == ["#2 molar", "wrist # left", '3" cut', "two\nlines"]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("titles", [[], [["Clinic survey, spring"], []], [["Survey", "", "", ""]]])
@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_a_table_saved_another_way_reads_the_same(saved, separator, titles, case):
    rows = [*titles, map(case, HEADER), ROWS[0], [""] * 4, [], *ROWS[1:]]
    assert values(saved("a.csv", as_csv(rows, separator))) == ROWS


def test_it_reads_a_table_pasted_from_markdown(saved):
    assert values(saved("paste", f"```csv\n{as_csv([HEADER, *ROWS])}```")) == ROWS


def test_it_picks_the_sheet_that_holds_phrases(saved, workbook):
    path = saved("a.xlsx", workbook(Notes=[["Read me"]], Data=[["Survey"], [], HEADER, *ROWS]))
    assert values(path) == ROWS
    assert texts(path, sheet="Notes") == ["Read me"]
    with pytest.raises(FormatError, match="no sheet “Other”"):
        read(path, sheet="Other")


def test_a_group_in_a_merged_excel_cell_covers_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["group", "phrase"])
        sheet.merge_range("A2:A3", "chest")
        sheet.write_column("B2", ["cough", "wheeze"])
    assert [phrase.group for phrase in read(tmp_path / "a.xlsx")[0]] == ["chest", "chest"]


def test_it_reads_ods(saved):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>"
        for row in [HEADER, *ROWS]
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    assert values(saved("a.ods", stream.getvalue())) == ROWS


@pytest.mark.parametrize(
    "lines",
    [
        ["cough, dry", "pain, left knee", "rash, itchy"],
        ["cough", "fever,high", "rash", "sore throat"],
        ['"burning" feeling', "cough"],
        ["cough"],
    ],
)
def test_a_plain_list_keeps_its_first_line_and_its_punctuation(saved, lines):
    assert texts(saved("a.txt", "\n".join(lines))) == lines


def test_the_user_can_overrule_each_guess(saved):
    path = saved("a.txt", "phrase,count\nból głowy,2\n".encode("cp1250"))
    found = texts(path, separator="\n", header_line=0, encoding="cp1250")
    assert found == ["phrase,count", "ból głowy,2"]


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("Source code,Verbatim,Frequency,Site\nA1,cough,2,x\n", Columns(1, code=0, count=2)),
        ("Group name,Text\nchest,cough\n", Columns(1, group=0)),
        ("dry cough,4\nfever,2\nrash,9\n", Columns(0, count=1)),
    ],
)
def test_it_guesses_the_columns(saved, content, columns):
    assert guess_columns(read_phrase_table(saved("a.csv", content))) == columns


@pytest.mark.parametrize("written", ["1200", "1,200", "1 200", "1200.0", "1.2E3"])
def test_it_reads_a_count_as_spreadsheets_show_it(saved, written):
    assert values(saved("a.tsv", f"phrase\tcount\ncough\t{written}\n"))[0][3] == 1200


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("fever,1.200", "thousands or a fraction"),
        ("fever,-1", "not a whole number"),
        ("fever,9999999999", "is over"),
        (",4", "no phrase"),
        ("fever, high,4", "too many cells"),
        ("x" * 1001 + ",1", "over 1,000 characters"),
        ("Total,5", "total"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_row_is_listed_and_the_rest_are_read(saved, row, cause):
    phrases, [problem] = read(saved("a.csv", f"phrase,count\ncough,2\nrash,3\n{row}\n"))
    assert (len(phrases), problem.line) == (2, 4)
    assert cause in problem.cause


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("phrase,count\n", "line 1: there is a header but no phrases"),
        ('phrase,count\ncough,1\n"dry cou', "line 3: a quote opens here"),
        ("phrase,group,count\na,x,1\nb,x,2\nc,x,3\nd,x", "line 5: .* looks cut off"),
        ("format-version: 1.4\n", "this is OBO"),
        ("<!DOCTYPE html><p>Sign in", "this is HTML"),
    ],
)
def test_it_refuses_a_wrong_or_cut_off_table(saved, content, message):
    with pytest.raises(FormatError, match=f"^a.csv.*{message}"):
        read(saved("a.csv", content))


def test_it_refuses_too_many_rows(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(FormatError, match="line 4: the table has more than 2 rows"):
        read(saved("a.csv", as_csv([HEADER, *ROWS])))


def test_it_refuses_a_column_that_the_table_lacks(saved):
    with pytest.raises(InputError, match="no column 4"):
        read_phrases(read_phrase_table(saved("a.txt", "cough")), Columns(0, count=3))


@given(
    phrases=st.lists(st.text('ab é,;|\t"#\n', max_size=8).map(str.strip).filter(bool), min_size=1),
    separator=st.sampled_from(",;\t|"),
)
def test_any_phrase_survives_any_separator(saved, phrases, separator):
    rows = [("phrase", "count"), *((phrase, 2) for phrase in phrases)]
    assert texts(saved("a.csv", as_csv(rows, separator))) == phrases
