"""Differences that encoders and n-grams barely see, but that turn a match into its opposite.

The word lists are general English. Digits and signs work in any language.
"""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FILLERS = word_set("a an and any as at be by for from in is my of on or the to with")
NEGATIONS = word_set(
    "no not non never without cannot cant couldnt dont doesnt didnt isnt wont unable inability"
)
ABSENT = word_set("absent absence lack lacking loss lost missing free negative")
LESS = word_set("decrease decreased decreasing reduced reduction diminished low lowered less poor")
MORE = word_set(
    "increase increased increasing elevated elevation raised high excess excessive gain"
)
# These say that something is wanting, so they agree with a negation.
WANTING = ABSENT | LESS | word_set("difficulty trouble problem problems impaired impairment")
# With the fewest letters that must follow: "unpaid" denies "paid", but "inform" not "form".
NEGATING_PREFIXES = {"non": 4, "un": 4, "in": 5, "im": 5, "ir": 5, "dis": 5, "ab": 5, "a": 5}
OPPOSITE_PREFIXES = (
    ("hyper", "hypo"),
    ("macro", "micro"),
    ("over", "under"),
    ("pre", "post"),
    ("intra", "extra"),
    ("endo", "exo"),
    ("supra", "infra"),
    ("tachy", "brady"),
)
OPPOSITE_WORDS = {
    "amount": (MORE, LESS | ABSENT),
    "sign": (word_set("+ positive"), word_set("- negative")),
    "comparison": (word_set("> ≥"), word_set("< ≤")),
    "side": (word_set("left"), word_set("right")),
    "height": (word_set("upper superior top"), word_set("lower inferior bottom")),
    "facing": (word_set("front anterior"), word_set("rear posterior")),
    "depth": (word_set("inner internal inside indoor"), word_set("outer external outside outdoor")),
    "size": (word_set("large big enlarged major"), word_set("small tiny minor")),
    "length": (word_set("long tall"), word_set("short")),
    "width": (word_set("wide broad thick"), word_set("narrow thin")),
    "speed": (word_set("fast rapid"), word_set("slow")),
    "time": (word_set("early"), word_set("late delayed")),
    "warmth": (word_set("hot warm heat"), word_set("cold")),
    "sex": (word_set("male men mens"), word_set("female women womens")),
}
PREFIX_POLES = {
    prefix: (pair[0], end) for pair in OPPOSITE_PREFIXES for end, prefix in enumerate(pair)
}
NUMBER_WORDS = {
    word: str(value)
    for series in (
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
        "i ii iii iv v vi vii viii ix x xi xii",
    )
    for value, word in enumerate(series.split(), 1)
}
DIGITS = re.compile(r"\d*\.?\d+")
STEM_LENGTH = 4
CLASHES = ("negation", "opposite", "side", "number")


# An axis and one of its two ends.
Pole = tuple[str, int]


class Marks(NamedTuple):
    """What a text says that another could contradict."""

    words: set[str]
    stated: set[str]  # Stems of words outside a negation.
    denied: set[str]  # Stems of words inside one.
    unprefixed: set[str]  # "stable" for "unstable".
    poles: set[Pole]
    numbers: set[float]


def find_clashes(phrase: str, name: str) -> tuple[str, ...]:
    """Return the ways in which two normalised texts contradict each other."""
    one, other = _marks(phrase), _marks(name)
    found: tuple[str, ...] = ()
    if _negates(one, other) or _negates(other, one):
        found += ("negation",)
    if one.poles and other.poles:
        mine, theirs = one.poles - other.poles, other.poles - one.poles
        axes = {axis for axis, end in mine if (axis, 1 - end) in theirs}
        found += ("opposite",) * bool(axes - {"side"}) + ("side",) * ("side" in axes)
    if not (one.numbers <= other.numbers or other.numbers <= one.numbers):
        found += ("number",)
    return found


def sketch(text: str) -> tuple[int, int, int]:
    """Hash what a normalised text says, what it contradicts, and its numbers.

    Two texts can clash only if what one says shares a bit with what the other contradicts.
    """
    marks = _marks(text)
    denied = marks.denied | {word[:STEM_LENGTH] for word in marks.unprefixed}
    says = _bits(marks.stated) | _bits(marks.poles)
    contradicts = _bits(denied) | _bits((axis, 1 - end) for axis, end in marks.poles)
    if not marks.numbers:
        return says, contradicts, 0
    return says | 1, contradicts | 1, zlib.crc32(repr(sorted(marks.numbers)).encode()) | 1


def _bits(items: Iterable[str | Pole]) -> int:
    bits = 0
    for item in items:
        bits |= _bit(item)
    return bits


@lru_cache(maxsize=50_000)
def _bit(item: str | Pole) -> int:
    return 2 << zlib.crc32(repr(item).encode()) % 62  # The lowest bit stands for any number.


def _negates(one: Marks, other: Marks) -> bool:
    if one.denied.isdisjoint(other.stated) and one.unprefixed.isdisjoint(other.words):
        return False
    if (other.words & WANTING) - one.words:
        return False
    plain = (one.unprefixed & other.words) - one.words
    stems = {word[:STEM_LENGTH] for word in plain} | (one.denied - one.stated)
    return not stems.isdisjoint(other.stated)


@lru_cache(maxsize=20_000)
def _marks(text: str) -> Marks:
    words = text.split()
    marks = Marks(set(words), set(), set(), set(), set(), set())
    negation = ""
    for word in words:
        if word in NEGATIONS or word in ("but", "with"):
            negation = word if word in NEGATIONS else ""
        elif word not in FILLERS:
            (marks.denied if negation else marks.stated).add(word[:STEM_LENGTH])
            negation = "" if negation == "non" else negation
        unprefixed, poles, numbers = _word_marks(word)
        marks.unprefixed.update(unprefixed)
        marks.poles.update(poles)
        marks.numbers.update(numbers)
    if words and words[0] in ("i", "v", "x"):  # A pronoun or a letter, as in "x ray".
        marks.numbers.discard(float(NUMBER_WORDS[words[0]]))
    return marks


@lru_cache(maxsize=50_000)
def _word_marks(word: str) -> tuple[list[str], list[Pole], list[float]]:
    unprefixed = [
        word.removeprefix(prefix)
        for prefix, rest in NEGATING_PREFIXES.items()
        if word.startswith(prefix) and len(word) >= len(prefix) + rest
    ]
    poles = [
        (axis, end) for axis, ends in OPPOSITE_WORDS.items() for end in (0, 1) if word in ends[end]
    ]
    for prefix, (axis, end) in PREFIX_POLES.items():
        if word.startswith(prefix):
            poles.append((axis + word.removeprefix(prefix)[:STEM_LENGTH], end))
            if axis == "hyper":  # These two also contradict plain words such as "low".
                poles.append(("amount", end))
    numbers = [float(digits) for digits in DIGITS.findall(NUMBER_WORDS.get(word, word))]
    return unprefixed, poles, numbers
