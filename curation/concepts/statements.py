"""Write the statements between groups, whatever their relation."""

from collections.abc import Collection, Sequence

from curation.concepts.models import IS_A, UNRELATED, Statement, StatementQuerySet
from curation.concepts.services import groups_rely_on
from curation.history.recording import Recorder
from curation.projects.models import Project
from ontologies.batches import batches

PARENTS = "parents:"  # The subject of a group's place in the hierarchy.
EDGES = "edges:"  # The subject of all else that is said of a pair of groups.
_DENIAL = "unrelated:"  # So that no undo leaves a group under one that it is not related to.


def relation_subject(project: Project, relation: str) -> str:
    return f"relation:{project.pk}:{relation}"


def statements_add(record: Recorder, statements: Sequence[Statement]) -> None:
    """Take unsaved ones. Those without an actor get the change's. Any overrules “not related”."""
    _overrule(record, [each for each in statements if each.relation != UNRELATED])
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


def _overrule(record: Recorder, edges: Sequence[Statement]) -> None:
    pairs = {frozenset((each.head_id, each.tail_id)) for each in edges}
    for ids in batches({group for pair in pairs for group in pair}):
        denials = Statement.objects.filter(head__in=ids, relation=UNRELATED, live=True)
        rows = denials.values_list("pk", "head", "tail")
        if overruled := [pk for pk, *ends in rows if frozenset(ends) in pairs]:
            statements_drop(record, Statement.objects.filter(pk__in=overruled))


def _rely_on(record: Recorder, edges: Collection[tuple[int, str, int]]) -> None:
    groups_rely_on(record, {group for head, _, tail in edges for group in (head, tail)})
    for head, relation, tail in edges:
        pair = f"{min(head, tail)}:{max(head, tail)}"
        if relation == UNRELATED:
            record.writes([f"{_DENIAL}{pair}"])
        if relation == IS_A:
            record.writes([f"{PARENTS}{head}"])
            record.needs([f"{_DENIAL}{pair}"])
        else:
            record.writes([f"{EDGES}{pair}"])
            record.needs([relation_subject(record.change.project, relation)])
