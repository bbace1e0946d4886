"""Everything that is known of some pairs before any is judged, as arrays with a row for each."""

from collections.abc import Sequence
from dataclasses import dataclass

from models_ml.relations.cues import Cue
from models_ml.relations.values import Pair
from models_ml.storage import Floats, Integers

Columns = dict[str, Floats]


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


def cue_text(cue: Cue | None) -> str:
    """Return the telling part of a cue, such as "made of"."""
    return " ".join(cue.verb or cue.key) if cue else ""
