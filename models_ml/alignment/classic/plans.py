"""The three hierarchies, each as the choices that lead to a term. They know no classifier."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from models_ml.alignment.classic.classes import Classes
from models_ml.alignment.hierarchy import UNREACHED

Choice = tuple[int, ...]  # The classes that one classifier tells apart.


class Plan(NamedTuple):
    first: Choice
    then: dict[int, Choice]  # The choice that follows each class, if any does.


Planner = Callable[[Classes, int | None], Plan]


def flat(classes: Classes, level: int | None) -> Plan:
    """Choose among all the terms at once."""
    return Plan(tuple(classes.targets(level)), {})


def top_down(classes: Classes, level: int | None) -> Plan:
    """Choose a top term, then one of its children, and so on."""
    if level is not None:
        return _descend(classes, _top_level(classes), level)
    below = _next_level(classes)

    def enter(term: int) -> int:
        return classes.subtree(term) if term in below else classes.own(term)

    # The terms of a cycle have no top term above them, so they stand beside the top terms.
    starts = (_top_level(classes), UNREACHED)
    levels = classes.hierarchy.levels.tolist()
    return Plan(
        tuple(enter(term) for term, depth in enumerate(levels) if depth in starts),
        {
            classes.subtree(parent): (classes.own(parent), *map(enter, children))
            for parent, children in below.items()
        },
    )


def combined(classes: Classes, level: int | None) -> Plan:
    """Choose among all the parents at once, then among the children of that parent."""
    if level is not None:
        return _descend(classes, max(level - 1, _top_level(classes)), level)
    families = defaultdict(list)
    for child, parent in _links(classes):
        families[classes.family(parent)].append(classes.own(child))
    placed = {child for children in families.values() for child in children}
    tops = [each for each in classes.targets(None) if each not in placed]
    return Plan((*tops, *families), {each: tuple(choice) for each, choice in families.items()})


PLANNERS: dict[str, Planner] = {"flat": flat, "top-down": top_down, "combined": combined}


def _descend(classes: Classes, start: int, level: int) -> Plan:
    then = {
        classes.subtree(parent): tuple(map(classes.subtree, children))
        for parent, children in _next_level(classes).items()
        if start <= classes.hierarchy.levels[parent] < level
    }
    return Plan(tuple(classes.targets(start)), then)


def _top_level(classes: Classes) -> int:
    return 0 if (classes.hierarchy.levels == 0).any() else 1


def _links(classes: Classes) -> list[tuple[int, int]]:
    children, parents = classes.hierarchy.links
    return sorted(set(zip(children.tolist(), parents.tolist(), strict=True)))


def _next_level(classes: Classes) -> dict[int, list[int]]:
    """Return each parent's children one level down. These links reach every level, and no cycle."""
    levels = classes.hierarchy.levels.tolist()
    below = defaultdict(list)
    for child, parent in _links(classes):
        if levels[child] == levels[parent] + 1:
            below[parent].append(child)
    return dict(below)
