"""Make a method from its name, after checking that the machine can bear it."""

import functools
import hashlib
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from models_ml.alignment.classic import EMBEDDING, METHODS, STRING
from models_ml.alignment.classic.baselines import AverageLink
from models_ml.alignment.classic.cascade import Cascade, plan_cost
from models_ml.alignment.classic.classes import Classes
from models_ml.alignment.classic.cnn_settings import WIDTH, network_cost
from models_ml.alignment.classic.costs import Cost, Meter, check_cost, total_cost
from models_ml.alignment.classic.forest import FOREST
from models_ml.alignment.classic.learners import Features, in_chunks
from models_ml.alignment.classic.linear import LOGISTIC, SVM, softmax_layer
from models_ml.alignment.classic.method import CHUNK, Method, Scorer
from models_ml.alignment.classic.plans import PLANNERS
from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.progress import Progress, ignore_progress
from models_ml.text.word2vec import DIMENSIONS, WordVectors, train_word_vectors
from ontologies.errors import InputError

__all__ = ["Method", "check_fits", "fit_method"]

FORMAT = 1  # Raise this when the same input would be ranked otherwise.
LEARNERS = {"logistic": LOGISTIC, "svm": SVM, "forest": FOREST, "cnn": softmax_layer(WIDTH)}
# The modules that a method imports late, and the packages that they come in.
PACKAGES = {"sklearn": "scikit-learn", "gensim": "gensim", "torch": "torch"}
NEEDS = {
    STRING: ("sklearn",),
    "svm": ("gensim", "sklearn"),
    "forest": ("gensim", "sklearn"),
    "cnn": ("gensim", "torch"),
}


class _Budget(NamedTuple):
    rows: Cost
    words: Cost
    network: Cost
    classifiers: Cost


def check_fits(
    name: str, index: TermIndex, *, level: int | None = None, corpus: Sequence[str] = ()
) -> None:
    """Raise InputError with the reason if the method cannot run here, at this level."""
    _checked_budget(name, index, Classes(index), corpus, level)


def fit_method(
    name: str,
    index: TermIndex,
    *,
    cache: Path,
    phrases: Sequence[str],
    examples: Sequence[Example] = (),
    corpus: Sequence[str] = (),
    level: int | None = None,
    progress: Progress = ignore_progress,
) -> Method:
    """Train a method. Give the `level` that `rank` will get: each has its own classifiers."""
    classes = Classes(index, examples)
    check = functools.cache(functools.partial(_checked_budget, name, index, classes, corpus))
    budget = check(level)
    meter = Meter(progress, total_cost(budget))
    scorer: Scorer
    if name == STRING:
        from models_ml.alignment.classic.spelling import FuzzyWords

        meter.step(budget.rows)
        fuzzy = FuzzyWords(classes.keys)
        scorer, words_key = AverageLink(classes, fuzzy.instances, fuzzy.queries), ""
    else:
        texts = [*_term_texts(index, classes), *phrases, *corpus]
        words = train_word_vectors(texts, cache=cache, progress=meter.step(budget.words))
        scorer, words_key = _vector_scorer(name, classes, words, budget, meter), words.key
    digest = hashlib.sha256(repr((index.key, words_key, classes.instances)).encode()).hexdigest()
    method = Method(f"{name}-{FORMAT}-{digest[:12]}", index, classes, scorer, check)
    method.prepare(phrases, level, meter)
    meter.finish()
    return method


def _term_texts(index: TermIndex, classes: Classes) -> list[str]:
    """One text for each term, so that its synonyms and definition are each other's context."""
    names: list[list[str]] = [[] for _ in index.term_ids]
    for key, term in classes.instances:
        names[term].append(key)
    return [" ".join([*keys, text]) for keys, text in zip(names, index.definitions, strict=True)]


def _vector_scorer(
    name: str, classes: Classes, words: WordVectors, budget: _Budget, meter: Meter
) -> Scorer:
    hierarchy, _, classifier = name.rpartition("-")
    features: Features = words.average
    if classifier == "cnn":
        from models_ml.alignment.classic.cnn import train_network

        features = train_network(classes, words, meter.step(budget.network)).features
    rows = in_chunks(features, classes.keys, meter.step(budget.rows))
    if name == EMBEDDING:
        return AverageLink(classes, rows, features)
    return Cascade(classes, PLANNERS[hierarchy], LEARNERS[classifier], features, rows)


def _checked_budget(
    name: str, index: TermIndex, classes: Classes, corpus: Sequence[str], level: int | None
) -> _Budget:
    if name not in METHODS:
        raise InputError(f"There is no method “{name}”. Choose from {', '.join(METHODS)}.")
    hierarchy, _, classifier = name.rpartition("-")
    subject = f"The method “{METHODS[name]}”"
    if missing := [PACKAGES[m] for m in NEEDS.get(classifier, ("gensim",)) if not find_spec(m)]:
        raise InputError(f"{subject} needs more packages. Run: pip install {' '.join(missing)}")
    if level is not None:
        index.hierarchy.check_level(level)
    instances, targets = len(classes.keys), len(classes.targets(level))
    letters = sum(sum(map(len, texts)) for texts in (classes.keys, index.definitions, corpus))
    budget = _Budget(
        rows=Cost(instances * 2e-5, 3e8 + instances * DIMENSIONS * 8, 16 * CHUNK * targets),
        words=Cost() if name == STRING else Cost(letters * 9e-6, 0, letters * 25),
        network=network_cost(instances) if classifier == "cnn" else Cost(),
        classifiers=(
            plan_cost(classes, LEARNERS[classifier], PLANNERS[hierarchy](classes, level))
            if hierarchy
            else Cost()
        ),
    )
    where = "at any depth" if level is None else f"at level {level}"
    smaller = "corpus or branch" if corpus and name != STRING else "branch"
    check_cost(
        total_cost(budget),
        subject=f"{subject} on {targets:,} terms {where}",
        advice=f"Choose a smaller {smaller}, a level nearer the top, or another method.",
    )
    return budget
