"""Create, change and remove relation types."""

from dataclasses import asdict, dataclass

from curation.concepts.hierarchy import Links
from curation.concepts.models import IS_A, Statement, StatementQuerySet
from curation.concepts.statements import relation_subject, statements_add, statements_drop
from curation.history.models import Change
from curation.history.recording import Recorder, change_record, text_subject
from curation.history.wording import counted
from curation.projects.models import Project, User
from curation.relations.edges import RELATIONS, TYPE_GONE
from curation.relations.models import RelationType
from curation.relations.wording import BUILT_IN
from models_ml.relations.names import relation_key
from ontologies.errors import InputError
from ontologies.formats.relation_tables import MAX_TYPES

MEANING = "meaning:"  # The subject of a type's name, definition and properties.


@dataclass(frozen=True, kw_only=True)
class Meaning:
    name: str
    definition: str = ""
    inverse: str = ""  # The key of another type, or the hierarchy's.
    symmetric: bool = False
    transitive: bool = False


def type_create(*, project: Project, actor: User, meaning: Meaning) -> Change:
    with change_record(project=project, actor=actor, kind=RELATIONS) as record:
        made = type_add(record, meaning)
        record.describe(f"Created the relation type “{made}”", link=made.get_absolute_url())
    return record.change


def type_edit(*, relation: RelationType, actor: User, meaning: Meaning, seen: int) -> Change:
    """`seen` is the project's latest change at the time that the form was shown."""
    with change_record(project=relation.project, actor=actor, kind=RELATIONS) as record:
        _rely_on(record, relation)
        if other := record.written_since(f"{MEANING}{relation.pk}", seen):
            raise InputError(
                f"This type was changed meanwhile. {other}. Save again to overrule it."
            )
        summary = f"Changed the relation type “{relation}”"
        if meaning.name != relation.name:
            summary = f"Renamed the relation type “{relation}” to “{meaning.name}”"
        meaning_set(record, relation, meaning)
        record.describe(summary, link=relation.get_absolute_url())
    return record.change


def type_remove(*, relation: RelationType, actor: User) -> Change:
    project = relation.project
    with change_record(project=project, actor=actor, kind=RELATIONS) as record:
        _rely_on(record, relation)
        edges = statements_drop(record, _edges(relation))
        _pair(record, relation, None)
        _update(record, relation, live=False)
        record.writes([relation_subject(project, relation.key), _name_subject(relation)])
        also = f" and its {counted(edges, 'edge')}" if edges else ""
        record.describe(f"Removed the relation type “{relation}”{also}")
    return record.change


def type_add(record: Recorder, meaning: Meaning, *, iri: str = "") -> RelationType:
    project = record.change.project
    if RelationType.objects.of(project).count() >= MAX_TYPES:
        raise InputError(f"A project can have at most {MAX_TYPES} relation types.")
    key = f"r{project.relation_types.count() + 1}"  # No row is ever deleted.
    relation = project.relation_types.create(key=key, name=meaning.name, iri=iri)
    record.publish(RelationType, [relation.pk])
    record.writes([relation_subject(project, key), _name_subject(relation)])
    meaning_set(record, relation, meaning)
    return relation


def keys_by_spelling(project: Project) -> dict[str, str]:
    """Map each `relation_key` that is taken to the key that its statements hold."""
    own = {relation_key(each.name): each.key for each in RelationType.objects.of(project)}
    return own | {key: key for key in BUILT_IN}


def meaning_set(record: Recorder, relation: RelationType, meaning: Meaning) -> None:
    others = RelationType.objects.of(relation.project).exclude(pk=relation.pk)
    spelling = relation_key(meaning.name)
    if spelling in BUILT_IN:
        raise InputError(f"“{meaning.name}” is built in already, as “{BUILT_IN[spelling]}”.")
    if twin := next((each for each in others if relation_key(each.name) == spelling), None):
        raise InputError(f"There is already a relation type called “{twin}”.")
    if meaning.symmetric and meaning.inverse:
        raise InputError("A relation that holds both ways is its own inverse, and has no other.")
    inverse = others.filter(key=meaning.inverse).first()
    if meaning.inverse not in ("", IS_A) and not inverse:
        raise InputError("The inverse has been removed meanwhile.")
    if meaning.name != relation.name:
        record.writes([_name_subject(relation)])
    _pair(record, relation, inverse)
    fields = {name: value for name, value in asdict(meaning).items() if name != "inverse"}
    _update(record, relation, inverts_is_a=meaning.inverse == IS_A, **fields)
    if meaning.name != relation.name:
        relation.name = meaning.name
        record.writes([_name_subject(relation)])
    if relation.inverts_is_a != (meaning.inverse == IS_A):
        _turn_into_hierarchy(record, relation)
        # No undo may leave it with edges of its own.
        record.writes([relation_subject(relation.project, relation.key)])


def _pair(record: Recorder, relation: RelationType, inverse: RelationType | None) -> None:
    if inverse == relation.inverse:
        return
    if inverse and (inverse.inverse or inverse.symmetric or inverse.inverts_is_a):
        raise InputError(f"“{inverse}” has an inverse already, or holds both ways.")
    if relation.inverse:
        _update(record, relation.inverse, inverse_id=None)
    if inverse:
        _update(record, inverse, inverse_id=relation.pk)
    _update(record, relation, inverse_id=inverse.pk if inverse else None)


def _turn_into_hierarchy(record: Recorder, relation: RelationType) -> None:
    parents, links = Links(relation.project).parents, []
    for each in _edges(relation):
        if each.head_id not in parents[each.tail_id]:
            links.append(each.copy(head_id=each.tail_id, relation=IS_A, tail_id=each.head_id))
    statements_drop(record, _edges(relation))
    statements_add(record, links)


def _edges(relation: RelationType) -> StatementQuerySet:
    return Statement.objects.of(relation.project).filter(relation=relation.key)


def _update(record: Recorder, relation: RelationType, **fields: object) -> None:
    record.update(RelationType.objects.filter(pk=relation.pk), **fields)
    record.writes([f"{MEANING}{relation.pk}"])


def _rely_on(record: Recorder, relation: RelationType) -> None:
    relation.refresh_from_db()
    if not relation.live:
        raise InputError(TYPE_GONE)
    record.needs([relation_subject(relation.project, relation.key)])


def _name_subject(relation: RelationType) -> str:
    """A name is a subject too, so that no undo brings back one that was taken since."""
    return text_subject("relation-name", relation.project, relation_key(relation.name))
