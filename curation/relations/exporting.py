"""Gather what people have made and approved in a project, as an ontology of its own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from curation.alignment.exports import mapping_set
from curation.alignment.models import Target
from curation.concepts.models import IS_A, Group, Origin, Phrase
from curation.projects.models import Project
from curation.relations.models import RelationType
from ontologies.errors import InputError
from ontologies.formats.vocabulary import is_built_in
from ontologies.publication import Link, Publication
from ontologies.terms import Edge, Ontology, Relation, Synonym, Term


def publication_of(project: Project) -> Publication:
    groups = list(Group.objects.of(project).order_by("number"))
    if not groups:
        raise InputError("There is nothing to export until the project has a group.")
    iris = {group.pk: group.iri_in(project) for group in groups}
    relations = _relations(project)
    links = _links(project, iris, relations)
    terms = _terms(project, groups, iris, links)
    for old, heir in sorted(Group.objects.successors(project), key=lambda pair: pair[0].number):
        if (iri := old.iri_in(project)) not in terms and heir in iris:
            terms[iri] = Term(iri, old.name, iri, obsolete=True, replaced_by=(iris[heir],))
    return Publication(
        Ontology(
            terms,
            title=project.name,
            iri=f"{project.namespace}ontology",
            relations={relation.id: relation for relation in relations.values()},
        ),
        mappings=[row for target in Target.objects.of(project) for row in mapping_set(target).rows],
        unread={link for link, is_unread in links.items() if is_unread},
    )


def _relations(project: Project) -> dict[str, Relation]:
    """Return each type by the key that its statements hold."""
    types = list(RelationType.objects.of(project).filter(inverts_is_a=False))
    iris: dict[int | None, str] = {}
    for each in types:
        # Two types must not become one, nor one take over a word of OWL or SKOS.
        if each.iri in iris.values() or is_built_in(each.iri):
            each.iri = ""
        iris[each.pk] = each.iri_in(project)
    return {
        each.key: Relation(
            id=iris[each.pk],
            label=each.name,
            iri=iris[each.pk],
            definition=each.definition,
            inverse=iris.get(each.inverse_id, ""),
            symmetric=each.symmetric,
            transitive=each.transitive,
        )
        for each in types
    }


def _links(
    project: Project, iris: Mapping[int, str], relations: Mapping[str, Relation]
) -> dict[Link, bool]:
    """Say of each link whether nobody has read it."""
    names = {key: relation.id for key, relation in relations.items()} | {IS_A: ""}
    statements = project.statements.filter(live=True, relation__in=names)
    ordered = statements.order_by("head__number", "relation", "tail__number")
    links: dict[Link, bool] = {}
    for head, relation, tail, origin in ordered.values_list("head", "relation", "tail", "origin"):
        if head in iris and tail in iris and iris[head] != iris[tail]:
            link = Link(iris[head], names[relation], iris[tail])
            links[link] = links.get(link, True) and origin == Origin.UNREAD
    return links


def _terms(
    project: Project, groups: Iterable[Group], iris: Mapping[int, str], links: Iterable[Link]
) -> dict[str, Term]:
    """Groups that came with the same IRI are one term, under the name of the first."""
    names, outgoing = defaultdict(list), defaultdict(list)
    firsts: dict[str, Group] = {}
    for group in groups:
        firsts.setdefault(iris[group.pk], group)
        names[iris[group.pk]].append(group.name)
    for holder, text in Phrase.objects.of(project).by_mentions().values_list("group", "text"):
        if holder in iris:
            names[iris[holder]].append(text)
    for link in links:
        outgoing[link.head].append(link)
    return {
        iri: Term(
            id=iri,
            label=group.name,
            iri=iri,
            definition=group.definition,
            synonyms=tuple(map(Synonym, dict.fromkeys(names[iri])))[1:],
            parents=tuple(tail for _, relation, tail in outgoing[iri] if not relation),
            edges=tuple(Edge(relation, tail) for _, relation, tail in outgoing[iri] if relation),
        )
        for iri, group in firsts.items()
    }
