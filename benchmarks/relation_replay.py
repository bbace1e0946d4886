"""Replay a curator who works the Relations queue, with and without retraining.

    python benchmarks/relation_replay.py SUITE... [--verdicts 150]

The curator answers from `gold.tsv`, on a seeded sample of the queue, doubtful cards included.
Both runs are scored on the pairs that the curator never saw.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from relation_suites import read_suite

from models_ml.relations.entailment import Entailments
from models_ml.relations.relating import discover
from models_ml.relations.values import Edge, Example, Problem, Proposal, RelationType
from models_ml.text.sources import ENGLISH
from termloom.cli.inputs import open_encoder
from termloom.home import cache_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", type=Path, nargs="+")
    parser.add_argument("--verdicts", type=int, default=150)
    options = parser.parse_args()
    encoder = open_encoder(ENGLISH)

    def propose(problem: Problem) -> list[Proposal]:
        settings = {"cache": cache_folder(), "finds_new_types": False, "measures": False}
        return discover(problem, encoder=encoder, **settings).proposals

    print(
        "| Suite | Model | Stated confidence | Right | F1 | Reversed |\n|---|---|---|---|---|---|"
    )
    for folder in options.suites:
        suite = read_suite(folder)
        problem, gold = suite.problem, set(suite.true_edges())
        true = Entailments([RelationType(t.name, transitive=True) for t in problem.types], gold)
        first = propose(problem)
        seen = random.Random(0).sample([p.edge for p in first], min(options.verdicts, len(first)))
        accepted = [Example(*edge, was_proposed=True) for edge in seen if true.follows(edge)]
        denied = [edge for edge in seen if not true.follows(edge)]
        second = propose(replace(problem, examples=[*problem.examples, *accepted], denied=denied))
        settled = {(edge.head, edge.tail) for edge in [*seen, *problem.examples]}
        for name, proposals in (("First", first), (f"After {len(seen)} verdicts", second)):
            print(f"| {folder.name} | {name} | {figures(proposals, gold, true, settled)} |")


def figures(proposals: list[Proposal], gold: set[Edge], true: Entailments, settled: set) -> str:
    """An edge that only follows from stated ones is neither right nor wrong."""
    proposed = [
        each
        for each in proposals
        if each.confidence >= 0.5
        and (each.edge.head, each.edge.tail) not in settled
        and (each.edge in gold or not true.follows(each.edge))
    ]
    wanted = sum((head, tail) not in settled for head, _, tail in gold)
    right, count = sum(each.edge in gold for each in proposed), max(len(proposed), 1)
    turned = sum(Edge(*each.edge[::-1]) in gold for each in proposed)
    stated = sum(each.confidence for each in proposed) / count
    f1 = 2 * right / (count + wanted)
    return f"{stated:.2f} | {right / count:.2f} | {f1:.3f} | {turned / count:.1%}"


if __name__ == "__main__":
    main()
