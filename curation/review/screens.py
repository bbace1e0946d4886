"""The screens that hold queues."""

from typing import NamedTuple

from django.dispatch import Signal

opened = Signal()  # Sent by a screen that someone has opened, with the `project`.


class Screen(NamedTuple):
    name: str  # Its URL namespace. Jobs that fill its queues have a subject that starts with it.
    label: str

    @property
    def view_name(self) -> str:
        return f"{self.name}:{self.name}"

    @property
    def template(self) -> str:
        return f"{self.name}/{self.name}.html"


REVIEW = Screen("review", "Review")
