import csv
import io
from dataclasses import replace

import openpyxl
import pytest

from curation.alignment.views import exchange
from ontologies.formats.sssom import read_sssom
from tests.curation.workshop import PHRASES, notices, run_jobs, upload

AWKWARD = ["#2 molar", "wrist # left", '3" cut', "two\nlines", "=2+2", "NA", "-ve swab"]
HEAD = """# curie_map:
#   T: http://purl.obolibrary.org/obo/T_
#   X: https://example.org/x/
subject_id\tsubject_label\tpredicate_id\tobject_id\tmapping_justification
"""


def sssom_rows(shop, **options):
    lines = shop.export("sssom", **options).decode().splitlines(keepends=True)
    return list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))


def triples(shop, **options):
    columns = ("subject_label", "predicate_id", "object_id", "predicate_modifier")
    return [tuple(filter(None, map(row.get, columns))) for row in sssom_rows(shop, **options)]


def read_back(shop, folder):
    (folder / "m.tsv").write_bytes(shop.export("sssom", rejections="on"))
    return [replace(row, line=0) for row in read_sssom(folder / "m.tsv")[0].rows]


def csv_rows(shop):
    return list(csv.DictReader(io.StringIO(shop.export("csv").decode("utf-8-sig"), newline="")))


def preview(shop, content):
    return upload(shop.client, shop.target_url("upload_mappings"), content, "earlier.tsv")


def mappings(*rows, by="ManualMappingCuration"):
    return HEAD + "".join(f"{a}\t{b}\tskos:exactMatch\t{c}\tsemapv:{by}\n" for a, b, c in rows)


def add_awkward(shop):
    table = io.StringIO()
    csv.writer(table).writerows([("phrase", "count"), *((text, 1) for text in AWKWARD)])
    shop.add_phrases(table.getvalue())


def test_broader_means_the_same_on_screen_and_in_every_format(shop):
    shop.decide("dry cough", "match", "T:2", kind="broad")
    assert "cough is broader than dry cough" in shop.card("dry cough")["html"]
    assert triples(shop) == [("dry cough", "skos:broadMatch", "T:2")]
    assert csv_rows(shop)[0]["Match"] == "skos:broadMatch"


def test_only_approved_mappings_export_unless_rejections_are_asked_for(shop):
    run_jobs("short")
    shop.decide("hot", "match", "T:4")
    shop.decide("spots", "reject", "T:2")
    shop.decide("dry cough", "unsure")
    assert triples(shop) == [("hot", "skos:exactMatch", "T:4")]
    assert triples(shop, rejections="on")[1] == ("spots", "skos:exactMatch", "T:2", "Not")
    assert [row["Term id"] for row in csv_rows(shop)] == ["", "", "T:4", ""]


def test_no_term_exports_and_undecided_does_not(shop):
    shop.decide("spots", "no_term")
    (row,) = sssom_rows(shop)
    assert row["object_id"] == "sssom:NoTermFound"
    assert row["object_source"]


def test_the_sheet_holds_each_source_row_with_its_term_ancestors_and_version(shop):
    shop.decide("dry cough", "match", "T:3")
    shop.decide("dry cough", "match", "T:4", add=True)
    header, *rows = openpyxl.load_workbook(io.BytesIO(shop.export("xlsx"))).active.values
    first = dict(zip(header, rows[0], strict=True))
    assert len(rows) == 6
    assert rows[0][:4] == ("dry cough", "dry cough", 5, "north")
    assert first["Path"] == "symptom > cough > wet cough"
    assert first["All ancestors"] == "cough (T:2) | symptom (T:1)"
    assert (first["Ontology version"], first["Group (Termloom)"]) == ("2026-01", "dry cough")


def test_text_stays_text_in_spreadsheets(shop):
    add_awkward(shop)
    cells = openpyxl.load_workbook(io.BytesIO(shop.export("xlsx"))).active["B"][5:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in AWKWARD]
    assert csv_rows(shop)[-1]["phrase"] == "'-ve swab"


@pytest.mark.parametrize("name", ["t.obo", "t.csv"])
def test_sssom_reads_back_into_another_project_unchanged(shop, outsider, name, tmp_path):
    table = "id,label,parent\nT:1,symptom,\nT:2,cough,T:1\nT:4,fever,T:1\n"
    options = {"content": table, "name": name} if name == "t.csv" else {}
    source = outsider
    source.add_ontology(**options)
    add_awkward(source)
    for text in AWKWARD[1:]:
        source.decide(text, "match", "T:2", kind="narrow")
    source.decide(AWKWARD[1], "match", "T:4", add=True)
    source.decide(AWKWARD[2], "reject", "T:4")
    source.decide(AWKWARD[0], "no_term")
    shop.project.targets.all().delete()
    shop.add_ontology(**options)
    shop.client.post(preview(shop, source.export("sssom", rejections="on")))
    assert len(triples(source, rejections="on")) == 9
    assert read_back(shop, tmp_path) == read_back(source, tmp_path)


def test_reading_ones_own_export_adds_nothing(shop):
    shop.decide("hot", "match", "T:4")
    plan = shop.client.get(preview(shop, shop.export("sssom"))).context["plan"]
    assert (plan.known, plan.decisions, plan.problems) == (1, [], [])


def test_earlier_mappings_never_overrule_or_leave_the_branch(shop):
    shop.decide("hot", "match", "T:4")
    rows = [("X:1", "hot", "T:5"), ("X:2", "spots", "T:8"), ("X:3", "dry cough", "T:2")]
    url = preview(shop, mappings(*rows))
    causes = [problem.cause for problem in shop.client.get(url).context["problems"]]
    assert "conflicts with another decision: Matched “hot” to fever" in causes[0]
    assert "not in t › symptom" in causes[1]
    shop.client.post(url)
    assert [triple[::2] for triple in triples(shop)] == [("dry cough", "T:2"), ("hot", "T:4")]


def test_a_programs_mappings_wait_to_be_checked(shop):
    shop.client.post(preview(shop, mappings(("X:1", "hot", "T:4"), by="LexicalMatching")))
    assert shop.verdicts("hot") == [("unsure", "T:4")]
    assert triples(shop) == []


def test_a_phrase_list_is_refused_as_mappings(shop):
    response = shop.client.get(preview(shop, PHRASES), follow=True)
    assert "lacks the columns subject_id, predicate_id, object_id" in notices(response)[-1]


def test_an_export_that_fails_halfway_sends_no_file(shop, monkeypatch):
    def half(stream, header, rows):
        stream.write(b"half")
        raise OSError

    monkeypatch.setitem(exchange.SHEET_WRITERS, "csv", half)
    shop.client.raise_request_exception = False
    response = shop.client.get(shop.target_url("csv"))
    assert response.status_code == 500
    assert "Content-Disposition" not in response
