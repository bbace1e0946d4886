"""How a project decides what to raise."""

from typing import NamedTuple

PROPOSED = 0.5  # Less probable findings are listed as doubtful.


class Rule(NamedTuple):
    threshold: float = 1.0  # In bits of entropy, above which the model counts as unsure.
    plain: bool = False  # Go by entropy alone, as the paper does, and not by probability.
