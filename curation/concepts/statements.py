"""Write the statements between groups, whatever their relation."""

from collections.abc import Collection, Sequence

from curation.concepts.models import IS_A, Statement, StatementQuerySet
from curation.concepts.services import groups_rely_on
from curation.history.recording import Recorder
from curation.projects.models import Project

PARENTS = "parents:"  # The subject of a group's place in the hierarchy.
EDGES = "edges:"  # The subject of all else that is said of a pair of groups.


def relation_subject(project: Project, relation: str) -> str:
    return f"relation:{project.pk}:{relation}"


def statements_add(record: Recorder, statements: Sequence[Statement]) -> None:
    """Take unsaved ones. Those without an actor get the change's."""
    _rely_on(record, [(each.head_id, each.relation, each.tail_id) for each in statements])
    for each in statements:
        each.project_id = record.change.project_id
        each.actor_id = each.actor_id or record.change.actor_id
    record.publish(Statement, (each.pk for each in Statement.objects.bulk_create(statements)))


def statements_drop(record: Recorder, statements: StatementQuerySet) -> int:
    """Return how many there were."""
    edges = list(statements.values_list("head", "relation", "tail"))
    _rely_on(record, edges)
    record.update(statements, live=False)
    return len(edges)


def _rely_on(record: Recorder, edges: Collection[tuple[int, str, int]]) -> None:
    groups_rely_on(record, {group for head, _, tail in edges for group in (head, tail)})
    for head, relation, tail in edges:
        if relation == IS_A:
            record.writes([f"{PARENTS}{head}"])
        else:
            record.writes([f"{EDGES}{min(head, tail)}:{max(head, tail)}"])
            record.needs([relation_subject(record.change.project, relation)])
