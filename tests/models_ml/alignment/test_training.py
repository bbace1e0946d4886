"""Refitting and tuning, with the real encoder on an ontology so small that a few steps do."""

import pytest

from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.training import Model, Training
from models_ml.alignment.learning.trial import Score, Trial, hold_back
from models_ml.alignment.learning.tuning import forget_tuned, tuned_encoder
from models_ml.alignment.ranker import Ranker
from models_ml.progress import ignore_stages
from ontologies.terms import Ontology, Synonym, Term
from tests.words import WORDS

# Each word is a heading, with one term under it.
HEADED = [Term(w, w) for w in WORDS] + [Term(f"{w}!", f"{w} item", parents=(w,)) for w in WORDS]
NICKNAMES = dict(zip(WORDS[:20], WORDS[20:], strict=True))
NICKNAMED = Ontology(
    {w: Term(w, w, synonyms=(Synonym(nickname),)) for w, nickname in NICKNAMES.items()}
)


def train(index, examples, cache, present=Model(None)):  # noqa: B008
    groups = [each.phrases for each in examples]
    training = Training(
        index=index, groups=groups, examples=examples, level=None, cache=cache, stages=ignore_stages
    )
    return training.run(present, None, tune=False)


def test_refitting_learns_a_projects_habit_and_applies_it_to_new_words(index_of, tmp_path):
    index = index_of(*HEADED)
    examples = [Example((f"{word} piece",), (f"{word}!",)) for word in WORDS[1:]]
    outcome = train(index, examples, tmp_path)
    assert outcome.trial.won and outcome.trial.new.first > outcome.trial.present.first
    firsts = [
        Ranker(index, None, weights=weights).rank([["anchor piece"]])[0][0].term_id
        for weights in (None, outcome.model.weights)
    ]
    assert firsts == ["anchor", "anchor!"]


def test_many_no_terms_lower_the_confidence_of_loose_matches(index_of, tmp_path):
    index = index_of(*WORDS)
    examples = [Example((f"{word} shop",), no_term=True) for word in WORDS[1:]]
    before, after = (
        Ranker(index, None, weights=weights).rank([["anchor shop"]])[0][0].confidence
        for weights in (None, train(index, examples, tmp_path).model.weights)
    )
    assert before > 0.5 > after


def test_a_model_taught_wrongly_does_not_take_over(index_of, tmp_path):
    index = index_of(*HEADED)
    taught, judged = hold_back([Example((f"{word} piece",), (word,)) for word in WORDS])
    misled = [each._replace(matches=(), no_term=True) for each in taught]
    outcome = train(index, misled + judged, tmp_path)
    assert not outcome.trial.won
    assert "not used" in outcome.trial.verdict


def test_a_few_decisions_change_no_weight(index_of, tmp_path):
    examples = [Example((f"{word} piece",), (f"{word}!",)) for word in WORDS[:5]]
    assert train(index_of(*HEADED), examples, tmp_path).model.weights is None


def test_the_same_decisions_are_held_back_as_more_arrive():
    examples = [Example((word,), (word,)) for word in WORDS]
    assert set(hold_back(examples[:25])[1]) == set(hold_back(examples)[1]) & set(examples[:25])


@pytest.mark.parametrize(
    ("new", "won"), [(Score(9, 5, 1), True), (Score(9, 4, 0.5), False), (Score(9, 6, 1.1), False)]
)
def test_a_new_model_must_lose_on_neither_hits_nor_confidence(new, won):
    assert Trial(new, Score(9, 5, 1)).won == won


def test_tuning_learns_from_synonyms_then_decisions_and_is_reused_only_for_the_same(
    encoder, tmp_path
):
    index = TermIndex.build(tmp_path, NICKNAMED, digest="one", branch="")
    titles = []

    def tune(*examples, stages=ignore_stages):
        return tuned_encoder(index, encoder, examples, tmp_path, stages)

    def nearness(model, one, other):
        """How much nearer a text is to one label than to the others."""
        vector = model.encode([one])[0]
        return vector @ (model.encode([other])[0] - model.encode(list(NICKNAMES)).mean(axis=0))

    def cancel(done, total):
        if done:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        tune(stages=lambda title: cancel if "Tuning" in title else ignore_stages(title))
    tuned = tune()
    before, after = (
        sum(nearness(e, *pair[::-1]) for pair in NICKNAMES.items()) for e in (encoder, tuned)
    )
    assert after > before + 0.2
    assert tune(stages=lambda title: titles.append(title) or ignore_stages(title)).key == tuned.key
    assert not any("Tuning" in title for title in titles)

    taught = tune(Example(("weekly report",), ("drum",)), Example(("sofa",), (), ("pillow",)))
    assert nearness(taught, "weekly report", "drum") > nearness(tuned, "weekly report", "drum")
    assert nearness(taught, "sofa", "pillow") < nearness(tuned, "sofa", "pillow")
    forget_tuned(index, tmp_path, taught.name)
    assert not index.has_vectors(taught)
    assert [each.name for each in (tmp_path / "tuned").iterdir() if each.is_dir()] == [tuned.name]
