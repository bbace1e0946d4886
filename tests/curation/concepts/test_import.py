import pytest

from curation.concepts.import_plan import plan_import
from curation.concepts.importing import phrases_import
from curation.concepts.models import Phrase
from curation.projects.models import Project, Upload
from ontologies.errors import InputError
from ontologies.formats.phrases import guess_columns, read_phrase_table
from tests.curation.workshop import PHRASES, confirm, upload


def test_a_new_project_exists_only_once_its_preview_is_confirmed(empty):
    preview = upload(empty.client, "/new/", PHRASES)
    assert "4 new phrases" in empty.client.get(preview).text
    assert Project.objects.count() == 1
    confirm(empty.client, preview, name="Autumn")
    assert Phrase.objects.of(Project.objects.get(name="Autumn")).count() == 4
    assert not Upload.objects.exists()


def test_groups_count_their_phrases_and_mentions(empty):
    empty.add_phrases(PHRASES + "hot,high fever,3,south\n")
    group = empty.group("hot")
    assert (group.size, group.mentions) == (1, 7)
    page = empty.client.get(group.get_absolute_url()).text
    assert "ward" in page
    assert "north, south" in page


def test_without_a_group_column_each_code_is_a_group(empty):
    empty.add_phrases("code,phrase\n007,cough\n7,cough\n7,coughing\n")
    groups = empty.project.groups.order_by("number")
    assert [(group.code, group.size) for group in groups] == [("007", 1), ("7", 2)]


def test_pasted_lines_are_each_a_group_and_stay_as_typed(empty):
    texts = ["NA", "None", "null", "nan", "HER2+", "HER2-", "deletion (7q)", "deletion (5q)"]
    preview = empty.client.post(empty.url("concepts:add_phrases"), {"pasted": "\r\n".join(texts)})
    confirm(empty.client, preview.url)
    assert empty.grouping() == {text: [text] for text in texts}


def test_bad_rows_are_listed_and_the_rest_import(empty):
    preview = empty.preview("phrase,count,,\ncough,,,\n,,,\nfever,many,,\n")
    page = empty.client.get(preview).text
    assert "Line 4" in page
    assert "“many” in “count”" in page
    confirm(empty.client, preview)
    assert empty.grouping() == {"cough": ["cough"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_the_encoding_is_guessed_and_not_preselected(empty, encoding):
    preview = empty.preview("phrase;count\nnaïve;2\n".encode(encoding))
    assert 'value="utf-8" selected' not in empty.client.get(preview).text
    confirm(empty.client, preview)
    assert empty.group("naïve").mentions == 2


def test_the_curator_can_overrule_every_guess(empty):
    preview = empty.preview("kaszel;żółć\nból;łokieć\n".encode("cp1250"))
    options = {"encoding": "cp1250", "separator": "semicolon", "header_line": 0}
    layout = empty.client.get(preview, options).context["layout"]
    empty.client.post(preview, options | {"layout": layout, "phrase": 1, "group": 0})
    assert empty.grouping() == {"kaszel": ["żółć"], "ból": ["łokieć"]}


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"%PDF-1.7 x", "PDF"), (b'phrase,count\n"cough,2\nfever,3\n', "line 2")],
)
def test_an_unreadable_file_is_named_with_its_cause_and_leaves_nothing(empty, content, cause):
    page = empty.client.post(upload(empty.client, "/new/", content, "notes.csv"))
    assert "notes.csv" in str(page.context["error"])
    assert cause in str(page.context["error"])
    assert Project.objects.count() == 1
    assert not Phrase.objects.exists()


def test_a_second_import_adds_no_duplicates_even_after_renaming_and_moving(shop):
    shop.decide("hot", "match", "T:4")
    shop.move(["tickly cough"], name="tickle")
    group = shop.group("spots")
    shop.client.post(shop.url("concepts:edit", group.pk), {"name": "rash", "seen": group.revision})
    before = shop.grouping()
    shop.add_phrases(PHRASES + "spots,blotches,1,north\n")
    assert shop.grouping() == before | {"rash": ["blotches", "rash on the skin"]}
    assert shop.group("hot").mentions == 4
    assert shop.verdicts("hot") == [("match", "T:4")]


def test_a_known_code_with_other_text_is_a_conflict(empty):
    empty.add_phrases("code,phrase\nA1,cough\n")
    preview = empty.preview("code,phrase\nA1,fever\nA2,rash\n")
    assert "the code “A1” already stands for “cough”" in empty.client.get(preview).text
    confirm(empty.client, preview)
    assert empty.grouping() == {"cough": ["cough"], "rash": ["rash"]}


def test_of_two_imports_planned_at_once_only_the_first_lands(empty, owner, tmp_path):
    (tmp_path / "p.csv").write_text(PHRASES)
    table = read_phrase_table(tmp_path / "p.csv")
    first, second = (plan_import(empty.project, table, guess_columns(table)) for _ in range(2))
    phrases_import(project=empty.project, actor=owner, plan=first)
    with pytest.raises(InputError, match="Another import"):
        phrases_import(project=empty.project, actor=owner, plan=second)
    assert Phrase.objects.of(empty.project).count() == 4
