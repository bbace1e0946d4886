import subprocess
import sys
from itertools import pairwise

import pytest

from models_ml.alignment.classic import METHODS, costs
from models_ml.alignment.classic.fitting import check_fits, fit_method
from models_ml.alignment.examples import Example
from ontologies.errors import InputError

GROUPS = [["Air leak", "flat tyre"], ["dead battery"], ["rusty bell", "mute bell"]]
PHRASES = [phrase for group in GROUPS for phrase in group]
HIERARCHIES = ["flat-logistic", "top-down-logistic", "combined-logistic"]
# Each hierarchy and each classifier once.
SAMPLE = ["flat-svm", "top-down-forest", "combined-logistic", "combined-cnn", "string", "embedding"]


@pytest.fixture
def fit(cache, faults):
    def make(name, index=faults, **options):
        return fit_method(name, index, **{"cache": cache, "phrases": PHRASES, **options})

    return make


def firsts(method, groups, **options):
    return [candidates[0].term_id for candidates in method.rank(groups, **options)]


def confidences(method, group, **options):
    return {each.term_id: each.confidence for each in method.rank([group], top=99, **options)[0]}


@pytest.mark.parametrize("name", METHODS)
def test_it_finds_the_term_at_any_depth_and_its_ancestor_at_a_level(fit, name):
    method = fit(name)

    assert firsts(method, GROUPS) == ["puncture", "battery", "bell"]
    assert firsts(method, GROUPS, level=1) == ["wheel", "light", "bell"]
    assert firsts(method, GROUPS[:2], level=2) == ["tyre", "lamp"]
    assert set(confidences(method, ["dim lamp"], level=3)) == {"puncture", "bald", "battery"}
    assert set(confidences(method, ["dim lamp"], level=0)) == {"fault"}
    assert len(method.version) <= 60
    for candidates in method.rank(GROUPS, top=4):
        values = [each.confidence for each in candidates]
        assert len(values) == 4
        assert all(high >= low for high, low in pairwise([1, *values, 0]))


@pytest.mark.parametrize("name", SAMPLE)
def test_it_gives_the_same_output_from_an_empty_cache(fit, name, tmp_path):
    one, other = fit(name), fit(name, cache=tmp_path, phrases=PHRASES[::-1])
    other.rank(GROUPS, level=2)

    assert one.version == other.version
    assert one.rank(GROUPS) == other.rank(GROUPS)


@pytest.mark.parametrize("name", SAMPLE)
@pytest.mark.parametrize(
    "entries",
    [
        {"a": ("", "apple")},
        {"a": ("", "apple"), "b": ("", "pear"), "c": ("", "plum")},
        {"a": ("c", "apple"), "b": ("a", "pear"), "c": ("b", "plum")},
        {"a": ("b", "apple"), "b": ("a", "pear"), "c": ("", "plum"), "d": ("c", "?")},
    ],
    ids=["one term", "no hierarchy", "a cycle", "a cycle and a tree"],
)
def test_it_ranks_every_term_of_a_tiny_ontology(fit, index_of, name, entries):
    (candidates,) = fit(name, index_of(entries), phrases=[]).rank([["apple"]])

    assert candidates[0].term_id == "a"
    assert {each.term_id for each in candidates} == set(entries)


@pytest.mark.parametrize("name", SAMPLE)
def test_blank_groups_get_nothing_and_unknown_words_no_confidence(fit, index_of, name):
    method = fit(name)
    empty, blank, unknown, known = method.rank([[], [" "], ["zzzzzz"], ["", "mute bell"]])

    assert empty == blank == method.rank([]) == []
    assert {(each.confidence, each.voters) for each in unknown} == {(0, ())}
    assert (known[0].term_id, known[0].voters) == ("bell", (1,))
    wordless = fit(name, index_of({"a": ("", "?"), "b": ("", "!")}), phrases=[])
    assert confidences(wordless, ["apple"]) == {"a": 0, "b": 0}


@pytest.mark.parametrize("name", HIERARCHIES)
def test_a_term_with_two_parents_collects_from_both(fit, name):
    method = fit(name)

    parents = confidences(method, ["lost reflector"], level=1)
    assert min(parents["wheel"], parents["light"]) > 0.3
    assert confidences(method, ["lost reflector"], level=2)["reflector"] > 0.8


