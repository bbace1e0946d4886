"""Say edges in the curator's words."""

from collections.abc import Iterable

from curation.concepts.models import IS_A, Group
from curation.projects.models import Project
from curation.relations.models import RelationType
from models_ml.relations.values import UNRELATED

BUILT_IN = {IS_A: "is a kind of", UNRELATED: "is not related to"}


def names_of(types: Iterable[RelationType]) -> dict[str, str]:
    """Return the name of each relation that a statement may hold, by its key."""
    own = {each.key: each.name for each in types}
    return {IS_A: BUILT_IN[IS_A], **own, UNRELATED: BUILT_IN[UNRELATED]}


def relation_names(project: Project) -> dict[str, str]:
    return names_of(RelationType.objects.of(project))


def said(head: Group, relation_name: str, tail: Group) -> str:
    return f"{head.quoted} {relation_name} {tail.quoted}"
