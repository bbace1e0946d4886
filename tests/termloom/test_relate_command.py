from functools import partial
from pathlib import Path

import pytest

from models_ml.relations.bolt import method as bolt
from models_ml.relations.bolt.settings import Settings
from termloom.cli import main
from tests.termloom.test_align_command import in_new_process, rows_of, write
from tests.termloom.test_group_commands import folder  # noqa: F401

WHOLES = {"bicycle": "vehicle", "car": "vehicle", "violin": "instrument", "piano": "instrument"}
PARTS = {
    "pedal": "bicycle",
    "saddle": "bicycle",
    "bonnet": "car",
    "bumper": "car",
    "scroll": "violin",
    "keyboard": "piano",
}
CONCEPTS = (
    "label\tdefinition\tsynonyms\nvehicle\tA means of travel.\t\ninstrument\tA maker of music.\t\n"
    + "".join(f"{name}\tA {kind} that people own.\t{name[:3]}s\n" for name, kind in WHOLES.items())
    + "".join(f"{name}\tA piece that is part of a {whole}.\tbit\n" for name, whole in PARTS.items())
)
EXAMPLES = (
    "head,relation,tail\npedal,Part of,bicycle\nbonnet,part_of,car\n"
    "bicycle,subClassOf,vehicle\nviolin,is a,instrument\n"
)
SOURCE = "[Typedef]\nid: R:1\nname: part of\n" + "".join(
    f"\n[Term]\nid: S:{whole}\nname: {whole}\n\n[Term]\nid: S:{part}\nname: {part}\n"
    f'def: "A piece that is part of a {whole}." []\nrelationship: R:1 S:{whole}\n'
    for part, whole in [("leaf", "tree"), ("roof", "house"), ("page", "book"), ("toe", "foot")]
)


def run(*options, **files):
    files = {"examples": EXAMPLES, "concepts": CONCEPTS} | files
    for name, text in files.items():
        if text is not None:
            write(f"{name}.txt", text)
            options += (f"--{name.replace('_', '-')}", f"{name}.txt")
    return main(["relate", "-o", "out.tsv", *options])


def relate(*options, **files):
    assert run(*options, **files) == 0
    return rows_of(Path("out.tsv").read_text("utf-8"))


def edges(rows):
    return [(row["head"], row["relation"], row["tail"]) for row in rows]


def test_it_finds_edges_under_the_names_as_first_spelt_with_their_evidence():
    rows = relate()
    sure = rows[:6]  # As many as the definitions state beyond the examples.
    assert {("saddle", "Part of", "bicycle"), ("car", "subClassOf", "vehicle")} <= set(edges(sure))
    assert {row["relation"] for row in rows} == {"Part of", "subClassOf"}
    assert "part of a bicycle" in next(row for row in sure if row["head"] == "saddle")["evidence"]
    confidences = [float(row["confidence"]) for row in rows]
    assert confidences == sorted(confidences, reverse=True)


def test_every_pair_id_gets_one_row_with_its_labels_as_typed(capsys):
    pairs = (
        "id,head,tail\n007,SADDLE,bics\n7,saddle,bicycle\nb,kite,car\nc,car,Car\nd,car,\n"
        "7,piano,car\ne,piano,instrument\n"
    )
    rows = {row["id"]: row for row in relate(pairs=pairs)}
    assert list(rows) == ["007", "7", "b", "c", "d", "e"]
    assert edges(rows[key] for key in ("007", "7", "c", "d", "e")) == [
        ("SADDLE", "Part of", "bics"),
        ("saddle", "Part of", "bicycle"),
        ("car", "none", "Car"),
        ("car", "none", ""),
        ("piano", "subClassOf", "instrument"),
    ]
    assert float(rows["d"]["confidence"]) == 0
    err = capsys.readouterr().err
    assert "pairs.txt, line 6: There is no tail. It is answered with none" in err
    assert "pairs.txt, line 7: The id “7” is already on line 3." in err
    assert "gives no single definition for “kite”." in err


def test_without_concepts_the_sentences_tell_the_types():
    examples = (
        "head,relation,tail,sentence\n"
        "rain,causes,floods,Heavy rain causes floods.\nfire,causes,smoke,A fire causes smoke.\n"
        "Paris,lies in,France,Paris lies in France.\nRome,lies in,Italy,Rome lies in Italy.\n"
    )
    pairs = (
        "head,tail,sentence\nfrost,cracks,Frost causes cracks.\nOslo,Norway,Oslo lies in Norway.\n"
    )
    rows = relate(examples=examples, pairs=pairs, concepts=None)
    assert [(row["id"], row["relation"]) for row in rows] == [("1", "causes"), ("2", "lies in")]


@pytest.mark.parametrize("options", [[], ["--lexical"], ["--method", "bolt-k"]], ids=" ".join)
def test_one_example_of_one_type_is_enough(options, monkeypatch):
    brief = partial(bolt.BoltK, settings=Settings(rounds=1, steps=8))
    monkeypatch.setattr(bolt, "BoltK", brief)
    given = {"examples": "pedal, part of, bicycle"}
    (row,) = relate(*options, **given, pairs="head,tail\nsaddle,bicycle\n")
    assert row["relation"] == "part of"
    found = {row["relation"] for row in relate(*options, **given)}
    assert found == {"part of"} or (not found and "bolt-k" in options)  # It may be sure of none.


