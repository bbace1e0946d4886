import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from curation.concepts.models import Phrase
from curation.corpus import documents, index
from curation.corpus.documents import corpus_sample
from curation.corpus.models import Document
from curation.projects.derived import forget_project
from tests.curation.workshop import notices, run_jobs
from tests.household import FAULTS, ONTOLOGY, TENANTS, notes

TABLE = "text\n" + "\n".join(notes())


def add(shop, **files):
    sent = [
        SimpleUploadedFile(name.replace("_", "."), text.encode()) for name, text in files.items()
    ]
    shop.client.post(shop.url("corpus:add"), {"file": sent})
    run_jobs()


def screen(shop):
    return shop.client.get(shop.url("corpus:proposals")).json()


def proposed(shop, count):
    return {row["spellings"][0] for row in screen(shop)["rows"][:count]}


def seed(shop, *texts):
    shop.client.post(shop.url("corpus:add_seeds"), {"words": "\n".join(texts)})
    run_jobs()


def mark(shop, sign, text):
    row = next(row for row in screen(shop)["rows"] if row["spellings"][0] == text)
    fields = {"sign": sign, "score": row["score"], "spellings": "\t".join(row["spellings"])}
    shop.post_json(shop.url("corpus:mark"), fields)
    run_jobs("short")


def coded(shop):
    content = shop.client.get(shop.url("coding:csv")).content
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.fixture
def noted(blank):
    add(blank, notes_tsv=TABLE)
    return blank


def test_seeds_bring_their_kind_with_counts_and_snippets(noted):
    assert "characteristic terms" in screen(noted)["notice"]
    seed(noted, *FAULTS[:2], "volcano")
    shown = screen(noted)
    assert proposed(noted, 5) > set(FAULTS[2:])
    text = shown["rows"][0]["spellings"][0]
    assert f"<mark>{text}</mark>" in shown["rows"][0]["html"]
    assert f"{TABLE.count(text)} times" in shown["rows"][0]["html"]
    assert shown["marks"].count("never occurs") == 1


def test_ticks_and_crosses_rerank_the_rest_and_undo_takes_them_back(noted):
    before = screen(noted)["rows"]
    mark(noted, "tick", "Anna")
    mark(noted, "tick", "Boris")
    mark(noted, "cross", "Chen")
    assert proposed(noted, 3) > set(TENANTS[3:])
    for _ in range(3):
        noted.post_json(noted.url("corpus:undo"))
    run_jobs()
    assert screen(noted)["rows"] == before


def test_ticked_phrases_enter_review_and_their_counts_follow_the_documents(noted):
    seed(noted, "leaking tap", "volcano")
    mark(noted, "tick", "black mould")
    noted.client.post(noted.url("corpus:harvest"))
    run_jobs()
    count = TABLE.count("black mould")
    assert noted.summaries("concept") == ["black mould", "leaking tap"]
    assert f"{count} mentions in your documents" in noted.open("concept", "mould")["html"]
    assert screen(noted)["ripe"] == 0
    noted.work("concept", words="mould")
    noted.add_ontology(ONTOLOGY, branch="", name="house.tsv")
    add(noted, more_txt="Black mould again.")
    assert noted.group("black mould").mentions == count + 1
    assert "<mark>black mould</mark>" in noted.card("black mould")["html"]
    noted.client.post(
        noted.url("corpus:remove"), {"batch": noted.project.batches.earliest("pk").pk}
    )
    run_jobs()
    assert noted.group("black mould").mentions == 1
    assert Phrase.objects.get(text="leaking tap").count == 0


def test_only_new_documents_are_added_and_split_into_words(noted, monkeypatch):
    split, tokenise = [], index.tokenise
    monkeypatch.setattr(
        index, "tokenise", lambda texts: tokenise(split.extend(t := list(texts)) or t)
    )
    add(noted, notes_tsv=TABLE + "\nA new note.\nA new note.")
    assert Document.objects.of(noted.project).count() == 62
    assert split == ["A new note."] * 2


def test_a_broken_document_is_named_and_markup_stays_text(blank):
    add(blank, a_txt="<script>alert(1)</script>, odd thing, odd thing", b_pdf="%PDF-1.4 cut off")
    page = blank.client.get(blank.url("corpus:documents")).content.decode()
    assert "1 document left out" in page
    assert "<b>b.pdf</b>" in page
    document = blank.client.get(blank.url("corpus:document", Document.objects.get().pk))
    for html in (page, document.content.decode(), *(row["html"] for row in screen(blank)["rows"])):
        assert "<script>alert" not in html


def test_removing_documents_can_be_undone(noted):
    before = screen(noted)["rows"]
    noted.client.post(noted.url("corpus:remove"), {"batch": noted.project.batches.get().pk})
    run_jobs()
    assert "No documents yet" in screen(noted)["notice"]
    noted.reverse()
    run_jobs()
    assert screen(noted)["rows"] == before


