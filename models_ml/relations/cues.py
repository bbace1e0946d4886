"""The words that link two concepts in a text, and how well they say a relation's name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from models_ml.relations.names import relation_words
from models_ml.relations.values import Origin, Sighting, Span
from models_ml.relations.wording import (
    ARTICLES,
    AUXILIARIES,
    GRAMMAR,
    JOINERS,
    PREPOSITIONS,
    RELATIVES,
    WORD,
    Words,
    ends_phrase,
    opening_phrase,
)
from models_ml.text.clashes import NEGATIONS, word_set

MOST_WORDS, REACH = 9, 120
BREAKS = RELATIVES | word_set(". ; : (")
UNSAID = ARTICLES | word_set("is are was were be been being also")
STEM = 5
NEAR_WORDS, MOST_VERB_WORDS = 6, 2
VERB_ENDINGS = ("s", "ed")
IRREGULAR = {
    **{"have": "has", "having": "has", "had": "has", "led": "lead", "made": "make", "fed": "feed"},
    **{"grew": "grow", "grown": "grow", "gave": "give", "given": "give", "held": "hold"},
    **{"built": "build", "ate": "eat", "eaten": "eat", "wrote": "write", "written": "write"},
}
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\s*\n")
# Hearst's patterns, with the kind first and with the kind last.
_KIND_FIRST = re.compile(
    r"\W*(?:(?:which )?(?:is|are|was|were) (?:an?|one of the) |(?:and|or) other |, an? )"
    r"(?:(?:kind|type|form) of )?(?:[\w-]+ ){0,2}"
)
_KIND_LAST = re.compile(
    r"\W*(?:such as|including|especially|for example|e\.g\.|like)\W+(?:an? |the )?"
    r"(?:[\w -]{1,30}(?:, and|, or|,| and| or) )*"
)


class Cue(NamedTuple):
    words: Words  # Up to the later concept, without articles.
    spans: tuple[Span, ...] = ()
    is_forward: bool = True  # The head comes first.
    sequel: str = ""  # The next word, if the later concept is merely the start of a longer name.
    is_negated: bool = False
    is_optional: bool = False  # One of several, joined by "or".
    is_far: bool = False  # A sentence ends between the two.
    distance: int = 0  # Words between the two. A definition is about its concept at any distance.
    verb: Words = ()  # Such as "grows on", if a clause leads straight to the later concept.

    @property
    def is_whole(self) -> bool:
        return not self.sequel

    @property
    def key(self) -> Words:
        """Return what the cue shares with others that say the same."""
        ends = [at for at, word in enumerate(self.words) if word in PREPOSITIONS]
        if ends and len(self.words) - ends[-1] <= 3:
            return self.words[max(ends[-1] - 1, 0) : ends[-1] + 1]
        return self.words[-1:]


def cue_of(sighting: Sighting) -> Cue:
    text, (first, last) = sighting.text, sorted([sighting.head, sighting.tail])
    start = max(first[1], last[0] - REACH)
    found = [(each[0].lower(), each.span()) for each in WORD.finditer(text, start, last[0])]
    cut = max((at + 1 for at, (word, _) in enumerate(found) if word in BREAKS), default=0)
    kept = [each for each in found[cut:] if each[0] not in UNSAID][-MOST_WORDS:]
    words = tuple(word for word, _ in kept)
    rest = text[last[1] : last[1] + 40].lower()
    following = each[0] if (each := WORD.search(rest)) else "."
    return Cue(
        words=words,
        spans=tuple(span for _, span in kept),
        is_forward=sighting.head <= sighting.tail,
        sequel="" if ends_phrase(following) else following,
        is_negated=not NEGATIONS.isdisjoint(words),
        is_optional="or" in (following, *words[-1:]),
        verb=_verb([word for word, _ in found], sighting.origin),
        is_far=bool(_SENTENCE_END.search(text, first[1], last[0])),
        distance=0 if sighting.origin == Origin.DEFINITION else _distance(text[first[1] : last[0]]),
    )


def _distance(between: str) -> int:
    return sum(word not in UNSAID for word in between.lower().split())


def _verb(between: list[str], origin: Origin) -> Words:
    starts = [at + 1 for at, word in enumerate(between) if word in RELATIVES or word == "and"]
    clause = between[max(starts, default=0) :] if starts or origin != Origin.DEFINITION else []
    clause = [word for word in clause if not word.endswith("ly")]
    if not clause or not (clause[0] in AUXILIARIES or clause[0].endswith(VERB_ENDINGS)):
        return ()
    # After "is the", a noun follows, and that may name any relation.
    if clause[0] in ("is", "are") and not ARTICLES.isdisjoint(clause[1:2]):
        return ()
    words = [word for word in clause if word not in UNSAID]
    if not 0 < sum(word not in GRAMMAR for word in words) <= MOST_VERB_WORDS:
        return ()
    ends = [at for at, word in enumerate(words) if word in PREPOSITIONS or word == "has"]
    end = len(words) if "has" in words[:1] and len(ends) > 1 else max(ends, default=0) + 1
    is_plain = all(word.isalpha() for word in words) and words[:end] not in (["has"], ["have"])
    return tuple(words[:end]) if is_plain and words[0] not in PREPOSITIONS else ()


def context_of(sighting: Sighting) -> tuple[str, str]:
    """Return the words between the two concepts, and those around them with X and Y for names."""
    text, (first, last) = sighting.text, sorted([sighting.head, sighting.tail])
    between = text[first[1] : last[0]].split()
    between[NEAR_WORDS:-NEAR_WORDS] = []
    one, other = "XY" if first == sighting.head else "YX"
    before, after = text[: first[0]].split()[-NEAR_WORDS:], text[last[1] :].split()[:NEAR_WORDS]
    return " ".join(between), " ".join([*before, one, *between, other, *after])


def says_kind(sighting: Sighting) -> bool:
    """Say whether running text calls the head a kind of the tail."""
    first, last = sorted([sighting.head, sighting.tail])
    between = sighting.text[first[1] : last[0]].lower()
    pattern = _KIND_FIRST if first == sighting.head else _KIND_LAST
    is_running = sighting.origin in (Origin.CORPUS, Origin.SENTENCE)
    return is_running and len(between) < REACH and bool(pattern.fullmatch(between))


def objects(text: str, name: str) -> Iterator[str]:
    """Yield the noun phrases that follow a relation's name in a text."""
    if _name_stems(name)[-1][:3] not in text:
        return
    found = [each for each in WORD.finditer(text.lower()) if each[0] not in UNSAID]
    words = tuple(each[0] for each in found)
    for at, word in enumerate(words):
        if _stem(word) == _name_stems(name)[-1]:
            said = saying(words[max(at - MOST_WORDS, 0) : at + 1], name)
            if said == Saying(1) and NEGATIONS.isdisjoint(words[max(at - 4, 0) : at]):
                yield opening_phrase(text[found[at].end() :])[1]