def test_examples_that_cannot_be_used_are_reported_with_their_lines(capsys):
    bad = "sadle,part of,bicycle\nbit,part of,car\ncar,part of,CAR\n"
    bad += "vehicle,kind of,bicycle\nzzz,r,car\n"
    assert relate("--lexical", examples=EXAMPLES + bad) == relate("--lexical")
    reports = [line for line in capsys.readouterr().err.splitlines() if "left out" in line]
    assert [line.removesuffix(" The row is left out.") for line in reports] == [
        f"termloom: examples.txt, line {line}: {cause}"
        for line, cause in enumerate(
            [
                "“sadle” is not a concept in concepts.txt. The nearest label is “saddle”.",
                "“bit” may be “pedal” or “saddle” or “bonnet”.",
                "The head and the tail are the same concept.",
                "It would make “vehicle” a kind of itself.",
                "“zzz” is not a concept in concepts.txt.",
            ],
            6,
        )
    ]


def test_an_exact_label_wins_over_another_case_and_over_a_synonym(capsys):
    concepts = CONCEPTS + "CAR\tA receptor.\tpedal\ncar\tAnother thing.\t\n"
    examples = EXAMPLES + "CAR,part of,car\nCar,part of,pedal\n"
    assert relate("--lexical", concepts=concepts, examples=examples)
    err = capsys.readouterr().err
    assert "line 7: “Car” may be “car” or “CAR”." in err
    assert err.count("left out") == 1
    assert "“car” has several definitions" in err


def test_described_types_give_the_spelling_and_bad_ones_are_reported(capsys):
    types = (
        "name,inverse,symmetric,transitive\npart-of,has part,,yes\nPart of,,,\nholds,Has part,,\n"
        "near,far,yes,\nis a,,yes,\nunrelated,,,\nhas part,,yes,\n"
    )
    found = {row["relation"] for row in relate("--lexical", types=types)}
    assert {"part-of"} <= found <= {"part-of", "has part", "subClassOf"}
    err = capsys.readouterr().err
    for report in (
        "line 3: “Part of” is described on line 2.",
        "line 4: The inverse of “has part” is already “part-of”.",
        "line 5: “near” is symmetric",
        "line 6: “is a” is the hierarchy",
        "line 7: “None” and “unrelated” say that no type fits",
        "line 8: The inverse of “has part” is already “part-of”.",
    ):
        assert f"types.txt, {report}" in err


def test_a_corpus_gives_edges_between_concepts_without_definitions():
    corpus = "".join(f"The {part} is part of the {whole}.\n\n" for part, whole in PARTS.items())
    concepts = "label\n" + "\n".join([*PARTS, *WHOLES, "vehicle", "instrument"])
    rows = relate(concepts=concepts, corpus=corpus)
    assert "bumper is part of" in rows[edges(rows).index(("bumper", "Part of", "car"))]["evidence"]


def test_it_says_whether_the_source_was_used(capsys):
    assert relate(source=SOURCE, source_corpus="A leaf is part of a tree.")
    assert "The source source.txt was " in capsys.readouterr().err


def test_pairs_of_no_known_type_go_to_their_own_file():
    relate("--new-types", "new.tsv")
    header = Path("new.tsv").read_text("utf-8").splitlines()[0]
    assert header == "new_type\twording\tconfidence\thead\ttail\tevidence"


@pytest.mark.parametrize(
    ("options", "files", "cause"),
    [
        ([], {"examples": "kite, part of, sky"}, "no row holds an example that can be used"),
        ([], {"examples": "car, unrelated, piano"}, "no example shows a relation"),
        ([], {"pairs": "id,head,tail\n1,car,\n"}, "no row holds a pair"),
        ([], {"pairs": "id,head\n1,car\n"}, "needs a column named tail"),
        (["--corpus", "absent.txt"], {}, "absent.txt: the file cannot be opened"),
        (["--new-types", "out.tsv"], {}, "name the same file"),
        (["--new-types", "examples.txt"], {}, "is one of the inputs"),
    ],
)
def test_bad_input_is_explained_and_leaves_the_output_intact(capsys, options, files, cause):
    write("out.tsv", "earlier")
    assert run(*options, **files) == 1
    assert cause in capsys.readouterr().err
    assert Path("out.tsv").read_text() == "earlier"


def test_types_past_the_limit_are_left_out(capsys):
    examples = "head,relation,tail\n" + "".join(f"pedal,r{n},car\n" for n in range(201))
    rows = relate("--lexical", examples=examples, pairs="id,head,tail\n1,saddle,car\n")
    assert rows[0]["relation"] != "r200"
    assert "line 202: “r200” is past the limit of 200" in capsys.readouterr().err


def test_a_source_corpus_needs_a_source(capsys):
    with pytest.raises(SystemExit, match="2"):
        run(source_corpus="Some text.")
    assert "name that too" in capsys.readouterr().err


def test_another_process_gives_the_same_rows_without_django():
    rows = relate()
    options = ["--examples", "examples.txt", "--concepts", "concepts.txt"]
    done = in_new_process("relate", *options, PYTHONHASHSEED="7")
    *table, modules = done.stdout.splitlines()
    assert rows_of("\n".join(table)) == rows
    assert "django" not in modules.split()
