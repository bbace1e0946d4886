"""Everything that is known of some pairs before any is judged, as arrays with a row for each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from models_ml.grouping.search import gathered
from models_ml.grouping.space import unit
from models_ml.progress import Progress
from models_ml.ragged import slices
from models_ml.relations.cues import Cue, context_of, cue_of
from models_ml.relations.default.sayings import label_cue, most_telling, sayings
from models_ml.relations.default.signs import SignReader
from models_ml.relations.meanings import Claims, claims, gist, vectors_of
from models_ml.relations.names import relation_key, relation_words
from models_ml.relations.study import Study
from models_ml.relations.values import Pair, RelationType
from models_ml.relations.wording import GRAMMAR
from models_ml.storage import Floats, Integers
from models_ml.text.encoders import Encoder

Columns = dict[str, Floats]

ALIKE = 0.7  # A lower cosine says nothing of whether two names mean the same.


@dataclass
class Table:
    pairs: Sequence[Pair]
    heads: Integers  # Rows of `labels` and `gists`.
    tails: Integers
    labels: Floats
    gists: Floats
    kinds: Floats  # Of the nouns that say what sort of thing each is, whatever its topic.
    cues: list[Cue | None]  # Each pair's most telling one.
    contexts: list[tuple[str, str]]  # Of the sentence that was given with it.
    signs: Columns  # One value a pair.
    typed: Columns  # One value for each pair and relation type.

    def sign(self, name: str) -> Floats:
        """A sign that no pair shows has no column."""
        return self.signs.get(name, 0 * self.signs["base"])

    def only(self, rows: Integers) -> "Table":
        return Table(
            [self.pairs[row] for row in rows.tolist()],
            self.heads[rows],
            self.tails[rows],
            self.labels,
            self.gists,
            self.kinds,
            [self.cues[row] for row in rows.tolist()],
            [self.contexts[row] for row in rows.tolist()],
            {name: column[rows] for name, column in self.signs.items()},
            {name: column[rows] for name, column in self.typed.items()},
        )


def tabulate(
    study: Study,
    types: Sequence[RelationType],
    pairs: Sequence[Pair],
    encoder: Encoder | None,
    progress: Progress,
) -> Table:
    used, ends = np.unique([pair[:2] for pair in pairs], return_inverse=True)
    heads, tails = ends.reshape(-1, 2).T
    concepts = [study.problem.concepts[each] for each in used.tolist()]
    wordings = [study.wording(each) for each in used.tolist()]
    texts = [*(each.label for each in concepts), *map(gist, concepts)]
    texts += [each.genus or c.label for each, c in zip(wordings, concepts, strict=True)]
    texts += [each.core[-1] for each in wordings]
    texts += [(each.genus_words or each.core)[-1] for each in wordings]
    labels, gists, genera, *nouns = np.split(vectors_of(texts, encoder, progress), 5)
    kinds = unit(nouns[0] + nouns[1])

    reader, cues, contexts = SignReader(study), list[Cue | None](), []
    signs: Columns = defaultdict(lambda: np.zeros(len(pairs), np.float32))
    typed: Columns = defaultdict(lambda: np.zeros((len(pairs), len(types)), np.float32))
    for row, pair in enumerate(pairs):
        if row % 5000 == 0:
            progress(row, len(pairs))
        cued = [(each, cue_of(each)) for each in study.sightings(pair)]
        for name, value in reader.signs(pair, cued).items():
            if value:
                signs[name][row] = value
        contexts.append(context_of(cued[0][0]) if pair.sentence else ("", ""))
        in_label = label_cue(study, pair)
        cues.append(most_telling(cued, types) or in_label)
        for column, kind in enumerate(types if cued or in_label else ()):
            for name, value in sayings(cued, in_label, kind).items():
                typed[name][row, column] = value

    signs["like_label"] = _cosines(labels, heads, labels, tails)
    signs["like_kind"] = _cosines(kinds, heads, kinds, tails)
    signs["like_gist"] = _cosines(gists, heads, gists, tails)
    signs["gist_like_tail"] = _cosines(gists, heads, labels, tails)
    signs["head_like_gist"] = _cosines(labels, heads, gists, tails)
    signs["genus_like_tail"] = _cosines(genera, heads, labels, tails) * signs["defined"]
    names = type_vectors(types, encoder)
    fit = labels @ names.T
    fit -= fit.mean(axis=1, keepdims=True) + fit.mean(axis=0) - fit.mean()
    typed["head_like_name"], typed["tail_like_name"] = fit[heads], fit[tails]
    if given := [row for row, pair in enumerate(pairs) if pair.sentence]:
        between, around = (vectors_of([contexts[row][i] for row in given], encoder) for i in (0, 1))
        fit = (between + around) @ names.T
        typed["text_like_name"][given] = fit - (
            fit.mean(axis=1, keepdims=True) + fit.mean(axis=0) - fit.mean()
        )
    typed["cue_like_name"] = _cue_likeness(cues, names, encoder)
    said = claims(study, used.tolist(), types, encoder)
    typed["ends_alike"] *= 1 - signs["genus"][:, None]
    typed["says_alike"] = typed["ends_alike"] * np.sqrt(typed["cue_like_name"])
    typed["object_is_tail"] = _objects(said, heads, tails, labels, len(types))
    typed["hinted"] = _hinted(study, types, pairs)
    return Table(
        pairs, heads, tails, labels, gists, kinds, cues, contexts, dict(signs), dict(typed)
    )


def type_vectors(types: Sequence[RelationType], encoder: Encoder | None) -> Floats:
    names = [relation_words(each.name) for each in types]
    meant = [each.definition or name for each, name in zip(types, names, strict=True)]
    named, defined = np.split(vectors_of([*names, *meant], encoder), 2)
    return unit(2 * named + defined)


def cue_text(cue: Cue | None) -> str:
    """Return the telling part of a cue, such as "made of"."""
    return " ".join(cue.verb or cue.key) if cue else ""


def _cue_likeness(cues: Sequence[Cue | None], names: Floats, encoder: Encoder | None) -> Floats:
    texts = [cue_text(cue) if cue and cue.is_forward else "" for cue in cues]
    distinct = [text for text in dict.fromkeys(texts) if not GRAMMAR.issuperset(text.split())]
    likeness = np.vstack([vectors_of(distinct, encoder) @ names.T, 0 * names[:, 0]])
    rows = {text: row for row, text in enumerate(distinct)}
    return np.asarray(likeness.clip(0)[[rows.get(text, -1) for text in texts]] ** 2)


def _objects(said: Claims, heads: Integers, tails: Integers, labels: Floats, types: int) -> Floats:
    """Mark the tail that is most like the object that its head's definition gives a type."""
    likeness = np.zeros((len(heads), types), np.float32)
    rows_of = gathered(heads, len(labels))
    for head, column, vector in zip(*said, strict=True):
        if len(rows := rows_of[head]):
            cosines = labels[tails[rows]] @ vector
            cell = rows[cosines.argmax()], column
            likeness[cell] = max(likeness[cell], (cosines.max() - ALIKE) / (1 - ALIKE))
    return likeness


def _hinted(study: Study, types: Sequence[RelationType], pairs: Sequence[Pair]) -> Floats:
    columns = {relation_key(each.name): column for column, each in enumerate(types)}
    rows = {pair[:2]: row for row, pair in enumerate(pairs)}
    hinted = np.zeros((len(pairs), len(types)), np.float32)
    for head, relation, tail in study.hints:
        if (head, tail) in rows and (key := relation_key(relation)) in columns:
            hinted[rows[head, tail], columns[key]] = 1
    return hinted


def _cosines(left: Floats, rows: Integers, right: Floats, others: Integers) -> Floats:
    parts = slices(len(rows), 5000)
    return np.concatenate([np.einsum("ij,ij->i", left[rows[p]], right[others[p]]) for p in parts])
