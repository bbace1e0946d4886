"""The queues. Other apps register theirs here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.urls import reverse

from curation.concepts.models import Group, Origin
from curation.history.recording import Recorder, change_kind
from curation.projects.models import Project
from curation.review.cards import Card
from curation.review.models import OPEN, Suggestion
from curation.review.screens import REVIEW, Screen
from ontologies.errors import InputError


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

    @property
    def origin(self) -> Origin:
        return Origin.UNREAD if self.option is None else Origin.SUGGESTED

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
    screen: Screen = REVIEW
    about: str  # What goes in the queue, for when it is empty.
    rejection: str  # What rejecting means.
    card: Callable[[Suggestion], Card]
    accept: Callable[[Recorder, Suggestion, Answer], Outcome]
    reject: Callable[[Recorder, Suggestion, Answer], Outcome | None] = lambda *arguments: None
    # These two take many at once: which of them still apply, and which it has accepted as proposed.
    holding: Callable[[Sequence[Suggestion]], list[Suggestion]] = field(default=list)
    accept_all: Callable[[Recorder, Sequence[Suggestion]], list[Suggestion]] | None = None
    notice: Callable[[Project], str] = field(default=lambda project: "")  # What is lacking.
    sort: str = "sure"
    # Whether a verdict leaves the queue's other cards on the same groups as they were.
    is_independent: bool = True
    # Whether a card on screen can still be decided once a newer model has dropped it.
    outlasts_model: bool = False
    is_summary_whole: bool = False  # It names the `other` group itself.

    @property
    def change_kind(self) -> str:
        return f"{self.screen.name}:{self.key}"

    def url_in(self, project: Project) -> str:
        return f"{reverse(self.screen.view_name, args=[project.pk])}?queue={self.key}"

    def can_decide(self, suggestion: Suggestion) -> bool:
        is_open = suggestion.verdict in OPEN and (suggestion.current or self.outlasts_model)
        return is_open and bool(self.holding([suggestion]))


KINDS: dict[str, Kind] = {}


def register(kind: Kind) -> Kind:
    KINDS[kind.key] = kind
    change_kind(kind.change_kind, f"{kind.screen.label}: {kind.label}")
    return kind


def kinds(screen: Screen = REVIEW) -> list[Kind]:
    return sorted((k for k in KINDS.values() if k.screen == screen), key=lambda kind: kind.place)
