import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from models_ml.extraction import tokens
from models_ml.extraction.candidates import Candidates, find_candidates
from models_ml.extraction.mentions import Matcher, folded, snippet
from models_ml.extraction.search import absent_seeds
from models_ml.extraction.shortlist import shortlist
from models_ml.extraction.tokens import concatenated, passages, tokenise
from models_ml.progress import ignore_progress
from tests.household import notes


def candidates(texts):
    return find_candidates(tokenise(texts), ignore_progress)


def mentions(phrases, text):
    return [text[start:end] for start, end, _ in Matcher(phrases).mentions(text)]


def test_candidates_are_whole_phrases():
    found = candidates(notes())
    assert {"leaking tap", "black mould"} <= set(found.texts)
    assert not {"leaking", "mould", "of leaking tap", "repair the"} & set(found.texts)


def test_spellings_are_folded_but_other_words_are_not(encoder):
    texts = [
        "flu-like, Flu like, flu-like",
        "window, " * 9,
        "windwo, windows, hope, " * 2,
        "hope, " * 9,
        "hype",
    ]
    found = shortlist(candidates(texts), [], encoder)
    counted = dict(zip(map(tuple, found.spellings), found.counts.tolist(), strict=True))
    assert counted[("flu-like", "Flu like")] == 3
    assert counted[("window", "windwo")] == 11
    assert {("windows",), ("hype",)} < counted.keys()


def test_adding_and_removing_passages_gives_the_same_as_starting_anew():
    texts = notes()
    first = tokenise(["gone, gone, gone", *texts[:20]])
    joined = concatenated([first.only(first.sizes != first.sizes[0]), tokenise(texts[20:])])
    found, anew = (
        Candidates.unpack(find_candidates(joined, ignore_progress).pack()),
        candidates(texts),
    )
    assert (found.spellings, found.counts.tolist()) == (anew.spellings, anew.counts.tolist())


def test_mentions_are_whole_words_and_the_longest_wins():
    text = "Orgasm, GAS; severe back-pain, café pain. HER2- 胃痛です"
    phrases = ["gas", "pain", "severe back pain", "back", "cafe", "HER2-", "胃痛"]
    assert mentions(phrases, text) == ["GAS", "severe back-pain", "café", "pain", "HER2-", "胃痛"]


def test_accents_and_vowel_signs_stay_in_their_word():
    text = unicodedata.normalize("NFD", "Übelkeit, Müdigkeit, rosée, सिरदर्द, बुखार")
    (_, stored), *_ = passages(text)
    assert sorted(candidates([stored]).texts) == [
        "Müdigkeit",
        "rosée",
        "Übelkeit",
        "बुखार",
        "सिरदर्द",
    ]
    assert mentions(["rose", "mudigkeit", "ब"], stored) == ["Müdigkeit"]


def test_a_phrase_goes_on_over_a_wrapped_line_but_not_a_blank_one():
    wrapped = "and all through the night that followed it, back\npain.\n"
    assert "back pain" in candidates([wrapped]).texts
    assert mentions(["back pain"], f"{wrapped}I will be back\n\nPain is gone") == ["back\npain"]


def test_a_seed_within_a_longer_seed_occurs():
    assert absent_seeds(["back pain", "pain", "gout"], ["my back pain"]) == ["gout"]


@given(st.text())
def test_any_text_keeps_its_offsets(text):
    assert len(folded(text)) == len(text)
    words = [word for word in text.split()[:3] if unicodedata.is_normalized("NFC", word)]
    for mention in Matcher(words).mentions(text):
        assert " ".join(folded(snippet(text, mention)[1]).split()) in [
            " ".join(folded(w).split()) for w in words
        ]
    assert candidates([text]).counts.min(initial=1) > 0


@given(st.text("ab. \n", max_size=30), st.integers(1, 900))
def test_passages_add_up_to_the_text(piece, times):
    text = piece * times
    cut = list(passages(text))
    assert "".join(each for _, each in cut) == text
    assert all(
        text.startswith(each, at) and len(each) <= tokens.LONGEST_PASSAGE for at, each in cut
    )
