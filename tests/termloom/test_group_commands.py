import random
from pathlib import Path

import pytest

from termloom.cli import main
from tests.household import GROUPS, ONTOLOGY, WASPS, listing, table, with_faults
from tests.termloom.test_align_command import in_new_process, rows_of, write


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TERMLOOM_HOME", str(tmp_path_factory.getbasetemp() / "grouping-home"))


def audit(groups, *options):
    write("groups.tsv", table(groups))
    assert main(["audit", "groups.tsv", "-o", "out.tsv", *options]) == 0
    return rows_of(Path("out.tsv").read_text("utf-8"))


def assign(groups, phrases, *options):
    write("groups.tsv", table(groups))
    write("new.tsv", listing(phrases))
    assert main(["assign", "groups.tsv", "new.tsv", "-o", "out.tsv", *options]) == 0
    return rows_of(Path("out.tsv").read_text("utf-8"))


def proposed(rows):
    return [tuple(row.values())[:4] for row in rows if float(row["confidence"]) >= 0.5]


def firsts(rows):
    return {row["phrase"]: row for row in rows if row["rank"] == "1"}


def test_audit_finds_each_kind_of_fault_and_nothing_in_sound_groups():
    rows = audit(with_faults())
    assert proposed(rows) == [
        ("merge", "dripping tap", "", "leaking tap"),
        ("reassign", "mould", "toilet is clogged", "blocked toilet"),
        ("split", "slow internet", "", ""),
    ]
    split = next(row for row in rows if row["kind"] == "split")
    assert split["leaving"] == "elevator is stuck | lift out of order | lift stuck"
    assert proposed(audit(GROUPS)) == []


def test_the_order_of_rows_and_the_cache_change_nothing():
    groups, chance = with_faults(), random.Random(1)
    shuffled = {n: chance.sample(groups[n], len(groups[n])) for n in reversed(groups)}
    assert audit(groups) == audit(shuffled) == audit(groups)


def test_assign_ranks_ten_groups_and_tells_new_concepts_from_known_ones():
    rows = assign(GROUPS, ["tap is leaking badly", "a mouse in the hall", *WASPS])
    first = firsts(rows)
    assert [row["rank"] for row in rows[:11]] == [*map(str, range(1, 11)), "1"]
    assert first["tap is leaking badly"]["group"] == "leaking tap"
    assert first["a mouse in the hall"]["group"] == "mice"
    assert [text for text, row in first.items() if float(row["new_concept"]) > 0.5] == WASPS
    total = sum(float(row["confidence"]) for row in rows[:10]) + float(rows[0]["new_concept"])
    assert total == pytest.approx(1, abs=0.001)


def test_a_phrase_that_is_in_a_group_already_goes_there():
    row = firsts(assign(with_faults(), ["Toilet is CLOGGED!"]))["Toilet is CLOGGED!"]
    assert (row["group"], float(row["confidence"]) > 0.98) == ("mould", True)


def test_the_plain_rule_goes_by_entropy_alone():
    for row in assign(GROUPS, ["tap is leaking badly", *WASPS], "--entropy", "1"):
        assert float(row["new_concept"]) == (float(row["entropy"]) > 1)
    assert len(proposed(audit(with_faults(), "--entropy", "0.001"))) > 10


def test_the_ontology_adds_evidence_both_ways():
    write("terms.tsv", ONTOLOGY)
    phrases = ["wasp nest", "tap leaking"]
    plain, told = (
        [float(row["new_concept"]) for row in firsts(assign(GROUPS, phrases, *more)).values()]
        for more in ([], ["--ontology", "terms.tsv"])
    )
    assert told[0] > plain[0]
    assert told[1] < plain[1]


@pytest.mark.parametrize("options", [[], ["--lexical"]])
@pytest.mark.parametrize(
    ("phrase", "right", "wrong"),
    [
        ("left knee ache", "left knee pain", "right knee pain"),
        ("type 2 diabetic", "type 2 diabetes", "type 1 diabetes"),
        ("hypotensive", "hypotension", "hypertension"),
    ],
)
def test_an_opposite_ranks_second_with_a_warning(phrase, right, wrong, options):
    rows = assign(GROUPS | {right: [right], wrong: [wrong]}, [phrase], *options)
    assert rows[0]["group"] == right
    assert not rows[0]["warnings"]
    assert next(row for row in rows if row["group"] == wrong)["warnings"] == "clash"


def test_one_group_works_and_says_what_is_lacking(capsys):
    one = {"all": GROUPS["mice"] + GROUPS["lost key"]}
    assert {row["kind"] for row in audit(one)} == {"split"}
    assert "only one group" in capsys.readouterr().err
    first = firsts(assign({"mice": GROUPS["mice"]}, ["mice everywhere", "slow internet"]))
    assert [float(row["new_concept"]) > 0.5 for row in first.values()] == [False, True]


def test_groups_of_one_phrase_can_only_be_merged(capsys):
    texts = ["left knee pain", "right knee pain", "Headaches", "headaches.", "lost key"]
    rows = audit({text: [text] for text in texts})
    assert proposed(rows) == [("merge", "Headaches", "", "headaches.")]
    assert "No group has two" in capsys.readouterr().err


def test_a_phrase_in_two_groups_leaves_the_one_that_it_fits_worse():
    groups = GROUPS | {"mice": [*GROUPS["mice"], "lost my keys"]}
    assert proposed(audit(groups)) == [("reassign", "mice", "lost my keys", "lost key")]


def test_thousands_of_identical_phrases_count_once():
    crowded = with_faults() | {"mice": GROUPS["mice"] + ["mice"] * 5000}
    assert audit(crowded) == audit(with_faults())
    assert len(assign(GROUPS, ["a mouse"] * 5000)) == 10


@pytest.mark.parametrize("seed", range(12))
def test_any_small_table_gives_probabilities(seed):
    chance = random.Random(seed)
    texts = [*GROUPS["mice"], "???", "…", "=2+2", "MICE", "0", "鼠"]
    groups = {
        f"g{n}": chance.sample(texts, chance.randint(1, 6)) for n in range(chance.randint(1, 4))
    }
    rows = audit(groups, "--lexical") + assign(groups, chance.sample(texts, 3), "--lexical")
    assert rows
    assert all(0 <= float(row["confidence"]) <= 1 for row in rows)


def test_a_table_without_groups_is_refused(capsys):
    write("new.tsv", listing(WASPS))
    assert main(["audit", "new.tsv"]) == main(["assign", "new.tsv", "new.tsv"]) == 1
    assert "no column of groups" in capsys.readouterr().err


def test_the_commands_load_neither_django_nor_torch():
    write("groups.tsv", table(GROUPS))
    done = in_new_process("audit", "groups.tsv")
    assert done.returncode == 0
    assert not {"django", "torch", "sklearn"} & set(done.stdout.splitlines()[-1].split())
