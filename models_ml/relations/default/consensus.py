"""What the answers for other pairs say of a pair: its peers, its rivals and the graph."""

from collections.abc import Hashable, Iterable

import numpy as np
from scipy import sparse

from models_ml.odds import Flags, log_odds
from models_ml.ragged import slices
from models_ml.relations.cues import Cue
from models_ml.relations.default.table import Columns, Table
from models_ml.relations.study import Study
from models_ml.storage import Floats, Integers

SMOOTHING = 2  # How many ordinary pairs are imagined among any peers.
FAINT = 0.1  # Less probable edges are no part of the graph.


class Consensus:
    def __init__(self, study: Study, table: Table, hierarchy: int | None) -> None:
        """`hierarchy` is the column of is-a."""
        self._table, self._hierarchy = table, hierarchy
        is_object = table.sign("genus_object").tolist()
        self._peers = {
            "same_cue": _numbered(
                cue and cue.key and (cue.key, cue.is_forward, cue.sequel, early)
                for cue, early in zip(table.cues, is_object, strict=True)
            ),
            "same_verb": _numbered(map(_plain_verb, table.cues)),
            "same_difference": _numbered(study.difference(h, t) for h, t, _ in table.pairs),
            "same_tail": table.tails,
        }

    def echoes(self, known: Floats, is_judged: Flags) -> Columns:
        """Say how people judged the other pairs with the same cue, verb, difference or tail."""
        judged = is_judged[:, None].astype(np.float32)
        signs = {
            f"judged_{name}": _of_others(keys, known) / (_of_others(keys, judged) + 0.5)
            for name, keys in self._peers.items()
        }
        is_near = [
            [bool(cue and 0 < cue.distance <= len(cue.verb) + 1)] for cue in self._table.cues
        ]
        return signs | {"judged_verb_in_text": signs["judged_same_verb"] * np.array(is_near)}

    def signs(self, shares: Floats, weights: Floats) -> Columns:
        """Take each pair's probability for each type, and how much its word counts."""
        usual = (shares.sum(axis=0) + 1) / (len(shares) + shares.shape[1] + 1)
        signs = {"usual": np.broadcast_to(np.log(usual / usual.sum()), shares.shape)}
        said = shares * weights[:, None]
        for name, keys in self._peers.items():
            total, count = _of_others(keys, said), _of_others(keys, weights[:, None])
            among = (total + SMOOTHING * usual) / (count + SMOOTHING)
            signs[name] = log_odds(among) - log_odds(usual)
            related = total.sum(axis=1, keepdims=True)
            signs[f"{name}_type"] = (total - related * usual / usual.sum()) / (related + 1)
        heads, tails = self._table.heads, self._table.tails
        signs["tail_uses"] = np.log1p(_of_others(tails, shares))
        signs["rivals"] = _of_others(heads, shares).clip(max=1.5)
        signs["stronger_rival"] = _highest(heads, shares) - shares
        signs["like_other_heads"] = self._like_others(heads, tails, shares)
        return signs | self._of_graph(shares)

    def _like_others(self, own: Integers, shared: Integers, shares: Floats) -> Floats:
        vectors, size = self._table.labels, len(self._table.labels)
        vectors = vectors - vectors.mean(axis=0)
        lengths, found = (vectors**2).sum(axis=1)[own], np.zeros_like(shares)
        for column, share in enumerate(shares.T):
            sums = sparse.csr_array((share, (shared, own)), (size, size)) @ vectors
            for part in slices(len(own), 500):
                found[part, column] = np.einsum("ij,ij->i", sums[shared[part]], vectors[own[part]])
            found[:, column] -= share * lengths
        return np.asarray(found / (_of_others(shared, shares) + 0.5))

    def _of_graph(self, shares: Floats) -> Columns:
        heads, tails, size = self._table.heads, self._table.tails, len(self._table.labels)
        graphs = [
            sparse.csr_array((share[kept], (heads[kept], tails[kept])), (size, size))
            for share in shares.T
            for kept in [share > FAINT]
        ]

        def at_pairs(matrices: Iterable[sparse.csr_array]) -> Floats:
            found = [sparse.csr_array(each)[heads, tails] for each in matrices]
            return np.asarray(np.stack(found, axis=1).clip(max=1), np.float32)

        signs = {"reverse": at_pairs(each.T for each in graphs)}
        signs["reverse_other"] = signs["reverse"].sum(axis=1, keepdims=True) - signs["reverse"]
        if self._hierarchy is not None:
            up = graphs[self._hierarchy]
            signs["inherited"] = at_pairs(up @ each for each in graphs)
            signs["above_rival"] = at_pairs(each @ up for each in graphs)
            signs["below_rival"] = _at(graphs, up, heads, tails)
            signs["analogy"] = _at([up @ each for each in graphs], up, heads, tails)
        return signs


def _at(
    lefts: list[sparse.csr_array], right: sparse.csr_array, heads: Integers, tails: Integers
) -> Floats:
    """Read `left @ right.T` at the pairs. The whole product would hold all pairs of siblings."""
    found = [left[heads].multiply(right[tails]).sum(axis=1) for left in lefts]
    return np.asarray(np.stack(found, axis=1).clip(max=1), np.float32)


def _plain_verb(cue: Cue | None) -> Hashable:
    is_plain = cue and cue.verb and cue.is_whole and not (cue.is_negated or cue.is_far)
    return (cue.verb, cue.is_forward) if cue and is_plain else None


def _numbered(keys: Iterable[Hashable]) -> Integers:
    """An empty key is shared with no other row."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key or row, len(numbers)) for row, key in enumerate(keys)])


def _of_others(keys: Integers, values: Floats) -> Floats:
    totals = np.stack([np.bincount(keys, column) for column in values.T], axis=1)
    return np.asarray((totals[keys] - values).clip(0), np.float32)


def _highest(keys: Integers, values: Floats) -> Floats:
    best = np.zeros((keys.max() + 1, values.shape[1]), np.float32)
    np.maximum.at(best, keys, values)
    return best[keys]
