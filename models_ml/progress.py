"""How long work reports to whoever waits for it."""

from collections.abc import Callable

# Called with (done, total), about once a second or more. It may raise to cancel the work.
Progress = Callable[[int, int], None]


def ignore_progress(done: int, total: int) -> None:
    """Stand in where nobody is watching."""
