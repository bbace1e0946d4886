"""The work of `termloom align`: files in, a table of candidates out."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence

from models_ml.alignment.candidates import Candidate
from models_ml.alignment.classic import METHODS
from models_ml.alignment.examples import Example
from models_ml.alignment.index import TermIndex
from models_ml.alignment.learning.training import Model, Training
from models_ml.alignment.ranker import Groups, Ranker
from models_ml.progress import Stages
from models_ml.text.encoders import Encoder
from models_ml.text.sources import choose_source
from termloom.cli.console import check_output, progress_bars, tell, write_table
from termloom.cli.inputs import open_encoder, open_index, read_examples, read_groups
from termloom.home import cache_folder

HEADER = ("group", "rank", "target_id", "target_label", "confidence", "matched_text", "warnings")


def align_files(options: Namespace) -> None:
    inputs = [options.ontology, options.phrases, options.decisions, options.corpus]
    check_output(options.output, inputs=filter(None, inputs))
    groups = read_groups(options.phrases)
    index = open_index(options.ontology, options.branch)
    if options.level:
        index.hierarchy.check_level(options.level)
    examples = read_examples(options.decisions, index) if options.decisions else []
    rank = _rank_by_method if options.method in METHODS else _rank
    with progress_bars() as stages:
        ranked = rank(index, list(groups.values()), examples, options, stages)
    write_table(options.output, _rows(groups, ranked))


def _rank(
    index: TermIndex, groups: Groups, examples: list[Example], options: Namespace, stages: Stages
) -> list[list[Candidate]]:
    texts = [text for group in groups for text in group]
    model = Model(None if options.lexical else _load_encoder(options.encoder, texts, index, stages))
    crowd = None
    if examples or options.tune:
        listed = set(texts)
        decided = [each.phrases for each in examples if listed.isdisjoint(each.phrases)]
        training = Training(
            index=index,
            groups=[*groups, *decided],
            examples=examples,
            level=options.level,
            cache=cache_folder(),
            stages=stages,
        )
        outcome = training.run(model, model.encoder, tune=options.tune)
        if outcome.trial.new.judged and outcome.model != model:
            tell(outcome.trial.verdict)
        model, crowd = (outcome.model, outcome.crowd) if outcome.trial.won else (model, None)
    ranker = Ranker(
        index, model.encoder, examples=examples, weights=model.weights, level=options.level
    )
    return ranker.rank(groups, top=options.top, crowd=crowd, progress=stages("Ranking"))


def _rank_by_method(
    index: TermIndex, groups: Groups, examples: list[Example], options: Namespace, stages: Stages
) -> list[list[Candidate]]:
    from models_ml.alignment.classic.fitting import check_fits, fit_method
    from ontologies.formats.corpus import read_corpus

    corpus = read_corpus(options.corpus) if options.corpus else []
    check_fits(options.method, index, level=options.level, corpus=corpus)
    method = fit_method(
        options.method,
        index,
        cache=cache_folder(),
        phrases=[text for group in groups for text in group],
        examples=examples,
        corpus=corpus,
        level=options.level,
        progress=stages("Training"),
    )
    return method.rank(groups, top=options.top, level=options.level, progress=stages("Ranking"))


def _load_encoder(
    source: str | None, texts: Sequence[str], index: TermIndex, stages: Stages
) -> Encoder:
    encoder = open_encoder(source or choose_source(texts, index.name_texts))
    if not index.has_vectors(encoder):
        index.add_vectors(encoder, stages(f"Encoding the ontology with {encoder.name}, once"))
    return encoder


def _rows(groups: Iterable[str], ranked: Iterable[list[Candidate]]) -> Iterator[Sequence[object]]:
    yield HEADER
    for group, candidates in zip(groups, ranked, strict=True):
        for rank, each in enumerate(candidates, 1):
            warnings = " ".join(each.clashes + ("ambiguous",) * each.ambiguous)
            confidence = f"{each.confidence:.6f}"
            yield group, rank, each.term_id, each.label, confidence, each.matched_text, warnings
