"""Add a table of examples."""

from collections import defaultdict
from dataclasses import dataclass, field

from django.urls import reverse

from curation.concepts.hierarchy import Links, cycle_refusal
from curation.concepts.models import IS_A, Group, Phrase
from curation.history.models import Change
from curation.history.recording import change_record
from curation.history.wording import counted
from curation.projects.models import Project, User
from curation.relations.borrowing import plain_name
from curation.relations.edges import RELATIONS, edge_fault, edges_give
from curation.relations.network import Network
from curation.relations.types import Meaning, keys_by_spelling, type_add
from models_ml.relations.names import relation_key
from models_ml.relations.values import UNRELATED, Edge
from models_ml.text.labels import Labels
from ontologies.errors import InputError
from ontologies.formats.named_columns import Rows
from ontologies.formats.problems import BadRowError, Problem, quoted
from ontologies.formats.relation_tables import ExampleRow

MOST_HINTS = 100  # Each compares a name with every group's.


@dataclass
class Plan:
    """What a table would add. Until they are made, new types have stand-ins for keys."""

    problems: list[Problem]
    edges: dict[Edge, str] = field(default_factory=dict)  # Each with its sentence.
    new_types: dict[str, str] = field(default_factory=dict)


def plan_examples(project: Project, table: Rows[ExampleRow]) -> Plan:
    plan, network, links = Plan(list(table.problems)), Network(project), Links(project)
    groups, keys = _Groups(project), keys_by_spelling(project)
    unrelated: dict[frozenset[object], int] = {}
    for row in table.values:
        spelling = relation_key(plain_name(row.relation))
        key = keys.get(spelling, f"new {spelling}")
        network.names.setdefault(key, plain_name(row.relation))
        try:
            edge = network.stored(Edge(groups.find(row.head), key, groups.find(row.tail)))
            if fault := edge_fault(network, edge):
                raise BadRowError(fault)
            if edge.relation != UNRELATED and (line := unrelated.get(frozenset(edge[::2]))):
                raise BadRowError(f"Line {line} says that these two are not related.")
            if edge.relation == IS_A and (way := links.way_up(edge.tail, edge.head)):
                raise BadRowError(cycle_refusal([edge.head, *way]))
        except BadRowError as error:
            plan.problems.append(Problem(row.line, str(error)))
            continue
        if edge in network.sentences and (network.sentences[edge] or not row.sentence):
            continue
        network.edges.add(edge)
        plan.edges[edge] = network.sentences[edge] = row.sentence
        if edge.relation == IS_A:
            links.add(edge.head, edge.tail)
        if edge.relation == UNRELATED:
            unrelated[frozenset(edge[::2])] = row.line
        if spelling not in keys:
            plan.new_types[key] = network.names[key]
    plan.problems.sort(key=lambda problem: problem.line)
    return plan


def examples_import(*, project: Project, actor: User, table: Rows[ExampleRow]) -> Change:
    """Rows with a problem are left out."""
    with change_record(project=project, actor=actor, kind=RELATIONS) as record:
        plan = plan_examples(project, table)
        if not plan.edges:
            raise InputError("Nothing was added: no row holds a new example.")
        keys = {k: type_add(record, Meaning(name=name)).key for k, name in plan.new_types.items()}
        edges = {
            edge._replace(relation=keys.get(edge.relation, edge.relation)): sentence
            for edge, sentence in plan.edges.items()
        }
        edges_give(record, Network(project), edges)
        also = f" and {counted(len(keys), 'relation type')}" if keys else ""
        link = reverse("relations:edges", args=[project.pk])
        record.describe(f"Added {counted(len(edges), 'example')}{also}", link=link)
    return record.change


class _Groups:
    """Finds a group by its name, else by one of its phrases or its code."""

    def __init__(self, project: Project) -> None:
        texts = defaultdict(list)
        for group, text in Phrase.objects.of(project).values_list("group", "text"):
            texts[group].append(text)
        self._rows = list(Group.objects.of(project).values_list("pk", "name", "code"))
        self._labels, self._hints_left = Labels(), MOST_HINTS
        for pk, name, code in self._rows:
            self._labels.add(name, [*texts[pk], code])

    def find(self, name: str) -> int:
        found = self._labels.find(name)
        if len(found) == 1:
            return self._rows[found[0]][0]
        if found:
            choices = " or ".join(quoted(self._rows[place][1]) for place in found[:3])
            raise BadRowError(f"{quoted(name)} may be {choices}.")
        self._hints_left -= 1
        nearest = self._labels.nearest(name) if self._hints_left >= 0 else ""
        hint = f" Did you mean {quoted(nearest)}?" if nearest else ""
        raise BadRowError(f"No group is called {quoted(name)}.{hint}")
