"""The queues. Other apps register theirs here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.dispatch import Signal

from curation.concepts.models import Group
from curation.history.recording import Recorder, change_kind
from curation.projects.models import Project
from curation.review.cards import Card
from curation.review.models import Suggestion
from ontologies.errors import InputError

WATCHING = "review"  # Jobs that fill the queues have a subject that starts with this.

opened = Signal()  # Sent with the `project` whose Review screen someone has opened.


class WithdrawnError(InputError):
    def __init__(self) -> None:
        super().__init__("Nothing was changed: what this card is about has changed meanwhile.")


@dataclass(frozen=True, kw_only=True)
class Answer:
    """How the curator accepted. The defaults are how a card is accepted unread."""

    option: str | None = None
    to: Group | None = None  # Any other group, in place of an option.
    name: str = ""
    unticked: frozenset[int] = frozenset()

    def ticked(self, items: Sequence[int]) -> list[int]:
        if kept := [pk for pk in items if pk not in self.unticked]:
            return kept
        raise InputError("Nothing is ticked. Tick something, or reject the suggestion.")


class Outcome(NamedTuple):
    summary: str
    link: str = ""
    edited: bool = False
    lessons: dict[str, Any] = {}  # What later jobs should remember.


@dataclass(frozen=True, kw_only=True)
class Kind:
    key: str
    label: str
    place: int
    about: str  # What goes in the queue, for when it is empty.
    rejection: str  # What rejecting means.
    card: Callable[[Suggestion], Card]
    accept: Callable[[Recorder, Suggestion, Answer], Outcome]
    # These two take many at once: which of them still apply, and accepting them as proposed.
    holding: Callable[[Sequence[Suggestion]], list[Suggestion]] = field(default=list)
    accept_all: Callable[[Recorder, Sequence[Suggestion]], None] | None = None
    notice: Callable[[Project], str] = field(default=lambda project: "")  # What is lacking.
    sort: str = "sure"
    # Whether a verdict leaves the queue's other cards on the same groups as they were.
    is_independent: bool = True

    @property
    def change_kind(self) -> str:
        return f"review:{self.key}"


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    KINDS[kind.key] = kind
    change_kind(kind.change_kind, f"Review: {kind.label}")
    return kind


def kinds() -> list[Kind]:
    return sorted(KINDS.values(), key=lambda kind: kind.place)
