"""Running text as an array of words and punctuation."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from models_ml.odds import Flags
from models_ml.storage import Arrays, Integers, pack_texts, unpack_texts

# Vowel signs and accents belong to their word, though a regular expression's \w leaves them out.
MARKS = "".join(c for c in map(chr, range(0x300, 0x3100)) if unicodedata.category(c)[0] == "M")
_RUN = rf"\w[\w{MARKS}]*"
# A word keeps its inner hyphens, apostrophes and decimal points, and a closing plus sign.
TOKEN = re.compile(rf"{_RUN}(?:(?:['’-]|(?<=\d)[.,](?=\d)){_RUN})*(?:\+(?!\w))?|[^\w\s]|\n")
WRAP = re.compile(r"\n(?<=.{40}\n)(?=[a-z])")  # A long line that goes on in the next.
END = "\n"  # Follows every passage, and is the first word of every vocabulary.
LONGEST_PASSAGE = 5000
_BREAKS = ("\n\n", ".\n", ". ", "\n", ", ", " ")


class Tokens(NamedTuple):
    words: list[str]  # As they are written.
    ids: Integers
    sizes: Integers  # Of each passage.

    def pack(self) -> Arrays:
        return {"words": pack_texts(self.words), "ids": self.ids, "sizes": self.sizes}

    @classmethod
    def unpack(cls, arrays: Arrays) -> "Tokens":
        return cls(unpack_texts(arrays["words"]), arrays["ids"], arrays["sizes"])

    def only(self, kept: Flags) -> "Tokens":
        """Keep some of the passages."""
        return Tokens(self.words, self.ids[np.repeat(kept, self.sizes)], self.sizes[kept])


class _Numbering(dict[str, int]):
    def __missing__(self, word: str) -> int:
        self[word] = len(self)
        return self[word]


def numbered(words: Iterable[str]) -> tuple[list[str], Integers]:
    """Return the distinct words, and the number of each given one among them."""
    numbers = _Numbering({END: 0})
    ids = np.fromiter(map(numbers.__getitem__, words), np.int32)
    return list(numbers), ids


def tokenise(passages: Iterable[str]) -> Tokens:
    numbers, ids, sizes = _Numbering({END: 0}), array("i"), array("i")
    for passage in passages:
        words = TOKEN.findall(WRAP.sub(" ", passage) + END)
        ids.extend(map(numbers.__getitem__, words))
        sizes.append(len(words))
    return Tokens(list(numbers), np.array(ids, np.int32), np.array(sizes, np.int64))


def concatenated(parts: Sequence[Tokens]) -> Tokens:
    words, numbers = numbered(word for part in parts for word in part.words)
    starts = np.cumsum([0, *(len(part.words) for part in parts)])
    ids = [numbers[start:][part.ids] for start, part in zip(starts, parts, strict=False)]
    return Tokens(words, np.concatenate(ids), np.concatenate([part.sizes for part in parts]))


def passages(text: str) -> Iterable[tuple[int, str]]:
    """Compose accents, and cut a long text at the best breaks. Yield each piece with its offset."""
    start, text = 0, unicodedata.normalize("NFC", text)
    while start < len(text):
        end = start + LONGEST_PASSAGE
        if end < len(text):
            cuts = (text.rfind(mark, start + LONGEST_PASSAGE // 2, end) for mark in _BREAKS)
            end = next((cut + 1 for cut in cuts if cut >= 0), end)
        yield start, text[start:end]
        start = end
