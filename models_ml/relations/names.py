"""The spellings of one relation's name."""

import re
from functools import lru_cache

from models_ml.relations.values import IS_A, UNRELATED
from models_ml.text.normalise import normalise

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_HIERARCHY = {"is a", "isa", "is an", "subclass of", "sub class of", "kind of", "a kind of"}
_HIERARCHY |= {"type of", "a type of", "a subclass of", "rdfs sub class of", "rdfs subclassof"}
_HIERARCHY |= {"subclassof", "subtype of", "broader", "skos broader"}
_UNRELATED = {"none", "unrelated", "no relation", "not related", "not related to", "unrelated to"}


@lru_cache(maxsize=1000)
def relation_words(name: str) -> str:
    """Turn `partOf`, `Part_of` and `part-of` into `part of`."""
    return normalise(_CAMEL_HUMP.sub(" ", name).replace("_", " ")) or name.strip()


def relation_key(name: str) -> str:
    """Return what all spellings of a name share. A leading "is" makes no difference."""
    words = relation_words(name)
    bare = words.removeprefix("is ")
    if words in _HIERARCHY or bare in _HIERARCHY:
        return IS_A
    return UNRELATED if bare in _UNRELATED else bare.replace(" ", "_")
