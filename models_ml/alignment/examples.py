"""What people have decided, in the form that models learn from."""

from typing import NamedTuple


class Example(NamedTuple):
    """The final verdicts on one group. With `no_term` unset and no match, it is still open."""

    phrases: tuple[str, ...]
    matches: tuple[str, ...] = ()  # Term ids, as are the rejections.
    rejections: tuple[str, ...] = ()
    no_term: bool = False
