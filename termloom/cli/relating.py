"""The work of `termloom relate`: examples in, a table of edges out."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from models_ml.relations.relating import discover, type_pairs
from models_ml.relations.values import UNRELATED, Novelty, Pair, Problem, Proposal
from models_ml.text.encoders import Encoder
from models_ml.text.sources import choose_source
from ontologies.errors import InputError
from ontologies.formats.relation_tables import PairRow
from termloom.cli.console import check_output, progress_bars, tell, write_table
from termloom.cli.inputs import open_encoder, open_ontology, read_passages, shelf_for
from termloom.cli.relation_inputs import RelationInputs
from termloom.home import cache_folder

HEADER = ("head", "relation", "tail", "confidence", "evidence")
NEW_TYPES_HEADER = ("new_type", "wording", "confidence", "head", "tail", "evidence")
INPUTS = ("examples", "concepts", "pairs", "types", "corpus", "source", "source_corpus")

Table = Iterator[Sequence[object]]


def relate_files(options: Namespace) -> None:
    _check_outputs(options)
    inputs = RelationInputs()
    if options.concepts:
        inputs.read_concepts(options.concepts)
    if options.types:
        inputs.read_types(options.types)
    inputs.read_examples(options.examples)
    asked = inputs.read_pairs(options.pairs) if options.pairs else []
    problem = Problem(
        concepts=inputs.concepts,
        types=list(inputs.types.by_name.values()),
        examples=inputs.examples,
        passages=read_passages(options.corpus) if options.corpus else (),
        source=open_ontology(options.source) if options.source else None,
        source_passages=read_passages(options.source_corpus) if options.source_corpus else (),
    )
    pairs = list(dict.fromkeys(pair for _, pair in asked if pair and pair.head != pair.tail))
    predict = partial(type_pairs, problem, pairs) if asked else partial(discover, problem)
    encoder = _encoder(problem, options)
    with progress_bars() as stages:
        found = predict(
            encoder=encoder,
            cache=cache_folder(),
            shelf=shelf_for(options.concepts or options.examples),
            method=options.method,
            stages=stages,
            finds_new_types=bool(options.new_types),
            measures=False,
        )
    if options.source:
        use = "was used" if found.is_source_used else "was left out, as it did not help"
        tell(f"The source {options.source.name} {use}.")
    if asked:
        answers = dict(zip(pairs, found.proposals, strict=True))
        write_table(options.output, _pair_rows(asked, answers, inputs))
    else:
        if not found.proposals:
            tell("No edge was found. Definitions in --concepts, or a --corpus, give more to go on.")
        write_table(options.output, _edge_rows(found.proposals, inputs))
    if options.new_types:
        write_table(options.new_types, _novelty_rows(found.novelties, inputs))


def _check_outputs(options: Namespace) -> None:
    inputs = [path for name in INPUTS if (path := getattr(options, name))]
    outputs = [path for path in (options.output, options.new_types) if path]
    for output in outputs:
        check_output(output, inputs=inputs)
    if len({output.resolve() for output in outputs}) < len(outputs):
        raise InputError("--new-types and -o name the same file. Name two.")


def _encoder(problem: Problem, options: Namespace) -> Encoder | None:
    if options.lexical:
        return None
    texts = [concept.definition or concept.label for concept in problem.concepts]
    sentences = [example.sentence for example in problem.examples if example.sentence]
    return open_encoder(options.encoder or choose_source([*texts, *sentences], problem.passages))


def _edge_rows(proposals: Iterable[Proposal], inputs: RelationInputs) -> Table:
    yield HEADER
    for proposal in proposals:
        head, _, tail = proposal.edge
        yield _cells(inputs.concepts[head].label, inputs.concepts[tail].label, proposal, inputs)


def _pair_rows(
    asked: Iterable[tuple[PairRow, Pair | None]],
    answers: dict[Pair, Proposal],
    inputs: RelationInputs,
) -> Table:
    yield ("id", *HEADER)
    for row, pair in asked:
        if pair is None:
            yield row.id, row.head, UNRELATED, row.tail, f"{0:.6f}", "The row could not be read."
        elif pair.head == pair.tail:
            yield row.id, row.head, UNRELATED, row.tail, f"{1:.6f}", "Both name the same concept."
        else:
            yield row.id, *_cells(row.head, row.tail, answers[pair], inputs)


def _cells(head: str, tail: str, proposal: Proposal, inputs: RelationInputs) -> Sequence[str]:
    relation = inputs.types.spelling(proposal.edge.relation)
    texts = [each.sighting.text for each in proposal.evidence[:1]] or proposal.reasons
    return head, relation, tail, f"{proposal.confidence:.6f}", " ".join(texts)


def _novelty_rows(novelties: Iterable[Novelty], inputs: RelationInputs) -> Table:
    yield NEW_TYPES_HEADER
    for number, novelty in enumerate(novelties, 1):
        for pair, sighting in novelty.pairs:
            labels = inputs.concepts[pair.head].label, inputs.concepts[pair.tail].label
            evidence = sighting.text if sighting else ""
            yield number, novelty.wording, f"{novelty.confidence:.6f}", *labels, evidence
