"""The parts that every card has, whatever its queue."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import Window
from django.db.models.functions import Length, RowNumber

from curation.concepts.models import Group, Phrase
from curation.concepts.reshaping import Consequence

SAMPLE = 12
MOST_TICKS = 300


class Chip(NamedTuple):
    text: str
    note: str = ""
    tick: int = 0  # The id that unticking it leaves out.
    is_new: bool = False


@dataclass
class Box:
    """A group, as it is or as it would be."""

    title: str
    chips: list[Chip] = field(default_factory=list)
    size: int = 0  # More than there are chips, if they are a sample.
    note: str = ""
    link: str = ""
    is_named_here: bool = False  # The title is a proposal, which the curator may edit.

    @property
    def more(self) -> int:
        return max(self.size - len(self.chips), 0)


@dataclass
class Option:
    value: str
    label: str
    detail: str = ""
    confidence: float | None = None
    warning: str = ""
    after: list[Box] = field(default_factory=list)
    consequences: list[Consequence] = field(default_factory=list)
    pair: str = ""  # Two options that share this are each other's reverse, and only one is listed.
    is_hidden: bool = False


@dataclass(kw_only=True)
class Card:
    question: str  # The chosen option's label completes it.
    before: list[Box]
    after: list[Box] = field(default_factory=list)  # Unless it differs from option to option.
    why: list[str]
    options: list[Option] = field(default_factory=list)
    options_title: str = ""
    chosen: int = 0
    sighted: object = None  # What the documents say of its phrases, for the template.
    picker: str = ""  # Words for choosing any other group instead.
    link: tuple[str, str] | None = None  # Words and an address for editing it elsewhere.
    is_incomplete: bool = False  # A job is still adding to it.
    template: str = "review/_card.html"


def phrase_chips(ids: Sequence[int], *, tick: bool = False, is_new: bool = False) -> list[Chip]:
    phrases = Phrase.objects.in_bulk(ids[:MOST_TICKS]).values()
    order = {pk: place for place, pk in enumerate(ids[:MOST_TICKS])}
    return [
        Chip(phrase.text, _note(phrase), phrase.pk * (tick and len(ids) > 1), is_new)
        for phrase in sorted(phrases, key=lambda phrase: order[phrase.pk])
    ]


def group_boxes(groups: Collection[Group], *, without: Sequence[int] = ()) -> dict[int, Box]:
    """Show each group with its most mentioned phrases."""
    place = Window(RowNumber(), partition_by="group", order_by=["-count", Length("text"), "pk"])
    phrases = Phrase.objects.filter(group__in=groups, live=True).exclude(
        pk__in=without[:MOST_TICKS]
    )
    chips = defaultdict(list)
    for phrase in phrases.annotate(place=place).filter(place__lte=SAMPLE).order_by("place"):
        chips[phrase.group_id].append(Chip(phrase.text, _note(phrase)))
    return {
        group.pk: Box(group.title, chips[group.pk], group.size, link=group.get_absolute_url())
        for group in groups
    }


def _note(phrase: Phrase) -> str:
    return " · ".join(filter(None, [phrase.code, f"{phrase.count:,}" * (phrase.count != 1)]))
