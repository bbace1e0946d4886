import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from termloom.cli import main
from tests.models_ml.conftest import encoder  # noqa: F401
from tests.prerequisites import shared_file

TERMS = "id\tlabel\tparent\nT:1\tsymptom\t\nT:2\tcough\tT:1\nT:3\tfever\tT:1\nT:4\tcafé\t\n"
ALIGN = ["align", "terms.tsv", "phrases.tsv"]
LEXICAL = [*ALIGN, "--lexical"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path / "home"))
    write("terms.tsv", TERMS)
    write("phrases.tsv", "group\tphrase\ng1\tcoughing\ng2\tfevers\ng1\tdry cough\n")


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline=""), delimiter="\t"))


def in_new_process(*arguments, **environment):
    """Run the command, then list the packages that it imported on the last line."""
    code = (
        "import atexit, sys; from termloom.cli import main;"
        "atexit.register(lambda: print(*sys.modules)); sys.exit(main())"
    )
    return subprocess.run(
        [sys.executable, "-c", code, *arguments],
        env=os.environ | environment,
        capture_output=True,
        encoding="utf-8",
    )


def test_table_goes_to_standard_output_and_progress_to_standard_error(capsys):
    assert main([*LEXICAL, "--top", "1"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("group\trank\ttarget_id\ttarget_label\tconfidence\t")
    assert [list(row.values())[:4] for row in rows_of(out)] == [
        ["g1", "1", "T:2", "cough"],
        ["g2", "1", "T:3", "fever"],
    ]
    assert "100%" in err


def test_branch_narrows_the_candidates(capsys):
    assert main([*LEXICAL, "--branch", "T:1"]) == 0
    assert {row["target_id"] for row in rows_of(capsys.readouterr().out)} == {"T:1", "T:2", "T:3"}


def test_each_phrase_is_its_own_group_with_its_text_unchanged(capsys):
    write("phrases.tsv", 'phrase\nNA\n=2+2\n"3"" cut"\n"two\nlines"\nnaïve\nNA\n')
    assert main([*LEXICAL, "--top", "1"]) == 0
    groups = [row["group"] for row in rows_of(capsys.readouterr().out)]
    assert groups == ["NA", "=2+2", '3" cut', "two\nlines", "naïve"]


def test_bad_rows_are_reported_and_the_rest_ranked(capsys):
    write("phrases.tsv", "phrase\tcount\ncough\t2\nfever\tmany\n")
    assert main(LEXICAL) == 0
    out, err = capsys.readouterr()
    assert {row["group"] for row in rows_of(out)} == {"cough"}
    assert "phrases.tsv, line 3" in err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["align", "absent.obo", "phrases.tsv"], "absent.obo"),
        (["align", "terms.tsv", "absent.csv"], "absent.csv"),
        ([*LEXICAL, "--branch", "T:9"], "T:9 is not a term"),
        ([*LEXICAL, "-o", "nowhere/out.tsv"], "no folder nowhere"),
        ([*LEXICAL, "-o", "."], "is a folder"),
        ([*LEXICAL, "-o", "phrases.tsv"], "one of the inputs"),
    ],
)
def test_wrong_argument_is_explained(capsys, arguments, message):
    assert main(arguments) == 1
    out, err = capsys.readouterr()
    assert not out
    assert message in err


