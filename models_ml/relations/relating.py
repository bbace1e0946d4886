"""Predict relations. The Relations screen and `termloom relate` both come here."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from threadpoolctl import threadpool_limits

from models_ml.progress import Stages, ignore_stages
from models_ml.relations.candidates import candidate_pairs
from models_ml.relations.choosing import chosen_edges, typed_pairs
from models_ml.relations.default.method import DefaultMethod
from models_ml.relations.default.weights import start_for
from models_ml.relations.explaining import explained
from models_ml.relations.method import Method
from models_ml.relations.study import Study
from models_ml.relations.unnamed import novelties
from models_ml.relations.values import (
    BOLT_K,
    DEFAULT,
    NO_FINDINGS,
    UNMEASURED,
    UNRELATED,
    Findings,
    Pair,
    Problem,
)
from models_ml.text.encoders import Encoder


@contextmanager
def _one_thread() -> Iterator[None]:
    """On a busy machine, threads that share many small products mostly wait for each other."""
    with threadpool_limits(1, "blas"):
        yield


@_one_thread()
def discover(
    problem: Problem,
    *,
    encoder: Encoder | None,
    cache: Path,
    shelf: Path | None = None,
    method: str | Method = DEFAULT,
    stages: Stages = ignore_stages,
    finds_new_types: bool = True,
    measures: bool = True,
) -> Findings:
    """Find pairs, and propose the edges that are not settled yet."""
    study = Study(
        problem, expects_unrelated=True, shelf=shelf, progress=stages("Reading the documents")
    )
    pairs = candidate_pairs(study, encoder, stages("Finding pairs")) if problem.types else []
    if not pairs:
        return NO_FINDINGS
    model = _method(method, encoder, cache, given=None).fit(study, stages)
    reading = model.read(pairs, stages)
    proposals = chosen_edges(study, pairs, reading.probabilities)
    return Findings(
        explained(study, model, proposals, [Pair(p.edge.head, p.edge.tail) for p in proposals]),
        novelties(study, pairs, reading) if finds_new_types else [],
        model.quality_ if measures else UNMEASURED,
        len(pairs),
        model.is_source_used_,
    )


@_one_thread()
def type_pairs(
    problem: Problem,
    pairs: Sequence[Pair],
    *,
    encoder: Encoder | None,
    cache: Path,
    shelf: Path | None = None,
    method: str | Method = DEFAULT,
    stages: Stages = ignore_stages,
    finds_new_types: bool = True,
    measures: bool = True,
) -> Findings:
    """Give each pair its likeliest type as directed, or UNRELATED."""
    expects_unrelated = any(each.relation == UNRELATED for each in problem.examples)
    study = Study(
        problem,
        expects_unrelated=expects_unrelated,
        shelf=shelf,
        progress=stages("Reading the documents"),
    )
    model = _method(method, encoder, cache, given=pairs).fit(study, stages)
    reading = model.read(pairs, stages)
    return Findings(
        explained(study, model, typed_pairs(study, pairs, reading.probabilities), pairs),
        novelties(study, pairs, reading) if finds_new_types else [],
        model.quality_ if measures else UNMEASURED,
        len(pairs),
        model.is_source_used_,
    )


def _method(
    method: str | Method, encoder: Encoder | None, cache: Path, *, given: Sequence[Pair] | None
) -> Method:
    if method == BOLT_K:
        from models_ml.relations.bolt.method import BoltK

        return BoltK(cache, texts=[pair.sentence for pair in given or () if pair.sentence])
    return DefaultMethod(encoder, start_for(given)) if isinstance(method, str) else method
