"""Logistic regression over sentence-transformers vectors of head, tail and sentence.

Usage, in a suite's folder: typed_pairs.py OUTPUT.tsv
"""

import csv
import sys
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression


def read(name: str) -> list[dict[str, str]]:
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def main(output: Path) -> None:
    examples, pairs = read("examples.tsv"), read("pairs.tsv")
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    columns = [name for name in ("head", "tail", "sentence") if name in pairs[0]]
    vectors = np.hstack([model.encode([row[name] for row in examples + pairs]) for name in columns])
    classifier = LogisticRegression(C=20, max_iter=200)
    classifier.fit(vectors[: len(examples)], [row["relation"] for row in examples])
    said = classifier.predict(vectors[len(examples) :])
    with output.open("w", encoding="utf-8", newline="") as file:
        rows = zip((row["id"] for row in pairs), said, strict=True)
        csv.writer(file, delimiter="\t").writerows([("id", "relation"), *rows])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
