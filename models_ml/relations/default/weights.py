"""Where the default method starts: a weight for is-a, and one for every other type.

Statements are weighed by reasoning, since ontologies leave out much that their definitions say.
`benchmarks/relation_weights.py` fits the rest. Examples and verdicts move them in each project.
"""

from collections.abc import Sequence
from typing import NamedTuple

from models_ml.relations.default.learning import Weights
from models_ml.relations.values import Pair


class Start(NamedTuple):
    alone: Weights  # Of a pair's own signs. Their sum is the sign `first` of the rounds.
    together: Weights
    rounds: int
    is_discovering: bool = False
    temper: float = 1  # Scales the final log odds, since pairs that back each other overrate them.
    lift: float = 0  # Log odds of being related, added where no example is unrelated.


STATEMENTS: Weights = {
    "named_negated": (-2, -2),
    "says": (0, 1),
    "says_directly": (0, 2),
    "says_in_text": (0, 3),  # It stands in for all that a definition would add.
    "says_reverse": (0, -1.5),
    "hinted": (4, 4),
    "object_is_tail": (0, 1),
}

DISCOVERING = Start(
    alone={
        **STATEMENTS,
        "same_kind": (0.1, -1.1),
        "tail_in_label": (2, -1),
        "head_in_label": (-2.1, 0.9),
        "label_narrows": (1.7, 1.2),
        "label_describes": (-1, 0.7),
        "label_object": (-1, 1.6),
        "label_widens": (-1.2, -1.1),
        "label_longest": (1.9, 1.7),
        "label_composed": (-1.2, 0.9),
        "longer_tail": (0.5, -0.4),
        "defined": (-0.1, -0.3),
        "tail_in_definition": (0.7, 1),
        "tail_in_entry": (1.3, 0.9),
        "head_in_definition": (0.6, 0.7),
        "other_genus": (-1.1, -0.4),
        "same_genus": (0.3, -1.3),
        "tail_in_genus": (0.9, -1.9),
        "named": (0, 0.9),
        "named_whole": (-0.3, 0),
        "named_by_tail": (-0.2, 1.3),
        "tail_is_a_genus": (0.6, -0.9),
        "tail_is_named": (-0.3, 0.2),
        "head_is_named": (-0.2, -0.4),
        "like_kind": (-0.7, -0.9),
        "like_label": (-0.7, 0.5),
        "like_gist": (1.1, 2.5),
        "gist_like_tail": (3.2, 1.9),
        "head_like_gist": (-0.6, -2.3),
        "label_holds": (-1, 0.1),
        "genus": (0.8, -0.6),
        "genus_alone": (2, -0.3),
        "in_genus": (0.2, -1.3),
        "genus_object": (0.2, -0.6),
        "genus_of_tail": (-1.5, -0.9),
        "named_after": (-0.5, -0.7),
        "named_late": (0.9, -0.1),
        "named_optional": (-0.4, -0.1),
        "tail_is_a_stem": (-0.1, -0.5),
        "genus_like_tail": (-0.1, 1.1),
        "together": (0.3, -0.4),
        "association": (-0.3, 0.4),
        "called_kind": (5.3, 0.7),
        "called_wider": (-0.8, -0.8),
        "base": (-4.5, -5.4),
        "says_else": (0, -0.7),
        "ends_alike": (0, 1.6),
        "says_alike": (0, 1.6),
        "label_says": (0, 2.1),
        "cue_like_name": (0, 1.3),
    },
    together={
        "base": (0, -0.7),
        "like_guesses": (0, 0.2),
        "same_difference": (0.2, 0.1),
        "same_tail": (0.2, 0.2),
        "above_rival": (-0.3, -0.2),
        "analogy": (0.4, 1),
        "below_rival": (0.6, 0.5),
        "inherited": (-0.3, -0.9),
        "like_other_heads": (1, 1.3),
        "reverse": (-0.7, -0.7),
        "rivals": (-1.4, -0.8),
        "stronger_rival": (-0.2, -0.3),
        "same_tail_type": (0.2, 1.9),
        "tail_uses": (-0.1, -1.2),
        "judged_same_cue": (-0.3, 0.8),
        "judged_same_verb": (0, 4),
        "judged_verb_in_text": (0, 4),
        "judged_same_tail": (1.2, 0.2),
        "judged_same_difference": (1.5, 3.8),
        "like_related": (0.5, 2),
        "reverse_other": (-0.4, -1),
        "usual": (0, 0.3),
        "first": (0.8, 0.7),
        "like_examples": (1.1, 3.8),
        "says_directly": (0, 2.5),
        "object_is_tail": (0, 1),
        "source": (0.3, 0.3),
        "hinted": (2, 2),
    },
    rounds=3,
    is_discovering=True,
    temper=0.7,
)

