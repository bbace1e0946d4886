"""Read a suite of `termloom relate`, and score edges with the suites' own scorer."""

import argparse
import runpy
import shlex
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from models_ml.relations.values import UNRELATED, Edge, Pair, Problem, Proposal
from termloom.cli import relate
from termloom.cli.inputs import open_ontology, read_passages
from termloom.cli.relation_inputs import RelationInputs

SCORER = Path(__file__).resolve().parents[2] / "shared" / "bench" / "score.py"


class Suite(NamedTuple):
    folder: Path
    problem: Problem
    asked: dict[str, Pair]  # By id. Empty where the pairs are to be found.
    gold: list[dict[str, str]]

    def true_edges(self) -> list[Edge]:
        if self.asked:
            cases = ((self.asked[row["id"]], row["relation"]) for row in self.gold)
            return [Edge(p.head, name, p.tail) for p, name in cases if name != UNRELATED]
        places = {concept.label: place for place, concept in enumerate(self.problem.concepts)}
        return [Edge(places[r["head"]], r["relation"], places[r["tail"]]) for r in self.gold]

    def score(self, proposals: Sequence[Proposal]) -> dict[str, float]:
        labels = [concept.label for concept in self.problem.concepts]
        rows = [
            {"head": labels[head], "relation": name, "tail": labels[tail], "confidence": confidence}
            for (head, name, tail), confidence, *_ in proposals
        ]
        for row, number in zip(rows, self.asked, strict=False):
            row["id"] = number
        return scorer()["score_relate"](rows, self.gold, self.folder)


@cache
def scorer() -> dict:
    return runpy.run_path(str(SCORER))


def read_suite(folder: Path) -> Suite:
    parser = argparse.ArgumentParser(prog=str(folder / "command.txt"))
    relate.add_to(parser.add_subparsers())
    options = parser.parse_args(shlex.split((folder / "command.txt").read_text()))
    inputs = RelationInputs()
    if options.concepts:
        inputs.read_concepts(folder / options.concepts)
    if options.types:
        inputs.read_types(folder / options.types)
    inputs.read_examples(folder / options.examples)
    asked = inputs.read_pairs(folder / options.pairs) if options.pairs else []
    corpus, source_corpus = (
        read_passages(folder / path) if path else ()
        for path in (options.corpus, options.source_corpus)
    )
    problem = Problem(
        concepts=inputs.concepts,
        types=list(inputs.types.by_name.values()),
        examples=inputs.examples,
        passages=corpus,
        source=open_ontology(folder / options.source) if options.source else None,
        source_passages=source_corpus,
    )
    pairs = {row.id: pair for row, pair in asked if pair}
    return Suite(folder, problem, pairs, scorer()["read"](folder / "gold.tsv"))
