"""How long work reports to whoever waits for it."""

from collections.abc import Callable

# Called with (done, total), about once a second or more. It may raise to cancel the work.
Progress = Callable[[int, int], None]
# Called with a title as each stage of longer work begins, to get that stage's `Progress`.
Stages = Callable[[str], Progress]


def ignore_progress(done: int, total: int) -> None:
    """Stand in where nobody is watching."""


def ignore_stages(title: str) -> Progress:
    return ignore_progress
