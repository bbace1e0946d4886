import csv
import io
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontologies.errors import FormatError
from ontologies.formats.sssom import read_sssom, write_sssom
from ontologies.mappings import MappingRow, MappingSet, MatchKind
from tests.ontologies.formats.examples import OBO, SSSOM

PROJECT = "urn:termloom:0b0e7a52-3c1d-4a55-9a55-5f1e2d3c4b5a:"
ROW = MappingRow(
    subject_iri=PROJECT + "group:0000012",
    subject_label="dry cough",
    object_iri="http://purl.obolibrary.org/obo/T_1",
    object_label="cough",
    kind=MatchKind.BROAD,
    author="Ada Smith",
    decided_on=date(2024, 3, 15),
    confidence=0.91,
    source_iri="http://purl.obolibrary.org/obo/t.owl",
    source_version="2024-01-01",
)
OTHER_IRIS = (
    "urn:termloom:ontology:0123456789abcdef:A%20%C3%A9",
    "http://example.org/occupation/00030d09-2b3a",
    "http://example.org/skill/00030d09-2b3a",
    "http://example.com/skill/7",
    "http://example.org/terms#Größe",
    "http://example.org/terms/12/",
    "http://example.org/term?id=1|2",
    "http://example.org/skos/1",
)
ROWS = [
    ROW,
    *(replace(ROW, object_iri=iri) for iri in OTHER_IRIS),
    *(replace(ROW, subject_label=text) for text in ("#2 molar", '3" cut', "two\nlines", "=2+2")),
    replace(ROW, denied=True),
    replace(ROW, object_iri="", object_label="", kind=MatchKind.EXACT),
    replace(ROW, subject_iri="", confidence=None, decided_on=None),
]


def written(rows, **settings):
    return write_sssom(MappingSet(iri=PROJECT + "mappings", rows=rows, **settings))


def cells_of(row, **settings):
    lines = [line for line in written([row], **settings).decode().splitlines() if line[0] != "#"]
    return next(csv.DictReader(lines, delimiter="\t"))


def read_rows(path):
    mappings, problems = read_sssom(path)
    assert problems == []
    return [replace(row, line=0) for row in mappings.rows]


def test_a_broader_term_is_the_object_of_broad_match():
    assert list(cells_of(ROW).values())[:5] == [
        *("GROUP:0000012", "dry cough", "skos:broadMatch", "T:1", "cough")
    ]


def test_no_match_is_a_row_that_names_the_ontology():
    cells = cells_of(replace(ROW, object_iri=""))
    assert (cells["object_id"], cells["object_source"]) == ("sssom:NoTermFound", "obo:t.owl")


def test_a_rejection_is_marked_not():
    assert cells_of(replace(ROW, denied=True))["predicate_modifier"] == "Not"
    with pytest.raises(ValueError, match="cannot deny"):
        written([replace(ROW, denied=True, object_iri="")])


def test_it_uses_declared_prefixes_but_never_redefines_a_built_in_one():
    row = replace(ROW, object_iri="http://example.org/t/1")
    assert cells_of(row, prefixes={"EX": "http://example.org/t/"})["object_id"] == "EX:1"
    assert cells_of(row, prefixes={"skos": "http://example.org/t/"})["object_id"] != "skos:1"


def test_the_reference_package_validates_every_kind_of_row(saved):
    from sssom.parsers import parse_sssom_table, to_mapping_set_document
    from sssom.validators import validate

    parsed = parse_sssom_table(saved("a.sssom.tsv", written(ROWS, title="Survey: spring")))
    assert not any(report.results for report in validate(parsed).values())
    # The package drops the rows that it cannot read before it validates the rest.
    assert len(to_mapping_set_document(parsed).mapping_set.mappings) == len(ROWS)
    found = {parsed.converter.expand(curie) for curie in parsed.df["object_id"]}
    assert found >= set(OTHER_IRIS)


def test_an_export_reads_back_unchanged(saved):
    path = saved("a.tsv", written(ROWS, title="Survey: #1, “spring”"))
    assert read_rows(path) == ROWS
    assert read_sssom(path)[0].title == "Survey: #1, “spring”"


TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0\r"), max_size=12).map(str.strip)
IRIS = st.text("aB1_:/#%é|'. ", min_size=1, max_size=8).map("http://example.org/{}".format)


