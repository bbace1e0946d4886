"""Print the Markdown tables that compare the default relation method with BOLT-K.

    python benchmarks/relation_table.py SUITE... [--tables methods filter novelty] [--quick]

A suite is a folder with `command.txt`, which holds the arguments of `termloom relate`, and
`gold.tsv`. Needs Linux or macOS.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from method_table import print_row, with_usage
from relation_suites import Suite, read_suite

from models_ml.progress import ignore_progress, ignore_stages
from models_ml.relations import unnamed
from models_ml.relations.bolt.method import BoltK
from models_ml.relations.bolt.settings import Settings
from models_ml.relations.candidates import candidate_pairs
from models_ml.relations.cooccurrence import corpus_graph
from models_ml.relations.default.method import DefaultMethod
from models_ml.relations.default.weights import start_for
from models_ml.relations.method import Method, Reading
from models_ml.relations.names import relation_key
from models_ml.relations.novelty import flag_novel
from models_ml.relations.relating import discover, type_pairs
from models_ml.relations.study import Study
from models_ml.relations.values import IS_A, UNRELATED, Pair, Problem
from models_ml.text.encoders import Encoder
from models_ml.text.sources import ENGLISH
from termloom.cli.inputs import open_encoder

DEFAULT, BOLT_K = "The default", "BOLT-K"
NO_TRANSFER = "BOLT-K without transfer"
# Settings, and F1 from dengue to malaria in the paper's Table 2 (without augmentation, Table 3).
VARIANTS = {
    BOLT_K: (Settings(), "0.713"),
    NO_TRANSFER: (Settings(transfer=False), "0.66"),
    "BOLT-K without augmentation": (Settings(augmentation=False), "0.511"),
    "BOLT-K without attention": (Settings(attention=False), "0.679"),
}
PAPER = "The paper, measured on its own corpora"
PAPER_FILTER = "76% to nearly 100%", "60–75%"  # Figure 3, for its biomedical ontologies.
# Table 5: the percentage flagged, from dengue to malaria.
PAPER_NOVELTY = {
    **{"is_a": 76, "part_of": 51, "happens_during": 66, "precedes": 70, "results_in": 61},
    **{"has_role": 39, "inheres_in": 58, "agent_in": 41, "participates_in": 46},
    **{"bearer_of": 64, "realized_by": 67},
}
DETECTORS = "Forest alone", "Forest and distance", "Offered in a cluster"


class Run(NamedTuple):
    cache: Path
    is_quick: bool

    def method(self, name: str, suite: Suite) -> Method:
        if name == DEFAULT:
            return DefaultMethod(encoder(), start_for(list(suite.asked.values()) or None))
        settings = VARIANTS[name][0]
        if self.is_quick:
            settings = settings._replace(rounds=1, steps=2)
        return BoltK(self.cache, settings, [p.sentence for p in suite.asked.values() if p.sentence])


def encoder() -> Encoder:
    return open_encoder(ENGLISH)


def in_parallel(work: Callable[..., Any], tasks: Iterable[tuple]) -> dict[tuple, Any]:
    """Run each task in a fresh process. Key its result and usage by all its items but the first."""
    with ProcessPoolExecutor(min(os.cpu_count() or 1, 2), max_tasks_per_child=1) as pool:
        waiting = {task[1:]: pool.submit(with_usage, work, *task) for task in tasks}
        return {task: future.result() for task, future in waiting.items()}


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def figures(run: Run, folder: Path, name: str) -> dict[str, float]:
    suite = read_suite(folder)
    options = {"encoder": encoder(), "cache": run.cache, "method": run.method(name, suite)}
    options |= {"finds_new_types": False, "measures": False}
    if suite.asked:
        return suite.score(type_pairs(suite.problem, [*suite.asked.values()], **options).proposals)
    return suite.score(discover(suite.problem, **options).proposals)


def print_methods(run: Run, suites: Sequence[Suite]) -> None:
    names = [DEFAULT, *VARIANTS]
    tasks = [
        (run._replace(cache=run.cache / name), suite.folder, name)  # Each pays for its vectors.
        for name in names
        for suite in suites
        if suite.problem.source or name != NO_TRANSFER
    ]
    found = in_parallel(figures, tasks)
    titles = (f"`{s.folder.name}`: {' / '.join(found[s.folder, DEFAULT][0])}" for s in suites)
    print_header("Method", *titles, "Processor time", "Memory", f"{PAPER}: F1, dengue to malaria")
    for name in names:
        results = [found.get((suite.folder, name)) for suite in suites]
        cells = [
            " / ".join(f"{value:.3f}" for value in each[0].values()) if each else "no source"
            for each in results
        ]
        usage = [", ".join(each[1][at] if each else "–" for each in results) for at in (0, 1)]
        print_row(name, *cells, *usage, VARIANTS[name][1] if name in VARIANTS else "")


def filter_cells(suite: Suite) -> list[str]:
    problem, known = suite.problem, [(each.head, each.tail) for each in suite.problem.examples]
    study = Study(problem, expects_unrelated=True)
    sentences = [each.sentence for each in (*problem.examples, *suite.asked.values())]
    entries = [study.entry(at) for at, each in enumerate(problem.concepts) if each.definition]
    corpus = problem.passages or list(dict.fromkeys(filter(None, entries + sentences)))
    graph = corpus_graph(problem.concepts, corpus)
    # The examples teach the threshold, so they do not test it.
    true = {frozenset((e.head, e.tail)) for e in suite.true_edges()} - set(map(frozenset, known))
    true = {ends for ends in true if len(ends) == 2}
    study = Study(replace(problem, passages=corpus), expects_unrelated=True)

    def kept(pairs: Iterable[Sequence]) -> str:
        ends = {frozenset(pair[:2]) for pair in pairs}
        return f"{len(ends & true) / len(true):.0%}, in {len(ends):,} pairs"

    meeting = sum(bool(graph.link(*ends)) for ends in true) / len(true)
    return [
        f"{len(true):,}",
        f"{meeting:.0%}, in {len(graph):,} pairs",
        kept(graph.kept(known)),
        kept(candidate_pairs(study, encoder(), ignore_progress)),
    ]


def print_filter(run: Run, suites: Sequence[Suite]) -> None:
    print_header(
        "Suite", "True pairs", "Meet within 25 words", "Pass the filter", "From any source"
    )
    for suite in suites:
        print_row(f"`{suite.folder.name}`", *filter_cells(suite))
    print_row(PAPER, "", *PAPER_FILTER, "")


def without(problem: Problem, withheld: str) -> Problem:
    """Take a type out of the target, and out of the source too, as the paper does."""
    source, key = problem.source, relation_key(withheld)
    if source:
        same = {name for name, each in source.relations.items() if relation_key(each.label) == key}
        terms = {
            term.id: term._replace(
                parents=() if key == IS_A else term.parents,
                edges=tuple(edge for edge in term.edges if edge.relation not in {key, *same}),
            )
            for term in source.terms.values()
        }
        source = replace(source, terms=terms)
    types = [each for each in problem.types if each.name != withheld]
    examples = [each for each in problem.examples if each.relation != withheld]
    return replace(problem, types=types, examples=examples, source=source)


def flagged(run: Run, folder: Path, name: str, withheld: str) -> np.ndarray:
    """Return, for each detector, the flagged shares of the withheld and of the known types."""
    suite = read_suite(folder)
    problem, pairs = without(suite.problem, withheld), [suite.asked[r["id"]] for r in suite.gold]
    types = np.array([row["relation"] for row in suite.gold])
    study = Study(problem, expects_unrelated=any(e.relation == UNRELATED for e in problem.examples))
    known = [Pair(e.head, e.tail, e.sentence) for e in problem.examples if e.relation != UNRELATED]
    both = run.method(name, suite).fit(study, ignore_stages).read(pairs + known, ignore_stages)
    rows = both.features[len(pairs) :], both.features[: len(pairs)]
    reading = Reading(*(part[: len(pairs)] for part in both))
    with mock.patch.object(unnamed, "MOST_PAIRS", len(pairs)):
        offered = {p for each in unnamed.novelties(study, pairs, reading) for p, _ in each.pairs}
    flags = flag_novel(*rows, forest_alone=True), flag_novel(*rows), [p in offered for p in pairs]
    sides = types == withheld, ~np.isin(types, [withheld, UNRELATED])
    return np.array([[np.array(each)[side].mean() for side in sides] for each in flags])


def print_novelty(run: Run, suites: Sequence[Suite]) -> None:
    """Only suites with given pairs take part: they hold the paper's setting."""
    cases = {
        suite.folder: sorted({row["relation"] for row in suite.gold} - {UNRELATED})
        for suite in suites
        if suite.asked
    }
    cases = {folder: types[:1] if run.is_quick else types for folder, types in cases.items()}
    names = DEFAULT, BOLT_K
    tasks = [(run, folder, name, t) for folder in cases for t in cases[folder] for name in names]
    found = in_parallel(flagged, tasks)

    def cells(folder: Path, types: Sequence[str]) -> Iterable[str]:
        for name in names:
            shares = np.mean([found[folder, name, each][0] for each in types], axis=0)
            yield from (f"{new:.0%} / {known:.0%}" for new, known in shares)

    print("Each cell gives the share flagged: of the withheld type / of the known types.\n")
    titles = (f"{name}: {detector.lower()}" for name in names for detector in DETECTORS)
    print_header("Withheld", *titles, f"{PAPER}: dengue to malaria")
    for folder, types in cases.items():
        published = {each: PAPER_NOVELTY[each] for each in types if each in PAPER_NOVELTY}
        for each, share in published.items():
            print_row(f"`{folder.name}`: `{each}`", *cells(folder, [each]), f"{share}%")
        mean = f"{np.mean([*published.values()]):.0f}%" if len(published) == len(types) else ""
        print_row(f"`{folder.name}`: mean of {len(types)} types", *cells(folder, types), mean)


TABLES = {"methods": print_methods, "filter": print_filter, "novelty": print_novelty}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="+", type=Path, metavar="SUITE")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--quick", action="store_true", help="barely train, to check the script")
    options = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = "1"  # For the workers, which share the cores.
    suites = [read_suite(folder) for folder in options.suites]
    if options.quick:
        print("With --quick, BOLT-K's figures mean nothing.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as cache:
        for table in options.tables:
            TABLES[table](Run(Path(cache), options.quick), suites)
            print()


if __name__ == "__main__":
    main()
