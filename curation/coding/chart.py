"""Mentions by term, rolled up the ontology's hierarchy."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from curation.alignment.models import Target, Verdict
from ontologies.hierarchy import Lineage
from ontologies.models import StoredTerm

MOST_BARS = 200

Mentions = Mapping[int | None, Mapping[int, int]]


class Bar(NamedTuple):
    term: StoredTerm
    mentions: int
    opens: bool = False
    is_itself: bool = False  # Mentions of the opened term, as against those under it.


class Chart(NamedTuple):
    coded: int
    path: list[StoredTerm]
    bars: list[Bar]


def mentions_in(mentions: Mentions, groups: Iterable[int | None]) -> int:
    """A spelling that two groups have counts once."""
    return sum({key: n for group in groups for key, n in mentions[group].items()}.values())


def term_chart(target: Target, mentions: Mentions, opened: str) -> Chart:
    """Show the terms right under one. By default that is the first with more than one bar."""
    own = defaultdict(set)
    matches = target.decisions.final().filter(verdict=Verdict.MATCH)
    for group, term in matches.values_list("group", "term"):
        if group in mentions:
            own[term].add(group)
    lineage = Lineage(target.release, own)
    # Sets of groups, so that two ways up to one ancestor count a mention once.
    under, children = defaultdict[str, set[int]](set), defaultdict[str, set[str]](set)
    for term, groups in own.items():
        for key in (term, *lineage.ancestors(term)):
            under[key] |= groups
            for parent in lineage.terms[key].parents or [""]:
                children[parent].add(key)

    def total(groups: set[int]) -> int:
        return mentions_in(mentions, groups)

    if opened not in under:
        opened, passed = target.branch if target.branch in under else "", set[str]()
        while len(children[opened]) == 1 and opened not in {*own, *passed}:
            passed.add(opened)
            (opened,) = children[opened]
    bars = [
        Bar(lineage.terms[key], total(under[key]), bool(children[key])) for key in children[opened]
    ]
    if opened in own:
        bars.append(Bar(lineage.terms[opened], total(own[opened]), is_itself=True))
    bars.sort(key=lambda bar: (-bar.mentions, bar.term.label))
    path = lineage.path(opened, target.branch) if opened else []
    return Chart(total(set().union(*own.values())), path, bars[:MOST_BARS])
