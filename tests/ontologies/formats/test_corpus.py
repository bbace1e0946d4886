import gzip

import pytest

from ontologies.errors import FormatError
from ontologies.formats.corpus import read_corpus

TEXTS = ["Slept badly, and felt dizzy.", "Café au lait spots"]
CSV = 'id,Text\n1,"Slept badly, and felt dizzy."\n2,\n3,Café au lait spots\n'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "\r\n\r\n".join(TEXTS)),
        ("notes.txt.gz", gzip.compress("\n".join(TEXTS).encode())),
        ("notes.csv", CSV),
        ("notes.csv.gz", gzip.compress(CSV.encode("utf-16"))),
        ("titled.csv", f"Reviews\n\n{CSV}"),
        ("table.txt", CSV),
        ("notes.tsv", "\n".join(["text", *TEXTS])),
        ("headless.csv", "\n".join(TEXTS)),
    ],
)
def test_it_reads_lines_and_text_columns(saved, name, content):
    assert read_corpus(saved(name, content)) == TEXTS


def test_it_reads_a_workbook(saved, workbook):
    content = workbook(Notes=[["id", "text"], *enumerate(TEXTS)])

    assert read_corpus(saved("notes.xlsx", content)) == TEXTS


def test_a_row_keeps_its_lines_together(saved):
    assert read_corpus(saved("long.csv", 'id,text\n1,"Dizzy.\nTired."\n')) == ["Dizzy.\nTired."]


def test_prose_is_not_taken_for_a_table(saved):
    lines = ["Call, text, or write", '"An open quote, and', "text", "one,two"]

    assert read_corpus(saved("prose.txt", "\n".join(lines))) == lines


def test_it_reads_a_folder_in_name_order(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "inner.csv").write_text(CSV, encoding="utf-8")
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    (tmp_path / "a.txt").write_text("First")
    (tmp_path / "empty.txt").touch()
    (tmp_path / ".DS_Store").write_bytes(b"\0\1\2")

    assert read_corpus(tmp_path) == ["First", *TEXTS]

    (tmp_path / "b" / "paper.pdf").write_bytes(b"%PDF-1.7")
    with pytest.raises(FormatError, match=r"/b/paper\.pdf: the PDF is cut off"):
        read_corpus(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("other.csv", "id,drug\n1,Zoloft\n2,Lexapro\n", "no column is named “text”"),
        ("bare.csv", "id,text\n", "nothing under “text”"),
        ("wide.csv", "id,text\n1,Fine\n2,Dizzy,tired\n", "row 3: the row has too many cells"),
        ("notes.rtf", r"{\rtf1 Dizzy}", "this is RTF"),
        ("blank.txt", " \n", "the file is empty"),
    ],
)
def test_it_says_why_a_file_cannot_be_read(saved, name, content, message):
    with pytest.raises(FormatError, match=message):
        read_corpus(saved(name, content))


def test_it_refuses_an_empty_folder_and_a_missing_path(tmp_path):
    with pytest.raises(FormatError, match="no files with text"):
        read_corpus(tmp_path)
    with pytest.raises(FormatError, match="cannot be opened"):
        read_corpus(tmp_path / "absent")
