"""Everything that ranking needs to know of an ontology's branch, kept in the cache folder."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from models_ml.alignment.blend import WITH_ENCODER, WITHOUT_DEFINITIONS, Blend
from models_ml.alignment.hierarchy import Hierarchy, build_hierarchy
from models_ml.progress import Progress, ignore_progress
from models_ml.storage import (
    Arrays,
    Floats,
    Integers,
    load_arrays,
    pack_texts,
    save_arrays,
    unpack_texts,
)
from models_ml.text.clashes import sketch
from models_ml.text.encoders import Encoder, on_grid, unit_vectors
from models_ml.text.initials import initials_of_name
from models_ml.text.ngrams import NgramIndex, build_ngrams
from models_ml.text.normalise import normalise
from models_ml.text.postings import Postings, build_postings
from models_ml.text.stems import StemIndex, build_stems
from ontologies.errors import InputError
from ontologies.terms import Ontology, Scope, Term

# Raise this when the same terms would give other arrays, as after a change to `normalise`.
FORMAT = 7
SCOPES = ("label", *(scope.value for scope in Scope))
LABEL = SCOPES.index("label")
QUICK_DEFINITION_LETTERS = 200_000


class Name(NamedTuple):
    key: str  # The normalised text.
    text: str
    scope: int  # A position in SCOPES.


class Vectors(NamedTuple):
    names: Floats
    centres: Floats  # For each term, the mean of its names.
    definitions: Floats  # For each term; its centre stands in for a missing one.
    blended: Floats  # For each name, the three as the blend weighs them: one product retrieves.
    has_definitions: NDArray[np.bool]  # A single flag.

    @property
    def blend(self) -> Blend:
        return WITH_ENCODER if self.has_definitions.any() else WITHOUT_DEFINITIONS


class TermIndex:
    """Live terms and their names, both known by position. A term's label is its first name."""

    def __init__(self, path: Path, arrays: Arrays) -> None:
        self._path, self._arrays = path, arrays
        # They go when their encoder does, so a process holds none of a model that was retired.
        self._vectors: WeakKeyDictionary[Encoder, Vectors] = WeakKeyDictionary()
        self.term_ids = unpack_texts(arrays["term_ids"])
        self.name_keys = unpack_texts(arrays["name_keys"])
        self.name_texts = unpack_texts(arrays["name_texts"])
        self.name_scopes: Integers = arrays["name_scopes"]
        self.name_starts: Integers = arrays["name_starts"]  # Each term's first name, then the end.
        self.name_terms = np.repeat(np.arange(len(self.term_ids)), np.diff(self.name_starts))
        self.name_sketches: Integers = arrays["name_sketches"]  # See `clashes.sketch`.
        self.ngrams = NgramIndex(arrays, len(self.name_keys))
        self.words, self.stems = Postings("word", arrays), StemIndex(arrays)
        self._exact, self.initials = Postings("exact", arrays), Postings("initials", arrays)
        self.hierarchy = Hierarchy(arrays)

    @property
    def key(self) -> str:
        """Differs whenever the terms do."""
        return self._path.stem

    @cached_property
    def positions(self) -> dict[str, int]:
        return {term_id: term for term, term_id in enumerate(self.term_ids)}

    @cached_property
    def traits(self) -> dict[str, Floats]:
        """What a project may come to prefer in a term, whatever the phrase."""
        children = np.bincount(self.hierarchy.links[1], minlength=len(self.term_ids))
        traits = {
            "leaf": children == 0,
            "level": self.hierarchy.levels,
            "names": np.log(np.diff(self.name_starts)),
            "label_length": np.log1p(self._arrays["label_lengths"]),
        }
        return {name: values.astype(np.float32) for name, values in traits.items()}

    @property
    def definitions(self) -> list[str]:
        return unpack_texts(self._arrays["definitions"])

    @cached_property
    def defined(self) -> NDArray[np.bool]:
        return np.array([bool(text) for text in self.definitions])

    @classmethod
    def open(cls, cache: Path, *, digest: str, branch: str) -> Self | None:
        """Return the stored index, or None if it is absent or damaged."""
        path = _index_path(cache, digest, branch)
        arrays = load_arrays(path)
        return cls(path, arrays) if arrays else None

    @classmethod
    def build(cls, cache: Path, ontology: Ontology, *, digest: str, branch: str) -> Self:
        """Index and store the live terms at and under `branch`; all of them if it is empty."""
        terms = ontology.branch(branch)
        if not terms:
            raise InputError("The ontology has no terms that are not obsolete.")
        root = ontology.find(branch) if branch else None
        arrays = {**_index_terms(terms), **build_hierarchy(terms, root.id if root else "")}
        path = _index_path(cache, digest, branch)
        save_arrays(path, arrays)
        return cls(path, load_arrays(path) or arrays)

    def label(self, term: int) -> str:
        return self.name_texts[int(self.name_starts[term])]

    def find(self, term_ids: Iterable[str]) -> tuple[int, ...]:
        """Return the positions of those terms that the index has."""
        return tuple(self.positions[key] for key in term_ids if key in self.positions)

    def exact_names(self, key: str) -> Integers:
        """Return the names that normalise to `key`: at most one for each term."""
        return self._exact.holding(key)

    def has_vectors(self, encoder: Encoder) -> bool:
        if encoder not in self._vectors and (arrays := load_arrays(self._vector_path(encoder))):
            self._vectors[encoder] = Vectors(**arrays)
        return encoder in self._vectors

    def add_vectors(
        self, encoder: Encoder, progress: Progress = ignore_progress, meanings: Floats | None = None
    ) -> None:
        """Encode and store the names, unless that has been done.

        `meanings` are the definitions' vectors. Without them, only a few definitions are worth
        the wait: they are long, and cost more than all the names together.
        """
        if self.has_vectors(encoder):
            return
        names = encoder.encode(self.name_texts, progress)
        if meanings is None and sum(map(len, self.definitions)) <= QUICK_DEFINITION_LETTERS:
            meanings = self.meanings(encoder)
        centres = unit_vectors(np.add.reduceat(names, self.name_starts[:-1]))
        described = centres.copy()
        if meanings is not None:
            described[self.defined] = meanings[self.defined]
        has_definitions = np.array([meanings is not None and self.defined.any()])
        vectors = Vectors(names, centres, described, names, has_definitions)
        weights = vectors.blend.weights
        of_term = weights["centre_meaning"] * centres + weights["definition_meaning"] * described
        blended = on_grid(weights["name_meaning"] * names + of_term[self.name_terms])
        vectors = vectors._replace(blended=blended)
        save_arrays(self._vector_path(encoder), vectors._asdict())
        if not self.has_vectors(encoder):  # Prefer the memory map, which processes share.
            self._vectors[encoder] = vectors

    def meanings(self, encoder: Encoder, progress: Progress = ignore_progress) -> Floats:
        """Return the vector of each term's definition, or zeros if it has none."""
        path = self._vector_path(encoder).with_suffix(".definitions")
        if stored := load_arrays(path):
            return stored["meanings"]
        encoded = encoder.encode([text for text in self.definitions if text], progress)
        meanings = np.zeros((len(self.term_ids), encoded.shape[1]), np.float32)
        meanings[self.defined] = encoded
        save_arrays(path, {"meanings": meanings})
        return meanings

    def vectors(self, encoder: Encoder) -> Vectors:
        self.add_vectors(encoder)
        return self._vectors[encoder]

    def forget_vectors(self, encoder: Encoder) -> None:
        self._vectors.clear()
        self._vector_path(encoder).unlink(missing_ok=True)

    def _vector_path(self, encoder: Encoder) -> Path:
        return self._path.with_stem(f"{self._path.stem}-{encoder.key}")


