"""Take relation types from a stored ontology."""

from collections.abc import Collection
from dataclasses import replace

from django.urls import reverse

from curation.history.models import Change
from curation.history.recording import change_record
from curation.history.wording import counted
from curation.projects.models import Project, User
from curation.relations.edges import RELATIONS
from curation.relations.models import RelationType
from curation.relations.types import Meaning, keys_by_spelling, type_add
from models_ml.relations.names import relation_key
from ontologies.errors import InputError
from ontologies.formats.relation_tables import MAX_NAME
from ontologies.models import Release
from ontologies.terms import Relation


def plain_name(written: str) -> str:
    """Turn `part_of` into `part of`."""
    return (" ".join(written.replace("_", " ").split()) or written)[:MAX_NAME]


def on_offer(project: Project, release: Release) -> list[tuple[Relation, bool]]:
    """Pair each relation, the most used first, with whether the project has it."""
    taken = keys_by_spelling(project)
    iris = set(RelationType.objects.of(project).exclude(iri="").values_list("iri", flat=True))
    return [
        (
            each._replace(label=plain_name(each.label)),
            relation_key(plain_name(each.label)) in taken or each.iri in iris,
        )
        for each in sorted(release.relation_values.values(), key=lambda each: -each.uses)
    ]


def types_borrow(
    *, project: Project, actor: User, release: Release, ids: Collection[str]
) -> Change:
    with change_record(project=project, actor=actor, kind=RELATIONS) as record:
        offered, made = on_offer(project, release), list[RelationType]()
        labels = {each.id: each.label for each, _ in offered}
        for each, is_held in offered:
            taken = keys_by_spelling(project) if each.id in ids and not is_held else None
            if taken is None or relation_key(each.label) in taken:
                continue
            meaning = Meaning(
                name=each.label,
                definition=each.definition,
                symmetric=each.symmetric,
                transitive=each.transitive,
            )
            key = taken.get(relation_key(labels.get(each.inverse, "")), "")
            if not each.symmetric and RelationType.objects.of(project).unpaired().filter(key=key):
                meaning = replace(meaning, inverse=key)
            made.append(type_add(record, meaning, iri=each.iri))
        if not made:
            raise InputError("Tick at least one relation type that you do not have yet.")
        what = f"“{made[0]}”" if len(made) == 1 else counted(len(made), "relation type")
        link = reverse("relations:types", args=[project.pk])
        record.describe(f"Borrowed {what} from {release}", link=link)
    return record.change
