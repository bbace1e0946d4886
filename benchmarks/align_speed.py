"""Time `termloom align` and its peers as whole processes, one after the other.

    python -m benchmarks.align_speed --peers PEERS_VENV/bin/python ONTOLOGY PHRASES [--branch ID]

Exits 1 if a limit is missed. Needs Linux or macOS. docs/figures.md gives the method.
"""

import argparse
import csv
import json
import os
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.processes import PEERS, TERMLOOM, Cost, limits_hold, measure, summarise
from ontologies.formats.ontology import read_ontology
from ontologies.formats.phrases import guess_columns, read_phrase_table, read_phrases

MAX_RATIO = 0.5
MAX_MEGABYTES = 1000
FIRST, LATER = "Termloom, first run", "Termloom, later run"
TRANSFORMERS, TFIDF = "sentence-transformers", "text2term TF-IDF"


def write_inputs(options: argparse.Namespace, folder: Path) -> None:
    """Give the peers the branch's names ready parsed, and everyone the same phrases."""
    names = [
        (term.id, text)
        for term in read_ontology(options.ontology).branch(options.branch)
        for text in dict.fromkeys([term.label, *(synonym.text for synonym in term.synonyms)])
    ]
    table = read_phrase_table(options.phrases)
    phrases = [row.text for row in read_phrases(table, guess_columns(table))[0]]
    # Each copy gains a word, so that no tool can save time on repeats.
    words, chance = " ".join(phrases).split(), random.Random(0)
    phrases += [f"{text} {chance.choice(words)}" for text in phrases * (options.times - 1)]
    (folder / "names.json").write_text(json.dumps(names))
    (folder / "phrases.json").write_text(json.dumps(phrases))
    (folder / "one-name.json").write_text(json.dumps(names[:1]))
    (folder / "one-term.tsv").write_text("id\tlabel\nT:1\tterm\n")
    with (folder / "phrases.tsv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([("group", "phrase"), *enumerate(phrases)])
    print(f"{len(phrases):,} phrases, {len(names):,} names, {os.cpu_count()} cores", flush=True)


def compare(options: argparse.Namespace, folder: Path) -> dict[str, list[Cost]]:
    termloom = [TERMLOOM, "align"]
    nearest = [options.peers, PEERS / "nearest_name.py"]
    text2term = [options.peers, PEERS / "text2term_tfidf.py"]
    # Untimed: both models download, the libraries compile, and text2term caches the ontology.
    measure([*termloom, "one-term.tsv", "phrases.tsv"], folder)
    measure([*nearest, "one-name.json", "phrases.json", "out.tsv"], folder)
    measure([*text2term, "cache", "names.json"], folder)
    align = [*termloom, options.ontology, "phrases.tsv", "--branch", options.branch]
    commands = {
        FIRST: [*align, "-o", "out.tsv"],
        TRANSFORMERS: [*nearest, "names.json", "phrases.json", "out.tsv"],
        LATER: [*align, "-o", "out.tsv"],
        TFIDF: [*text2term, "map", "phrases.json", "out.csv"],
    }
    costs = defaultdict(list)
    for _ in range(options.rounds):
        shutil.rmtree(folder / "home")
        for name, command in commands.items():
            costs[name].append(measure(command, folder))
    return costs


def report(costs: dict[str, list[Cost]]) -> bool:
    """Print the figures, and return whether every limit holds."""
    found = summarise(costs)
    seconds = {name: cost.seconds for name, cost in found.items()}
    peak = max(found[FIRST].megabytes, found[LATER].megabytes)
    return limits_hold(
        [
            (f"{FIRST} / {TRANSFORMERS}", seconds[FIRST] / seconds[TRANSFORMERS], MAX_RATIO),
            (f"{LATER} / {TFIDF}", seconds[LATER] / seconds[TFIDF], MAX_RATIO),
            ("Termloom's peak memory, MB", peak, MAX_MEGABYTES),
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("ontology", "phrases"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--branch", default="")
    parser.add_argument("--peers", type=os.path.abspath, required=True, help="the peers' Python")
    parser.add_argument("--rounds", type=int, default=3, help="the median counts (default: 3)")
    parser.add_argument("--times", type=int, default=1, help="multiply the number of phrases")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # On Linux a child's peak memory starts from its parent's, so this process stays small.
        with ProcessPoolExecutor(1) as helper:
            helper.submit(write_inputs, options, Path(scratch)).result()
        return 0 if report(compare(options, Path(scratch))) else 1


if __name__ == "__main__":
    sys.exit(main())