def test_failed_write_keeps_the_earlier_file(capsys, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    write("out.tsv", "earlier")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert main([*LEXICAL, "-o", "out.tsv"]) == 1
    assert "out.tsv could not be written: No space left" in capsys.readouterr().err
    assert Path("out.tsv").read_text() == "earlier"
    assert not list(Path().glob("*.part"))


def test_encoder_that_cannot_be_downloaded_fails_clearly(tmp_path):
    empty = str(tmp_path / "hub")
    done = in_new_process(*ALIGN, "-o", "out.tsv", HF_HUB_OFFLINE="1", HF_HUB_CACHE=empty)
    assert done.returncode == 1
    assert "could not be downloaded" in done.stderr and "--lexical" in done.stderr
    assert "Traceback" not in done.stderr
    assert not Path("out.tsv").exists()


@pytest.mark.usefixtures("encoder")
def test_cold_and_warm_runs_write_the_same_bytes_without_django_or_torch():
    for name, seed in (("cold", "1"), ("warm", "2")):
        done = in_new_process(*ALIGN, "-o", name, PYTHONHASHSEED=seed)
        assert done.returncode == 0
        assert ("Encoding" in done.stderr) == (name == "cold")
        assert {"django", "torch"}.isdisjoint(done.stdout.split())
    assert Path("cold").read_bytes() == Path("warm").read_bytes()


def test_changed_ontology_is_indexed_again(capsys):
    main(LEXICAL)
    write("terms.tsv", TERMS.replace("cough", "coughing fit"))
    main(LEXICAL)
    assert "coughing fit" in capsys.readouterr().out


def test_help_loads_no_heavy_library():
    done = in_new_process("align", "--help")
    assert "--lexical" in done.stdout
    assert {"numpy", "django", "onnxruntime"}.isdisjoint(done.stdout.split())


@pytest.mark.usefixtures("encoder")
def test_real_ontology_is_ranked_at_least_as_well_as_by_the_best_peer():
    suite = shared_file("bench/suites/anatomy")
    ontology = shared_file("bench/ontologies/human-anatomy.owl.gz")
    assert main(["align", str(ontology), str(suite / "phrases.tsv"), "--top", "1", "-o", "o"]) == 0
    firsts = {row["group"]: row["target_id"] for row in rows_of(Path("o").read_text("utf-8"))}
    gold = [row for row in rows_of((suite / "gold.tsv").read_text("utf-8")) if row["target_ids"]]
    right = sum(firsts[row["group"]] in row["target_ids"].split("|") for row in gold)
    assert right / len(gold) >= 0.893


def firsts(capsys, *options):
    assert main([*options, "--top", "1"]) == 0
    out, err = capsys.readouterr()
    return {row["group"]: row["target_id"] for row in rows_of(out)}, err


def test_level_answers_with_ancestors(capsys):
    assert firsts(capsys, *LEXICAL, "--level", "1")[0] == {"g1": "T:1", "g2": "T:1"}
    assert main([*LEXICAL, "--level", "3"]) == 1
    assert "no level 3" in capsys.readouterr().err


def test_decisions_teach_and_an_unknown_term_is_reported_with_its_line(capsys):
    write("decisions.tsv", "phrase\ttarget_id\nfevers\tT:4\ncoughing\tT:99\n")
    found, err = firsts(capsys, *LEXICAL, "--decisions", "decisions.tsv")
    assert found == {"g1": "T:2", "g2": "T:4"}
    assert "decisions.tsv, line 3: The term “T:99” is unknown" in err


def test_an_ontology_as_the_source_keeps_its_ids(capsys):
    stanzas = ['id: S:1\nname: tussis\nsynonym: "cough" EXACT []', "id: S:2\nname: fever"]
    stanzas.append("id: S:3\nname: cough\nis_obsolete: true")
    write("source.obo", "".join(f"[Term]\n{stanza}\n\n" for stanza in stanzas))
    found, _ = firsts(capsys, "align", "terms.tsv", "source.obo", "--lexical")
    assert found == {"S:1": "T:2", "S:2": "T:3"}


def test_a_method_of_the_paper_ranks_with_a_corpus(capsys):
    write("phrases.tsv", "phrase\ncough\nfever\n")
    write("corpus.txt", "A cough is no fever.\n")
    found, _ = firsts(capsys, *ALIGN, "--method", "flat-logistic", "--corpus", "corpus.txt")
    assert found == {"cough": "T:2", "fever": "T:3"}


@pytest.mark.parametrize(
    "options",
    ["--lexical --tune", "--method string --tune", "--corpus c.txt", "--method lda", "--level 0"],
)
def test_options_that_do_not_go_together_are_refused(options):
    with pytest.raises(SystemExit, match="2"):
        main([*ALIGN, *options.split()])


@pytest.mark.usefixtures("encoder")
def test_tuning_runs_once_and_gives_the_same_bytes_from_any_cache(capsys, monkeypatch):
    outputs = []
    for home, tunes in [("one", True), ("one", False), ("two", True)]:
        monkeypatch.setenv("TERMLOOM_HOME", home)
        assert main([*ALIGN, "--tune"]) == 0
        out, err = capsys.readouterr()
        assert ("Tuning on the ontology" in err) == tunes
        outputs.append(out)
    assert len(set(outputs)) == 1
