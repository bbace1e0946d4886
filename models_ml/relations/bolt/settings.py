"""What can be changed about BOLT-K."""

from typing import NamedTuple


class Settings(NamedTuple):
    transfer: bool = True
    augmentation: bool = True
    attention: bool = True
    target_rate: float = 0.6  # The chance that a step trains on the target, if there is a source.
    rounds: int = 24  # At most. Held-out examples are checked after each.
    steps: int = 20  # On the target, in each round.
    seed: int = 0
