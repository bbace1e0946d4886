import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontologies.errors import FormatError
from ontologies.formats.decisions import read_decisions
from ontologies.formats.sssom import write_sssom
from ontologies.mappings import MappingRow, MappingSet

IDS = ["T:1", "T:2", "http://example.org/terms#Three"]
OBO = "http://purl.obolibrary.org/obo/"


def read(folder, content):
    (folder / "d.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    rows, problems = read_decisions(folder / "d.csv", IDS)
    return [(row.phrase, row.outcome, row.term_id) for row in rows], problems


@pytest.mark.parametrize(
    "content",
    [
        "phrase\ttarget_id\nnaïve, sore\tT:1\n",
        "My decisions\n\nTarget ID;Phrase\n;\nt_1;naïve, sore\n".encode("cp1252"),
        f'phrase,Term id,note\r\n"naïve, sore",{OBO}T_1,x\r\n'.encode("utf-16"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == ([("naïve, sore", "match", "T:1")], [])


def test_each_unusable_row_is_reported_with_its_line(tmp_path):
    content = (
        "phrase,target_id,verdict\na,T:9,\nb,,\n,T:1,\nc,T:1,perhaps\nd,T:2,Reject\ne,,no term"
    )
    rows, problems = read(tmp_path, content + "\nf,T:1,unsure\n")
    assert rows == [("d", "reject", "T:2"), ("e", "no term", "")]
    assert [problem.line for problem in problems] == [2, 3, 4, 5]
    assert "T:9" in problems[0].cause


def test_sssom_teaches_only_what_people_decided(tmp_path):
    def row(label, iri, **rest):
        return MappingRow(subject_iri="", subject_label=label, object_iri=iri, **rest)

    rows = [
        row("a", IDS[2]),
        row("b", f"{OBO}T_1", denied=True),
        row("c", ""),
        row("d", f"{OBO}T_2", justification="CompositeMatching"),
    ]
    assert read(tmp_path, write_sssom(MappingSet(iri="urn:x:y", rows=rows))) == (
        [("a", "match", IDS[2]), ("b", "reject", "T:1"), ("c", "no term", "")],
        [],
    )


def test_a_list_of_phrases_is_refused_for_its_missing_column(tmp_path):
    with pytest.raises(FormatError, match="needs the column target_id"):
        read(tmp_path, "phrase\ncough\n")


@given(st.text('ab T:1,"\n;', max_size=40))
def test_any_text_gives_known_terms_or_a_clear_refusal(tmp_path_factory, body):
    try:
        rows, _ = read(tmp_path_factory.getbasetemp(), f"phrase,target_id\n{body}")
    except FormatError as error:
        assert "d.csv" in str(error)
    else:
        assert all(phrase and term in IDS for phrase, _, term in rows)
