"""What every reader does with a file that it cannot read."""

import gzip
import io
import zipfile
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontologies.errors import FormatError
from ontologies.formats import files
from ontologies.formats.ontology import read_ontology
from ontologies.formats.phrases import guess_columns, read_phrase_table, read_phrases
from ontologies.formats.sssom import read_sssom
from tests.ontologies.formats.examples import OBO, OBO_GRAPHS, RDF_XML, SSSOM, TABLE, TURTLE


def read_all_phrases(path):
    table = read_phrase_table(path)
    return read_phrases(table, guess_columns(table))


def zipped(name, content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return stream.getvalue()


READERS = (read_ontology, read_all_phrases, read_sssom)
every_reader = pytest.mark.parametrize("read", READERS)
BAD_FILES = {
    "is empty": b"",
    "file is empty": b"\xef\xbb\xbf \r\n",
    "binary file": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
    "is a PDF": b"%PDF-1.7\n",
    "gzip file is cut off": gzip.compress(TABLE.encode())[:-12],
    "gzip file is damaged": b"\x1f\x8b" + b"x" * 30,
    "not an Excel or ODS": zipped("word/document.xml", "<a/>"),
    "cut off or damaged": zipped("xl/workbook.xml", "<a/>")[:-30],
    "workbook is cut off": zipped("xl/workbook.xml", "not XML"),
}


@every_reader
@pytest.mark.parametrize("cause", BAD_FILES)
def test_the_message_names_the_file_and_the_cause(saved, read, cause):
    with pytest.raises(FormatError, match=f"^upload.csv: .*{cause}"):
        read(saved("upload.csv", BAD_FILES[cause]))


@every_reader
def test_it_refuses_a_missing_file_and_a_folder(tmp_path, read):
    for path in (tmp_path / "gone.csv", tmp_path):
        with pytest.raises(FormatError, match="cannot be opened"):
            read(path)


@every_reader
def test_it_refuses_a_file_over_the_size_limit(saved, monkeypatch, read):
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(FormatError, match="larger than"):
        read(saved("a.csv", TABLE))


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped("xl/workbook.xml", data)])
def test_it_refuses_a_small_file_that_unpacks_to_a_huge_one(saved, monkeypatch, pack):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED", 1000)
    with pytest.raises(FormatError, match="unpacks to more than"):
        read_ontology(saved("a", pack(b"a" * 2_000_000)))


PIECES = [*(bytes([mark]) for mark in b'\0\t\n\r !"#&,:;<>[\\]{|}1\xe9'), b"", b"null", b"\xc2\x85"]


@pytest.mark.parametrize("text", [OBO, OBO_GRAPHS, RDF_XML, TURTLE, TABLE, SSSOM], ids=range(6))
@given(data=st.data())
def test_a_damaged_file_is_read_or_refused_but_never_crashes(saved, text, data):
    content = text.encode()
    edit = st.tuples(
        st.integers(0, len(content)), st.sampled_from([0, 1, 5, 40, 999]), st.sampled_from(PIECES)
    )
    for start, length, piece in data.draw(st.lists(edit, min_size=1, max_size=4)):
        content = content[:start] + piece + content[start + length :]
    path = saved("a.csv", content)
    for read in READERS:
        with suppress(FormatError):
            read(path)
