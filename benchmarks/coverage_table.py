"""Print the share of some groups that each of several ontologies is estimated to cover.

Usage: python benchmarks/coverage_table.py PHRASES ONTOLOGY...
"""

import argparse
import time
from pathlib import Path

from models_ml.alignment.coverage import PHRASES_PER_GROUP, Sampled, coverage, draw
from models_ml.text.sources import choose_source
from termloom.cli.inputs import open_encoder, open_index, read_groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("phrases", type=Path)
    parser.add_argument("ontologies", type=Path, nargs="+")
    options = parser.parse_args()
    groups = list(read_groups(options.phrases).values())
    drawn = draw([len(texts) for texts in groups])
    sample = [Sampled(groups[at][:PHRASES_PER_GROUP], weight) for at, weight in drawn.items()]
    encoder = open_encoder(choose_source([text for texts in groups for text in texts], []))
    for path in options.ontologies:
        index, started = open_index(path, ""), time.perf_counter()
        share = coverage(index, encoder, sample)["share"]
        seconds, by_spelling = time.perf_counter() - started, coverage(index, None, sample)["share"]
        print(f"{path.name:28} {share:4.0%} ({by_spelling:.0%} by spelling) in {seconds:.1f} s")


if __name__ == "__main__":
    main()