TYPING = Start(
    alone={
        **STATEMENTS,
        "genus_of_tail": (-3, -1.5),
        "same_kind": (0.3, -0.9),
        "tail_in_label": (1.1, 0.6),
        "head_in_label": (0.1, 1.3),
        "label_stem": (0.8, -0.6),
        "label_object": (-0.9, 1),
        "label_longest": (0, 0.7),
        "longer_tail": (0.3, 0.1),
        "defined": (-1, -0.8),
        "tail_in_definition": (1.3, 2),
        "tail_in_entry": (1, 0.4),
        "head_in_definition": (0.1, 0.9),
        "other_genus": (-0.1, 0.7),
        "same_genus": (0.7, 0.1),
        "tail_in_genus": (0.9, -0.5),
        "named": (0, 0.6),
        "named_whole": (0.2, 0.3),
        "named_by_tail": (-0.2, 0.8),
        "tail_is_a_genus": (0.8, -0.3),
        "tail_is_named": (-0.6, 0.1),
        "head_is_named": (0.3, 0.1),
        "like_kind": (0.8, -0.6),
        "like_label": (0.5, 2),
        "like_gist": (1.1, 3.4),
        "gist_like_tail": (2.6, 1.7),
        "head_like_gist": (0.9, 0.3),
        "genus_like_tail": (0.8, 0.1),
        "base": (-2, -2.2),
        "together": (1, 1),
        "called_kind": (3, 0),
        "says_alike": (0, 0.6),
        "label_says": (0, 0.8),
        "cue_like_name": (0, 2.5),
    },
    together={
        "base": (0.6, -0.5),
        "like_other_heads": (0.3, 1.3),
        "rivals": (-1.8, -1.2),
        "stronger_rival": (-0.2, -1.1),
        "same_cue": (0.2, 0.3),
        "same_difference": (-0.1, 0.4),
        "same_tail_type": (1, 0.1),
        "like_guesses": (0.3, 1.3),
        "like_related": (-0.2, -1),
        "usual": (0.5, -0.1),
        "judged_same_difference": (-0.1, 0.7),
        "first": (0.9, 0.9),
        "like_examples": (0.8, 1.2),
        "head_like_name": (0, 0.4),
        "tail_like_name": (0, 0.3),
        "source": (0.6, 0.6),
        "reverse": (-1, -1),
    },
    rounds=6,
    lift=0.5,
)

# Pairs that come with sentences are separate cases, and no graph.
READING = TYPING._replace(
    together={
        "base": (0, 0),
        "first": (0.7, 0.7),
        "like_examples": (3, 3),
        "like_guesses": (1.2, 1.2),
        "usual": (-0.8, -0.8),
        "head_like_name": (1, 1),
        "tail_like_name": (1, 1),
        "text_like_name": (4, 4),
    },
    lift=4,
)


def start_for(given: Sequence[Pair] | None) -> Start:
    """Take the pairs to type, or None if they are to be found."""
    if given is None:
        return DISCOVERING
    return READING if all(pair.sentence for pair in given) else TYPING