class Saying(NamedTuple):
    share: float = 0  # Of the name's words that the cue has.
    gap: int = 0  # Other words between those and the later concept.
    is_passive: bool = False  # One of the two has "by", so they point opposite ways.
    is_other: bool = False  # It has the name's words, with another preposition.


@lru_cache(maxsize=200_000)
def saying(words: Words, name: str) -> Saying:
    wanted, stems = _name_stems(name), [_stem(word) for word in words]
    telling = [stem for stem in wanted if stem not in GRAMMAR] or wanted
    places = [at for at, stem in enumerate(stems) if stem in telling]
    if not places:
        return Saying()
    last = wanted[-1]
    following = [word for word in words[places[-1] + 1 :][:2] if word in PREPOSITIONS][:1]
    is_passive = (following == ["by"]) != (last == "by")
    # "Member of" does not say "has member", nor "rise to" "rises from".
    if (
        following
        and not is_passive
        and following != [last]
        and (last in PREPOSITIONS or following == ["of"])
    ):
        return Saying(is_other=True)
    near = stems[max(places[-1] - len(wanted) - 1, 0) : places[-1] + 3]
    share = sum(stem in near for stem in wanted) / len(wanted)
    after = words[places[-1] + 1 :]
    gap = sum(
        word not in (*wanted, "by") and word not in JOINERS and word[-2:] != "ly" for word in after
    )
    return Saying(share, gap, is_passive)


@lru_cache(maxsize=1000)
def _name_stems(name: str) -> list[str]:
    words = relation_words(name).split()
    return [_stem(word) for word in words if word not in UNSAID] or words


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    word = IRREGULAR.get(word, word)
    return word if word in GRAMMAR else re.sub("(?<=...)(?:ed|ing|e)?s?$", "", word)[:STEM]
