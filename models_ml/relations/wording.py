"""The grammar of labels and definitions, as far as English word order shows it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from models_ml.relations.values import Concept
from models_ml.text.clashes import word_set
from models_ml.text.normalise import normalise

ARTICLES = word_set("a an the any some each every its their this these those one all")
PREPOSITIONS = word_set(
    "of in on at to from by with within without for into during between through via after before "
    "near along around under over above below among across against upon than as like"
)
RELATIVES = word_set("that which who whose whom where when whereby wherein")
JOINERS = word_set("and or but nor")
AUXILIARIES = word_set("is are was were be been being has have had having can may will")
GRAMMAR = ARTICLES | PREPOSITIONS | RELATIVES | JOINERS | AUXILIARIES
MOST_GENUS_WORDS, MOST_DIFFERENT_WORDS = 8, 3

WORD = re.compile(r"\w+(?:['’-]\w+)*|[^\w\s]")
# What a definition may say before it names the kind of thing that it defines.
_PREAMBLE = re.compile(
    r"\W*(?:[^.,;:]{0,60}?(?<!that)(?<!which) (?:is|are|refers to|means) (?=(?:an?|the|any) ))?"
    r"(?:(?:an?|the|any)\s+)?(?:(?:sub)?(?:kind|type|form|class|sort|variety) of (?:an? )?)?",
    re.IGNORECASE,
)

Words = tuple[str, ...]
Difference = tuple[frozenset[str], frozenset[str]]


class Wording(NamedTuple):
    words: Words  # Of the label, in the singular.
    core: Words  # Those before any preposition. The last says what kind of thing it is.
    genus: str  # The noun phrase that opens the definition.
    genus_start: int
    genus_words: Words
    kinds: tuple[Words, ...]  # The last noun of that phrase, and of a phrase that "of" joins to it.
    defining: frozenset[str]  # The definition's words.

    @classmethod
    def of(cls, concept: Concept) -> Self:
        words = singulars(concept.label) or (concept.label,)
        cut = next((at for at, word in enumerate(words) if at and word in PREPOSITIONS), None)
        start, genus = opening_phrase(concept.definition[:300])
        defining = frozenset(singulars(concept.definition[:300]))
        rest = concept.definition[start + len(genus) : 300]
        phrases = [genus, opening_phrase(rest[4:])[1]] if rest.startswith(" of ") else [genus]
        kinds = tuple(singulars(each)[-1:] for each in phrases if each)
        return cls(words, words[:cut], genus, start, singulars(genus), kinds, defining)

    def difference(self, other: "Wording") -> Difference | None:
        """Return the words that only one label has and only the other, if they are few."""
        own, theirs = frozenset(self.words), frozenset(other.words)
        is_close = own & theirs and 0 < len(own ^ theirs) <= MOST_DIFFERENT_WORDS
        return (own - theirs, theirs - own) if is_close else None


def singulars(text: str) -> Words:
    return tuple(_singular(word) for word in normalise(text).split() if word != "the")


def holds(words: Sequence[str], part: Sequence[str]) -> int:
    """Return where a run of words starts among others, or -1."""
    places = range(len(words) - len(part) + 1)
    return next((at for at in places if words[at : at + len(part)] == part), -1)


def ends_phrase(word: str) -> bool:
    """Say whether a word that follows a noun begins something new, as a participle does."""
    is_participle = len(word) > 4 and word.endswith(("ed", "ing", "ly"))
    return is_participle or word in GRAMMAR or not word[:1].isalnum()


@lru_cache(maxsize=100_000)
def _singular(word: str) -> str:
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
    return word[:-1] if is_plural else word


def opening_phrase(definition: str) -> tuple[int, str]:
    """Return the noun phrase that a text begins with, and where it starts."""
    start = end = found.end() if (found := _PREAMBLE.match(definition)) else 0
    words = [(each[0].lower(), each.end()) for each in WORD.finditer(definition, start)]
    for at, (word, after) in enumerate(words[:MOST_GENUS_WORDS]):
        following = words[at + 1][0] if at + 1 < len(words) else "."
        # A participle that a plain word follows describes the noun to come.
        describes = word not in GRAMMAR and word.isalpha() and following.isalpha()
        describes &= following not in GRAMMAR and not word.endswith("ing")
        if at and ends_phrase(word) and not describes:
            break
        end = after
    return start, definition[start:end]
