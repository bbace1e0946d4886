"""Make an `assign` suite and an `audit` suite from any ontology, to try other domains.

    python benchmarks/plant_suites.py ONTOLOGY FOLDER NAME [--siblings] [--groups 300] [--size N]

A group is one term's names or, with --siblings, the labels of one term's children. The suites
have the layout of the public ones: command.txt, the inputs and gold.tsv. With --size, each group
gets exactly so many phrases, by adding words to its own: that is for timing.
"""

import argparse
import csv
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from models_ml.text.normalise import normalise
from ontologies.formats.ontology import read_ontology

MIN_SIZE, MAX_SIZE = 3, 40
WITHHELD_GROUPS, WITHHELD_PHRASES = 0.1, 0.3
MISFILED, HALVED, FUSED = 0.04, 0.04, 0.04

Groups = dict[str, list[str]]


def groups_of(path: Path, siblings: bool, count: int, fewest: int, chance: random.Random) -> Groups:
    found = defaultdict(list)
    for term in read_ontology(path).branch(""):
        if not siblings:
            found[term.id] = [term.label, *(synonym.text for synonym in term.synonyms)]
        elif term.parents:
            found[term.parents[0]].append(term.label)
    uses = Counter(text.lower() for texts in found.values() for text in texts)
    distinct = [[text for text in texts if uses[text.lower()] == 1] for texts in found.values()]
    usable = [chance.sample(texts, len(texts))[:MAX_SIZE] for texts in distinct]
    usable = [texts for texts in usable if len(texts) >= fewest]
    # Neighbours in the file are often alike, as a curator's groups are.
    start = chance.randrange(max(len(usable) - 2 * count, 1))
    nearby = usable[start : start + 2 * count]
    chosen = chance.sample(nearby, min(count, len(nearby)))
    return {f"g{number}": texts for number, texts in enumerate(chosen)}


def padded(groups: Groups, size: int, chance: random.Random) -> Groups:
    words = sorted({word for texts in groups.values() for text in texts for word in text.split()})
    taken = {normalise(text) for texts in groups.values() for text in texts}
    filled = {name: texts[:size] for name, texts in groups.items()}
    for name, texts in filled.items():
        while len(texts) < size:
            text = f"{chance.choice(groups[name])} {chance.choice(words)}"
            if normalise(text) not in taken:
                taken.add(normalise(text))
                texts.append(text)
    return filled


def plant_assign(groups: Groups, folder: Path, chance: random.Random) -> None:
    kept, gold = [], []
    for name, texts in groups.items():
        is_withheld = chance.random() < WITHHELD_GROUPS
        for place, text in enumerate(texts):
            if is_withheld or (place > 1 and chance.random() < WITHHELD_PHRASES):
                gold.append((text, "" if is_withheld else name))
            else:
                kept.append((name, text))
    chance.shuffle(gold)
    write(folder / "groups.tsv", ("group", "phrase"), kept)
    write(folder / "phrases.tsv", ("phrase",), [row[:1] for row in gold])
    write(folder / "gold.tsv", ("phrase", "group"), gold)
    (folder / "command.txt").write_text("assign groups.tsv phrases.tsv\n")


def plant_audit(groups: Groups, folder: Path, chance: random.Random) -> None:
    groups, gold = {name: list(texts) for name, texts in groups.items()}, []
    large = [name for name, texts in groups.items() if len(texts) >= 2 * MIN_SIZE]
    halved = chance.sample(large, min(round(HALVED * len(groups)), len(large)))
    others = [name for name in groups if name not in halved]
    fused = chance.sample(others, 2 * round(FUSED * len(groups)))
    for name in halved:
        groups[f"{name}b"], groups[name] = groups[name][::2], groups[name][1::2]
        gold.append(("merge", name, "", f"{name}b"))
    for name, other in zip(fused[::2], fused[1::2], strict=True):
        groups[name] += groups.pop(other)
        gold.append(("split", name, "", ""))
    whole = [name for name in others if name not in fused]
    movable = [(name, text) for name in whole for text in groups[name][MIN_SIZE:]]
    wanted = round(MISFILED * sum(map(len, groups.values())))
    for home, text in chance.sample(movable, min(wanted, len(movable))):
        wrong = chance.choice([name for name in whole if name != home])
        groups[home].remove(text)
        groups[wrong].append(text)
        gold.append(("reassign", wrong, text, home))
    rows = sorted((name, text) for name, texts in groups.items() for text in texts)
    write(folder / "groups.tsv", ("group", "phrase"), rows)
    write(folder / "gold.tsv", ("kind", "group", "phrase", "other_group"), gold)
    (folder / "command.txt").write_text("audit groups.tsv\n")


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter="\t").writerows([header, *rows])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("ontology", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("name")
    parser.add_argument("--siblings", action="store_true")
    parser.add_argument("--groups", type=int, default=300)
    parser.add_argument("--size", type=int)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    fewest = 2 if options.size else MIN_SIZE
    groups = groups_of(options.ontology, options.siblings, options.groups, fewest, chance)
    if options.size:
        groups = padded(groups, options.size, chance)
    plant_assign(groups, options.folder / f"{options.name}-assign", chance)
    plant_audit(groups, options.folder / f"{options.name}-audit", chance)


if __name__ == "__main__":
    main()
