"""Time `termloom extract` on made-up corpora of growing size, each from an empty cache.

    python -m benchmarks.corpus_speed CORPUS SEEDS [--megabytes 1 10 100] [--keep FOLDER]

The text is a random walk over the given corpus's word pairs. One word in eight is replaced by an
invented one with Zipf's distribution, so the vocabulary grows with the size.
"""

import argparse
import os
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from pathlib import Path

from benchmarks.processes import TERMLOOM, limits_hold, measure
from ontologies.formats.corpus import read_corpus

MAX_SECONDS, MAX_MEGABYTES = 300, 2000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS_A_DOCUMENT = 100


def invented(chance: random.Random) -> str:
    number, word = int(chance.paretovariate(0.15)) + len(SYLLABLES), ""
    while number and len(word) < 14:
        number, syllable = divmod(number, len(SYLLABLES))
        word += SYLLABLES[syllable]
    return word


def write_corpus(source: Path, path: Path, megabytes: float) -> int:
    """Return the size of the vocabulary."""
    words = " ".join(read_corpus(source)).replace('"', "").split()
    following, chance, used = defaultdict(list), random.Random(0), set()
    for word, after in pairwise([*words, words[0]]):
        following[word].append(after)
    with path.open("w", encoding="utf-8") as file:
        size = file.write("text\n")
        while size < megabytes * 1e6:
            walk = [word := chance.choice(following[word]) for _ in range(WORDS_A_DOCUMENT)]
            walk = [invented(chance) if chance.random() < 1 / 8 else each for each in walk]
            used.update(walk)
            size += file.write(" ".join(walk) + "\n")
    return len(used)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("corpus", type=Path)
    parser.add_argument("seeds", type=os.path.abspath)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[1, 10, 100])
    parser.add_argument("--keep", type=Path, help="leave the corpora here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as helper:
        folder = Path(scratch)
        measure([TERMLOOM, "extract", options.seeds, "-o", "out.tsv"], folder)  # Gets the model.
        for size in options.megabytes:
            path = (options.keep or folder).absolute() / f"corpus-{size:g}.tsv"
            vocabulary = helper.submit(write_corpus, options.corpus, path, size).result()
            shutil.rmtree(folder / "home" / "cache" / "phrases", ignore_errors=True)
            command = [TERMLOOM, "extract", path, "--seeds", options.seeds, "-o", "out.tsv"]
            cost = measure(command, folder)
            took = f"{cost.seconds:6.1f} s, {cost.megabytes:5.0f} MB"
            print(f"{size:5g} MB, {vocabulary:9,} words: {took}", flush=True)
    checks = [("Seconds", cost.seconds, MAX_SECONDS), ("Megabytes", cost.megabytes, MAX_MEGABYTES)]
    return 0 if limits_hold(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
