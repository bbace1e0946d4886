from pathlib import Path

import pytest

from termloom.cli import main
from tests.household import FAULTS, ONTOLOGY, TENANTS, listing, notes
from tests.termloom.test_align_command import rows_of, write
from tests.termloom.test_group_commands import folder  # noqa: F401


def extract(*options, seeds=()):
    write("notes.tsv", "text\n" + "\n".join(notes()))
    write("seeds.txt", listing(seeds))
    assert (
        main(
            [
                "extract",
                "notes.tsv",
                "-o",
                "out.tsv",
                *["--seeds", "seeds.txt"] * bool(seeds),
                *options,
            ]
        )
        == 0
    )
    return rows_of(Path("out.tsv").read_text("utf-8"))


@pytest.mark.parametrize(
    ("kind", "options"), [(FAULTS, []), (TENANTS, []), (FAULTS, ["--lexical"])]
)
def test_it_finds_the_phrases_of_the_seeds_kind(kind, options):
    rows = extract("--top", str(len(kind)), *options, seeds=kind[:2])
    assert rows[0]["phrase"] in kind
    assert {row["phrase"] for row in rows} > set(kind[2:])
    assert [int(row["count"]) for row in rows] == [
        " ".join(notes()).count(r["phrase"]) for r in rows
    ]


def test_a_seed_that_never_occurs_is_reported(capsys):
    assert extract(seeds=["leaking tap", "volcano"]) == extract(seeds=["leaking tap", "volcano"])
    assert "“volcano” never occurs" in capsys.readouterr().err


def test_without_seeds_it_finds_characteristic_terms():
    assert set(FAULTS) <= {row["phrase"] for row in extract("--top", "12")}


def test_a_branch_serves_as_seeds():
    write("terms.tsv", ONTOLOGY)
    rows = extract("--top", "4", "--ontology", "terms.tsv", "--branch", "H:2")
    assert {row["phrase"] for row in rows} == set(FAULTS) - {"leaking tap", "blocked toilet"}


def test_a_broken_document_is_named_and_the_rest_are_read(capsys):
    Path("notes").mkdir()
    write("notes/a.txt", "\n".join(notes()))
    write("notes/b.pdf", "%PDF-1.4 cut off")
    assert main(["extract", "notes", "--lexical"]) == 0
    out, err = capsys.readouterr()
    assert "leaking tap" in out
    assert "b.pdf is left out" in err