def _index_path(cache: Path, digest: str, branch: str) -> Path:
    key = hashlib.sha256(repr((FORMAT, digest, branch)).encode()).hexdigest()[:24]
    return cache / "indexes" / f"{key}.arrays"


def _index_terms(terms: Sequence[Term]) -> Arrays:
    names_by_term = [_distinct_names(term) for term in terms]
    keys, texts, scopes = zip(*(name for names in names_by_term for name in names), strict=True)
    return {
        "term_ids": pack_texts(term.id for term in terms),
        "definitions": pack_texts(term.definition for term in terms),
        "name_keys": pack_texts(keys),
        "name_texts": pack_texts(texts),
        "name_scopes": np.array(scopes, np.uint8),
        "name_starts": np.cumsum([0, *map(len, names_by_term)]),
        "label_lengths": np.array([len(names[0].key.split()) for names in names_by_term]),
        "name_sketches": np.array([sketch(key) for key in keys], np.int64),
        **build_ngrams(keys),
        **build_postings("exact", ([key] if key else [] for key in keys)),
        **build_postings("initials", map(initials_of_name, keys)),
        **build_postings("word", map(str.split, keys)),
        **build_stems(keys),
    }


def _distinct_names(term: Term) -> list[Name]:
    """Return the label, then the synonyms. Of two spellings, the closer scope stays."""
    names: dict[str, Name] = {}
    synonyms = [(synonym.text, SCOPES.index(synonym.scope)) for synonym in term.synonyms]
    for text, scope in [(term.label, LABEL), *sorted(synonyms, key=lambda pair: pair[1])]:
        key = normalise(text)
        names.setdefault(key, Name(key, text, scope))
    return list(names.values())