@given(
    rows=st.lists(
        st.builds(
            MappingRow,
            subject_iri=IRIS,
            subject_label=TEXTS,
            object_iri=IRIS,
            object_label=TEXTS,
            kind=st.sampled_from(MatchKind),
            denied=st.booleans(),
            decided_on=st.none() | st.dates(),
            confidence=st.none() | st.integers(0, 10_000).map(lambda part: part / 10_000),
        ),
        min_size=1,
        max_size=4,
    ),
    title=TEXTS,
)
def test_any_mapping_survives_the_round_trip(saved, rows, title):
    assert read_rows(saved("a.tsv", written(rows, title=title))) == rows


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_it_reads_a_file_that_a_spreadsheet_saved_again(saved, separator, encoding):
    stream = io.StringIO()
    rows = [line.split("\t") for line in SSSOM.replace("0.5", "0,5").splitlines()]
    csv.writer(stream, delimiter=separator).writerows([*row, *[""] * 6][:6] for row in rows)
    resaved = read_rows(saved("b.csv", stream.getvalue().encode(encoding)))
    assert resaved == read_rows(saved("a.tsv", SSSOM))
    assert resaved[0].subject_iri == "http://example.org/mine/1"


def test_it_reads_a_workbook_with_many_prefixes(saved, workbook):
    prefixes = "".join(f"#   P{n}: http://example.org/{n}/\n" for n in range(80))
    lines = SSSOM.replace("#   T:", prefixes + "#   T:").splitlines()
    path = saved("a.xlsx", workbook(a=[line.split("\t") for line in lines]))
    assert read_rows(path) == read_rows(saved("a.tsv", SSSOM))


@pytest.mark.parametrize("day", ["15/03/2024", "3/15/2024", "15.3.2024", "2024/03/15 00:00"])
def test_it_reads_a_date_that_can_mean_only_one_day(saved, day):
    [row] = read_rows(saved("a.tsv", SSSOM.replace("2024-03-15", day)))
    assert row.decided_on == date(2024, 3, 15)


def test_an_unclear_date_is_reported_and_the_mapping_is_kept(saved):
    mappings, [problem] = read_sssom(saved("a.tsv", SSSOM.replace("2024-03-15", "3/4/2024")))
    assert [row.decided_on for row in mappings.rows] == [None]
    assert "“3/4/2024”" in problem.cause


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("X:1,a,skos:exactMatch,T:1,semapv:LexicalMatching,", "“X:1” has no prefix"),
        ("NO:1,a,T:causes,T:1,semapv:LexicalMatching,", "no kind of match"),
        ("NO:1,a,skos:exactMatch,,semapv:LexicalMatching,", "no object_id"),
        ("NO:1,a,skos:exactMatch,T:1,semapv:LexicalMatching,95", "from 0 to 1"),
        ("NO:1,a,skos:exactMatch,T:1", "no mapping_justification"),
    ],
)
def test_a_bad_row_is_listed_and_the_rest_are_read(saved, row, cause):
    mappings, [problem] = read_sssom(saved("a.tsv", SSSOM + row.replace(",", "\t")))
    assert (len(mappings.rows), problem.line) == (1, 8)
    assert cause in problem.cause


def test_an_unknown_modifier_is_never_read_as_a_match(saved):
    content = written([replace(ROW, denied=True)]).replace(b"\tNot\t", b"\tNever\t")
    mappings, [problem] = read_sssom(saved("a.tsv", content))
    assert not mappings.rows
    assert "“Never”" in problem.cause


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("phrase,count\ncough,2\n", "lacks the columns subject_id, predicate_id, object_id"),
        ("cough\nfever\n", "lacks the columns"),
        (OBO, "this is OBO"),
        (SSSOM[SSSOM.index("subject_id") :], "no curie_map"),
        (SSSOM[: SSSOM.index("NO:1")], "line 6: there is a header but no mappings"),
        (SSSOM.replace("Coughs", "a: b"), "line 4: .* not valid YAML"),
    ],
    ids=range(6),
)
def test_it_refuses_a_file_that_holds_no_readable_mappings(saved, content, message):
    with pytest.raises(FormatError, match=f"^mine.tsv.*{message}"):
        read_sssom(saved("a", content), name="mine.tsv")
