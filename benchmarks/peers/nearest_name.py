"""Plain sentence-transformers: encode every name, and list the terms nearest to each phrase.

Usage: nearest_name.py NAMES.json PHRASES.json OUTPUT.tsv
"""

import csv
import json
import sys
from pathlib import Path

from sentence_transformers import SentenceTransformer, util


def main(names_file: Path, phrases_file: Path, output: Path) -> None:
    term_ids, names = zip(*json.loads(names_file.read_bytes()), strict=True)
    phrases = json.loads(phrases_file.read_bytes())
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    name_vectors = model.encode(list(names), convert_to_tensor=True)
    phrase_vectors = model.encode(phrases, convert_to_tensor=True)
    found = util.semantic_search(phrase_vectors, name_vectors, top_k=50)
    with output.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t")
        for phrase, hits in zip(phrases, found, strict=True):
            terms = list(dict.fromkeys(term_ids[hit["corpus_id"]] for hit in hits))
            writer.writerows((phrase, term) for term in terms[:10])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