def test_only_top_down_depends_on_choices_above_the_parent(fit):
    flat, top_down, combined = map(fit, HIERARCHIES)

    # Nothing is under the bell, so whatever goes there is lost to deeper levels.
    assert sum(confidences(flat, ["mute bell"], level=2).values()) == pytest.approx(1)
    assert sum(confidences(combined, ["mute bell"], level=2).values()) < 0.1
    parents = confidences(flat, ["mute bell"], level=2)
    assert confidences(combined, ["mute bell"], level=3)["battery"] == pytest.approx(
        parents["lamp"]
    )
    assert sum(confidences(top_down, ["mute bell"], level=3).values()) < 0.1


def test_the_vote_weighs_each_phrase_by_its_probabilities(fit):
    method, group = fit("combined-logistic"), ["silent bell", "dead battery", "rusty bell"]
    alone = [confidences(method, [phrase]) for phrase in group]

    bell, battery = method.rank([group], top=2)[0]

    assert bell.confidence == pytest.approx(sum(each["bell"] for each in alone) / 3, abs=1e-5)
    assert (bell.label, bell.voters, bell.exact) == ("silent bell", (0, 2), True)
    assert (battery.label, battery.voters, battery.exact) == ("empty battery", (1,), False)


def test_a_group_may_span_several_chunks(fit):
    groups = [["mute bell"] * 300, ["dead battery"] * 300, ["air leak"]]

    assert firsts(fit("combined-logistic"), groups) == ["bell", "battery", "puncture"]


@pytest.mark.parametrize("name", ["combined-logistic", "string", "embedding"])
def test_matched_phrases_count_as_names(fit, name):
    examples = [Example(("no ding", "ding gone"), ("bell",)), Example(("clunk",), ("elsewhere",))]
    method = fit(name, examples=examples)

    assert firsts(method, [["ding gone"]]) == ["bell"]
    assert method.version != fit(name).version


def test_a_corpus_teaches_words_that_the_ontology_lacks(fit):
    corpus = [f"{word} gong bell {n}" for word in ("silent", "mute", "rusty") for n in range(30)]

    assert max(confidences(fit("embedding"), ["gong"]).values()) == 0
    assert firsts(fit("embedding", corpus=corpus), [["gong"]]) == ["bell"]


def test_the_string_baseline_allows_two_edits_and_averages_over_names(fit, index_of):
    index = index_of({"a": ("", "puncture"), "b": ("", "corrosion", "rust")})
    method = fit("string", index)

    assert confidences(method, ["punktur"]) == pytest.approx({"a": 1, "b": 0})
    assert confidences(method, ["punktr"]) == {"a": 0, "b": 0}
    assert confidences(method, ["rust"]) == pytest.approx({"a": 0, "b": 0.5})


@pytest.mark.parametrize("name", SAMPLE)
def test_progress_only_rises_and_can_cancel(fit, name, monkeypatch):
    monkeypatch.setattr(costs, "REPORT_EVERY", 0)
    shares = []
    fit(name, progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit(name, progress=cancel)


def test_it_refuses_what_the_memory_cannot_hold_before_it_starts(
    fit, faults, tmp_path, monkeypatch
):
    limit = tmp_path / "memory.max"
    limit.write_text("500000000\n")
    monkeypatch.setattr(costs, "CONTAINER_LIMITS", [limit])

    check_fits("combined-logistic", faults)
    with pytest.raises(InputError, match=r"CNN.* GB of memory, and this machine has 0\.5 GB"):
        fit("combined-cnn", cache=tmp_path / "cache")
    assert not (tmp_path / "cache").exists()


def test_it_refuses_what_would_take_too_long_at_that_level(fit, index_of, monkeypatch):
    monkeypatch.setattr(costs, "MAX_SECONDS", 1)
    index = index_of({str(n): (str(n % 2) * (n > 1), f"w{n}") for n in range(5_000)})

    check_fits("flat-logistic", index, level=1)
    with pytest.raises(InputError, match=r"5,000 terms at any depth .* minutes to train"):
        check_fits("flat-logistic", index)
    with pytest.raises(InputError, match="smaller corpus"):
        check_fits("flat-logistic", index, level=1, corpus=["long text " * 100_000])


def test_it_names_an_unknown_method_or_level(fit, faults):
    with pytest.raises(InputError, match="no method “lda”"):
        check_fits("lda", faults)
    with pytest.raises(InputError, match="no level 9"):
        fit("string").rank(GROUPS, level=9)


def test_importing_loads_no_heavy_library():
    code = "import sys, models_ml.alignment.classic.fitting; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()

    assert not {"sklearn", "torch", "gensim"} & set(loaded)
