import gzip

import pytest

from ontologies.errors import FormatError
from ontologies.formats import relation_tables
from ontologies.formats.relation_tables import (
    read_concept_table,
    read_example_table,
    read_pair_table,
    read_type_table,
)
from tests.ontologies.formats.examples import OBO, TABLE, TURTLE

EXAMPLES = [("head", "part of", "café", ""), ("tail", "part of", "body", "")]


def cells(rows):
    return [row[1:] for row in rows.values]


def lines(rows):
    return [(problem.line, problem.cause) for problem in rows.problems]


@pytest.mark.parametrize(
    "content",
    [
        "head\trelation\ttail\nhead\tpart of\tcafé\ntail\tpart of\tbody\n",
        "Subject, Predicate, Object\nhead, part of, café\ntail, part of, body",
        "My edges\n\nTO;Relation type;FROM;who\ncafé;part of;head;me\n;;;\nbody;part of;tail;me\n",
        "head,relation,tail\r\nhead,part of,café\r\ntail,part of,body\r\n".encode("utf-16"),
        gzip.compress("head|relation|tail\nhead|part of|café\ntail|part of|body\n".encode()),
    ],
    ids=["tabs", "typed", "titled", "utf-16", "gzip"],
)
def test_examples_are_read_however_they_were_saved(saved, content):
    rows = read_example_table(saved("examples", content))
    assert (cells(rows), rows.problems, rows.assumption) == (EXAMPLES, [], "")


def test_the_sheet_with_the_examples_is_found(saved, workbook):
    book = workbook(Notes=[["About"]], Edges=[["Head", "Relation", "Tail"], *EXAMPLES])
    assert cells(read_example_table(saved("a.xlsx", book))) == EXAMPLES


@pytest.mark.parametrize("separator", ["\t", ",", ", ", "; ", " | "])
@pytest.mark.parametrize("count", [1, 2])
def test_pasted_examples_need_no_header(separator, count):
    rows = read_example_table("\n".join(separator.join(row[:3]) for row in EXAMPLES[:count]))
    assert cells(rows) == EXAMPLES[:count]
    assert [row.line for row in rows.values] == [1, 2][:count]
    assert "head, relation, tail" in rows.assumption


def test_a_pasted_line_may_have_a_sentence_that_the_others_lack():
    rows = read_example_table(
        "a\tin\tb\nc\tin\td\tThe c, they say, is in d.\ne\tin\tf\ng\tin\th\ni\tin"
    )
    assert [row.sentence for row in rows.values] == ["", "The c, they say, is in d.", "", ""]
    assert lines(rows) == [(5, "There is no tail.")]


def test_bad_examples_are_listed_with_their_lines():
    rows = read_example_table(f"head,relation,tail\na,,b\nNA,is,null\na,r,b,c\n{'a' * 1001},r,b\n")
    assert cells(rows) == [("NA", "is", "null", "")]
    assert [(line, cause[:22]) for line, cause in lines(rows)] == [
        (2, "There is no relation."),
        (4, "The row has too many c"),
        (5, "The text in “head” is "),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("head,link kind,tail\na,r,b\n", "line 1: .* needs a column named relation"),
        ("cough\nfever\n", "named head and one named relation and one named tail"),
        ("head,relation,tail\n", "no examples under it"),
        (" \n", "there are no examples"),
        (OBO, "this is OBO"),
        ("head,relation,tail\n" + "a,r,b\n" * 50_001, "line 50002: .* more than 50,000 examples"),
    ],
    ids=range(6),
)
def test_what_is_no_table_of_examples_is_refused(text, cause):
    with pytest.raises(FormatError, match=cause):
        read_example_table(text)


def test_pairs_keep_their_ids_as_text_and_their_bad_rows(saved):
    rows = read_pair_table(saved("a.csv", "id,head,tail\n007,a,b\n7,a,\n"))
    assert cells(rows) == [("007", "a", "b", "", True), ("7", "a", "", "", False)]
    assert lines(rows) == [(3, "There is no tail.")]


@pytest.mark.parametrize("header", ["head,tail\n", ""])
def test_pairs_without_ids_are_numbered(saved, header):
    rows = read_pair_table(saved("a.csv", header + "a,b\n\nc,d\n"))
    assert [row[1:4] for row in rows.values] == [("1", "a", "b"), ("2", "c", "d")]


@pytest.mark.parametrize("content", [OBO, TURTLE, TABLE], ids=range(3))
def test_an_ontology_serves_as_concepts(saved, content):
    rows = read_concept_table(saved("concepts", content))
    assert cells(rows) == [("symptôme", "", ()), ("cough", "", ("hack",))]


def test_concepts_leave_out_obsolete_rows_and_split_synonyms(saved):
    text = "Name\tDescription\tAliases\tobsolete\na\tAn a.\tx | y; z\t\nb\t\t\tTRUE\n"
    assert cells(read_concept_table(saved("a.tsv", text))) == [("a", "An a.", ("x", "y", "z"))]


def test_a_plain_list_serves_as_concepts(saved):
    rows = read_concept_table(saved("a.txt", "pain, chest\npain, back\nname\n"))
    assert [row.label for row in rows.values] == ["pain, chest", "pain, back", "name"]


def test_too_large_an_ontology_is_refused_as_concepts(saved, monkeypatch):
    monkeypatch.setattr(relation_tables, "MAX_CONCEPTS", 1)
    with pytest.raises(FormatError, match="more than 1 concepts"):
        read_concept_table(saved("a.obo", OBO))


def test_types_take_the_usual_ways_to_say_yes(saved):
    text = "Relation,Inverse of,Symmetric,Transitive\nin,holds,no,TRUE\nnear,-,x,\nby,,maybe,\n"
    rows = read_type_table(saved("a.csv", text))
    assert cells(rows) == [("in", "", "holds", False, True), ("near", "", "", True, False)]
    assert lines(rows) == [(4, "“maybe” in “symmetric” is neither yes nor no.")]