def test_a_branch_gives_seeds(noted):
    noted.add_ontology(ONTOLOGY, branch="", name="house.tsv")
    fields = {"release": noted.target.release_id, "words": "plumbing"}
    said = notices(noted.client.post(noted.url("corpus:add_branch"), fields, follow=True))
    assert said[-1] == "Added 2 seeds from plumbing fault"


def test_coded_text_has_true_offsets_and_the_chart_rolls_up(house):
    text = (
        "x " * 4000
        + "A Leaking  tap? No: the kitchen tap leaks. =Blocked toilet, saw a mouse, mould."
    )
    add(house, long_txt=text)
    for name, term in {"leaking tap": "H:3", "blocked toilet": "H:4", "mice": "H:6"}.items():
        house.decide(name, "match", term)
    rows = coded(house)
    assert [(row["Text"], row["Group"], row["Term id"]) for row in rows] == [
        ("Leaking  tap", "leaking tap", "H:3"),
        ("the kitchen tap leaks", "leaking tap", "H:3"),
        ("Blocked toilet", "blocked toilet", "H:4"),
        ("saw a mouse", "mice", "H:6"),
        ("mould", "mould", ""),
    ]
    assert all(text[int(row["Start"]) : int(row["End"])] == row["Text"] for row in rows)

    def bars(**view):
        chart = house.client.get(house.url("coding:coded"), view).context["chart"]
        return [(bar.term.label, bar.mentions) for bar in chart.bars]

    assert bars() == [("plumbing fault", 3), ("pest", 1)]
    assert bars(term="H:2") == [("leaking tap", 2), ("blocked toilet", 1)]


def test_the_papers_methods_train_their_word_vectors_on_the_documents(house):
    house.set_options(method="embedding")
    run_jobs()
    before = house.card("mice")["shown"]
    add(house, notes_tsv=TABLE)
    assert corpus_sample(house.project) == notes()
    assert house.card("mice")["shown"] != before


def test_other_spellings_count_for_their_phrase(blank):
    add(blank, a_txt="broken window, " * 5 + "broken windwo, broken-window.")
    mark(blank, "tick", "broken window")
    blank.client.post(blank.url("corpus:harvest"))
    run_jobs()
    assert list(Phrase.objects.values_list("text", "count")) == [("broken window", 7)]
    assert "broken windwo" in [row["Text"] for row in coded(blank)]


def test_a_seed_is_added_as_the_documents_spell_it_and_only_once(blank):
    blank.add_phrases("code,phrase\nA1,cough\n")
    add(blank, a_txt="heartburn, " * 4 + "heart burn, " * 3 + "cough, 1,25-dihydroxyvitamin D.")
    seed(blank, "Heart-burn", "cough")
    seed(blank, "1,25-dihydroxyvitamin D")
    blank.client.post(blank.url("corpus:add_seeds"), {"words": "volcano"})
    for _ in range(2):
        blank.client.post(blank.url("corpus:harvest"))
    run_jobs()
    found = Phrase.objects.filter(group=None).values_list("text", "count")
    assert dict(found) == {"heartburn": 7, "1,25-dihydroxyvitamin D": 1}


def test_two_uploads_at_once_add_a_document_once(blank, monkeypatch):
    for _ in range(2):
        blank.client.post(blank.url("corpus:add"), {"pasted": "A note."})
    publish = documents._publish

    def after_the_other(*arguments):
        monkeypatch.undo()
        run_jobs()
        publish(*arguments)

    monkeypatch.setattr(documents, "_publish", after_the_other)
    run_jobs()
    assert Document.objects.of(blank.project).count() == 1


def test_phrases_that_are_spelt_alike_share_their_mentions(house):
    house.add_phrases("group,phrase\nmice,MICE\n")
    add(house, a_txt="mice, mice, mice")
    house.move(["mice"], to=house.group("mould").pk)
    house.decide("mice", "match", "H:6")
    house.decide("mould", "match", "H:7")
    shown = house.client.get(house.url("coding:coded")).context
    assert (shown["mentions"], shown["chart"].coded) == (3, 3)
    assert [bar.mentions for bar in shown["chart"].bars] == [3, 3]


def test_a_lost_cache_and_a_cancelled_count_are_made_good(noted):
    noted.add_phrases("phrase\nblack mould\n")
    noted.project.jobs.active().update(state="cancelled")
    forget_project(noted.project)
    for name in ("corpus:corpus", "coding:coded"):
        noted.client.get(noted.url(name))
    run_jobs()
    assert index.index_load(noted.project)
    assert Phrase.objects.get().sighting.mentions == TABLE.count("black mould")
