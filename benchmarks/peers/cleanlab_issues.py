"""cleanlab on cross-validated logistic regression over sentence-transformers vectors.

Usage: cleanlab_issues.py GROUPS.tsv OUTPUT.tsv
"""

import csv
import sys
from pathlib import Path

import numpy as np
from cleanlab.filter import find_label_issues
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

FOLDS = 3  # The fewest in common use, which favours the peer.


def main(groups: Path, output: Path) -> None:
    with groups.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    names, labels = np.unique([row["group"] for row in rows], return_inverse=True)
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    vectors = model.encode([row["phrase"] for row in rows])
    classifier = LogisticRegression(C=20, max_iter=200)
    shares = cross_val_predict(classifier, vectors, labels, cv=FOLDS, method="predict_proba")
    issues = find_label_issues(labels, shares, return_indices_ranked_by="self_confidence", n_jobs=1)
    with output.open("w", encoding="utf-8", newline="") as file:
        found = ((*rows[row].values(), names[shares[row].argmax()]) for row in issues)
        csv.writer(file, delimiter="\t").writerows(found)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
