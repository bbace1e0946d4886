"""Print the table of docs/methods.md: HITS@1 and HITS@10 for each method and level.

    python benchmarks/method_table.py SUITE... [--rows default combined-svm ...]

A suite is a folder with `command.txt`, which holds the arguments of `termloom align`, and
`gold.tsv`. All must share one ontology and branch. Needs Linux or macOS.
"""

import argparse
import csv
import io
import resource
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from models_ml.alignment.classic import CLASSIFIERS, EMBEDDING, HIERARCHIES, METHODS, STRING
from models_ml.alignment.classic.fitting import fit_method
from models_ml.alignment.index import TermIndex
from ontologies.errors import InputError
from ontologies.formats.ontology import read_ontology

DEFAULT = "default"
ROWS = [
    DEFAULT,
    *(f"{hierarchy}-logistic" for hierarchy in HIERARCHIES),
    *(f"combined-{classifier}" for classifier in CLASSIFIERS if classifier != "logistic"),
    STRING,
    EMBEDDING,
]
# HITS@1 on MedDRA at levels 1 to 4, from the paper's Table 2. None: it ran out of memory.
PAPER = {
    "flat-logistic": (71.92, 70.44, 68.47, None),
    "top-down-logistic": (71.92, 58.12, 52.38, 50),
    "combined-logistic": (71.92, 70.59, 69.24, 63.25),
    "combined-svm": (68.47, 66.92, 58.64, 46.03),
    "combined-forest": (72.9, 5.9, 32.5, 18.43),
    "combined-cnn": (77.83, 73.05, 70.39, 66.78),
    STRING: (66.99, 64.53, 58.12, 57.14),
    EMBEDDING: (67.54, 65.05, 60.09, 57.63),
}
Terms = dict[str, list[str]]  # Term ids by group.


class Suite(NamedTuple):
    folder: Path
    arguments: list[str]
    ontology: Path
    branch: str
    level: int | None
    groups: dict[str, list[str]]
    answers: Terms


def collect(lines: Iterable[str], column: str) -> dict[str, list[str]]:
    values = defaultdict(list)
    for row in csv.DictReader(lines, delimiter="\t"):
        values[row["group"]].append(row[column])
    return dict(values)


def read_suite(folder: Path) -> Suite:
    arguments = shlex.split((folder / "command.txt").read_text())
    parser = argparse.ArgumentParser(prog=str(folder / "command.txt"))
    for name in ("command", "ontology", "phrases"):
        parser.add_argument(name)
    parser.add_argument("--branch", default="")
    parser.add_argument("--level", type=int)
    options = parser.parse_args(arguments)
    with (folder / options.phrases).open(encoding="utf-8", newline="") as file:
        groups = collect(file, "phrase")
    with (folder / "gold.tsv").open(encoding="utf-8", newline="") as file:
        gold = collect(file, "target_ids")
    answers = {group: ids.split("|") for group, (ids,) in gold.items() if ids}
    ontology = (folder / options.ontology).resolve()
    return Suite(folder, arguments, ontology, options.branch, options.level, groups, answers)


def open_index(suite: Suite, cache: Path) -> TermIndex:
    key = {"digest": "suites", "branch": suite.branch}
    index = TermIndex.open(cache, **key)
    return index or TermIndex.build(cache, read_ontology(suite.ontology), **key)


def all_phrases(suites: Sequence[Suite]) -> list[str]:
    return sorted({text for suite in suites for group in suite.groups.values() for text in group})


def prepare(suites: Sequence[Suite], cache: Path) -> None:
    """Cache the index and the word vectors, which the methods share."""
    index = open_index(suites[0], cache)
    fit_method(EMBEDDING, index, cache=cache, phrases=all_phrases(suites), level=suites[0].level)


def rank_by_default(suites: Sequence[Suite]) -> list[Terms]:
    ranked = []
    for suite in suites:
        command = [sys.executable, "-m", "termloom", *suite.arguments]
        output = subprocess.check_output(command, cwd=suite.folder).decode()
        ranked.append(collect(io.StringIO(output, newline=""), "target_id"))
    return ranked


def rank(name: str, suites: Sequence[Suite], cache: Path) -> list[Terms]:
    if name == DEFAULT:
        return rank_by_default(suites)
    index = open_index(suites[0], cache)
    # One fit serves all suites: it sees no answers, and each level gets its own classifiers.
    phrases = all_phrases(suites)
    method = fit_method(name, index, cache=cache, phrases=phrases, level=suites[0].level)
    ranked = []
    for suite in suites:
        lists = method.rank(list(suite.groups.values()), level=suite.level)
        ids = ([candidate.term_id for candidate in candidates] for candidates in lists)
        ranked.append(dict(zip(suite.groups, ids, strict=True)))
    return ranked


def with_usage(work: Callable[..., Any], *arguments: object) -> tuple[Any, list[str]]:
    result = work(*arguments)
    uses = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    seconds = sum(use.ru_utime + use.ru_stime for use in uses)
    peak = max(use.ru_maxrss for use in uses) * (1 if sys.platform == "darwin" else 1024)
    return result, [f"{seconds:,.0f} s", f"{peak / 1e6:,.0f} MB"]


def measure(work: Callable[..., Any], *arguments: object) -> tuple[Any, list[str]]:
    """Run in a fresh process. Return the result, and its processor time and peak memory."""
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        return pool.submit(with_usage, work, *arguments).result()


def hits(suite: Suite, ranked: Terms, top: int) -> str:
    found = [
        not set(right).isdisjoint(ranked.get(group, [])[:top])
        for group, right in suite.answers.items()
    ]
    return f"{100 * sum(found) / len(found):.1f}"


def published(name: str, suites: Sequence[Suite]) -> str:
    figures = dict(enumerate(PAPER.get(name, ()), 1))
    shown = [figures.get(suite.level or 0) for suite in suites]
    return ", ".join("none" if each is None else f"{each:g}" for each in shown) * any(shown)


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(names: Sequence[str], suites: Sequence[Suite], cache: Path) -> None:
    if not {DEFAULT, STRING}.issuperset(names):
        _, usage = measure(prepare, suites, cache)
        print(f"The index and the word vectors: {', '.join(usage)}", file=sys.stderr)
    levels = ["Any depth" if suite.level is None else f"Level {suite.level}" for suite in suites]
    header = ["Method", *levels, "Time", "Memory", "The paper's HITS@1, measured on MedDRA"]
    print_row(*header)
    print("|---" * len(header) + "|")
    for name in names:
        ranked, usage = measure(rank, name, suites, cache)
        cells = [
            f"{hits(suite, lists, 1)} / {hits(suite, lists, 10)}"
            for suite, lists in zip(suites, ranked, strict=True)
        ]
        label = "The default" if name == DEFAULT else f"`{name}`"
        print_row(label, *cells, *usage, published(name, suites))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", nargs="+", type=Path, metavar="SUITE")
    parser.add_argument("--rows", nargs="+", choices=[DEFAULT, *METHODS], default=ROWS)
    options = parser.parse_args()
    suites = [read_suite(folder) for folder in options.suites]
    if len({(suite.ontology, suite.branch) for suite in suites}) > 1:
        parser.error("the suites must share one ontology and branch")
    with tempfile.TemporaryDirectory() as cache:
        try:
            print_table(options.rows, suites, Path(cache))
        except (InputError, subprocess.CalledProcessError) as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
