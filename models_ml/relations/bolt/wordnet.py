"""Synonyms from WordNet's database files, where they are installed."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

USUAL_FOLDER = "/usr/share/wordnet"
PARTS = ("noun", "verb", "adj")
ENDINGS = (("", ""), ("s", ""), ("ies", "y"), ("es", ""), ("ed", "e"), ("ed", ""))


def synonyms(words: Iterable[str]) -> dict[str, list[str]]:
    """Return one-word synonyms, those of the commonest sense first. None without WordNet."""
    folder = Path(os.environ.get("WNSEARCHDIR") or USUAL_FOLDER)
    forms = {
        word: [
            word.removesuffix(ending) + base for ending, base in ENDINGS if word.endswith(ending)
        ]
        for word in words
    }
    wanted = {form for each in forms.values() for form in each}
    senses = defaultdict(list)
    try:
        for part in PARTS:
            for lemma, rank, names in _senses(folder, part, wanted):
                senses[lemma].append((rank, names))
    except (OSError, ValueError, IndexError):
        return {}
    found = {}
    for word, bases in forms.items():
        lemma = next((base for base in bases if base in senses), word)
        names = [name for _, each in sorted(senses.get(lemma, ())) for name in each]
        found[word] = [n for n in dict.fromkeys(names) if n.isalpha() and n not in (word, lemma)]
    return found


def _senses(folder: Path, part: str, lemmas: set[str]) -> Iterable[tuple[str, int, list[str]]]:
    with (
        (folder / f"index.{part}").open("rb") as index,
        (folder / f"data.{part}").open("rb") as data,
    ):
        for line in index:
            if (lemma := line.partition(b" ")[0].decode()) in lemmas:
                fields = line.split()
                for rank, offset in enumerate(fields[-int(fields[2]) :]):
                    data.seek(int(offset))
                    _, _, _, count, *rest = data.readline().decode().lower().split()
                    names = rest[: 2 * int(count, 16) : 2]
                    yield lemma, rank, [name.partition("(")[0] for name in names]
