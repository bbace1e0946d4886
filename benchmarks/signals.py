"""Measure what each signal adds: rank suites with the tuned encoder, leaving one out at a time.

    python benchmarks/signals.py SUITE...

Each SUITE is a folder with command.txt and gold.tsv. A cell gives the points of HITS@1 and
HITS@10 that the signal adds. Tuned encoders come from the cache, or are made.
"""

import argparse
import csv
import shlex
from collections.abc import Iterator
from contextlib import AbstractContextManager
from pathlib import Path
from unittest import mock

import numpy as np

from models_ml.alignment import blend, crowd, queries, vote
from models_ml.alignment.learning.tuning import tuned_encoder
from models_ml.alignment.ranker import Ranker
from models_ml.progress import ignore_stages
from models_ml.text.sources import choose_source, load_encoder
from termloom.cli import align
from termloom.cli.inputs import open_index, read_examples, read_groups
from termloom.home import cache_folder

FEATURES = {
    "Mean of a term's names": ["centre_meaning"],
    "Definitions": ["definition_meaning"],
    "Parent": ["parent_meaning"],
    "Trigrams": ["name_trigrams"],
    "Shared words": ["name_covered", "same_words"],
    "Exact names": ["exact", "exact_label"],
    "Numbers": ["same_numbers"],
    "Abbreviations": ["spells_out"],
    "Clashes": ["clash"],
}


def omissions() -> Iterator[tuple[str, AbstractContextManager[object]]]:
    yield "The other groups", mock.patch.object(crowd, "STEEPNESS", 0)
    for signal, names in FEATURES.items():
        yield signal, _zeroed(names)
    yield "Alternatives with a slash", mock.patch.object(queries, "_alternatives", lambda text: [])
    yield "A group's best phrase", mock.patch.object(vote, "BEST_PHRASE_SHARE", 0)


def _zeroed(names: list[str]) -> AbstractContextManager[object]:
    score = blend.Blend.score

    def without(self: blend.Blend, features: dict) -> object:
        return score(self, features | {name: 0 * features[name] for name in names})

    return mock.patch.object(blend.Blend, "score", without)


def gains(suite: Path) -> dict[str, np.ndarray]:
    parser = argparse.ArgumentParser()
    align.add_to(parser.add_subparsers())
    options = parser.parse_args(shlex.split((suite / "command.txt").read_text()))
    index = open_index(suite / options.ontology, options.branch)
    groups = read_groups(suite / options.phrases)
    examples = read_examples(suite / options.decisions, index) if options.decisions else []
    with (suite / "gold.tsv").open(encoding="utf-8", newline="") as file:
        gold = {
            r["group"]: r["target_ids"].split("|") for r in csv.DictReader(file, delimiter="\t")
        }
    texts = [text for group in groups.values() for text in group]
    base = load_encoder(choose_source(texts, index.name_texts), cache_folder())
    tuned = tuned_encoder(index, base, (), cache_folder(), ignore_stages)

    def hits(encoder=tuned, examples=examples) -> np.ndarray:
        ranked = Ranker(index, encoder, examples=examples).rank(list(groups.values()))
        pairs = [(gold[key], found) for key, found in zip(groups, ranked, strict=True)]
        right = np.array([[c.term_id in ids for c in found] for ids, found in pairs if any(ids)])
        return 100 * np.array([right[:, 0].mean(), right.any(axis=1).mean()])

    whole = hits()
    found = {"The encoder": hits(base) - hits(None), "Tuning on the ontology": whole - hits(base)}
    if examples:
        found["Decisions as examples"] = whole - hits(examples=[])
    for signal, omission in omissions():
        with omission:
            found[signal] = whole - hits()
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suites", type=Path, nargs="+")
    suites = parser.parse_args().suites
    columns = [gains(suite) for suite in suites]
    print("| Signal |", " | ".join(f"`{suite.name}`" for suite in suites), "|")
    print("|---" * (len(suites) + 1) + "|")
    for signal in max(columns, key=len):
        cells = ("{:+.1f} / {:+.1f}".format(*c[signal]) if signal in c else "" for c in columns)
        print(f"| {signal} |", " | ".join(cells).replace("+0.0", "0").replace("-0.0", "0"), "|")


if __name__ == "__main__":
    main()
