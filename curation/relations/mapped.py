"""What the ontologies say of the terms that groups are matched to."""

from collections import defaultdict

from curation.alignment.models import Target
from curation.concepts.models import IS_A
from curation.projects.models import Project
from curation.upkeep.matches import exact_terms
from models_ml.relations.values import Edge
from ontologies.batches import batches


class Mapped:
    """Groups are known by id. Only exact matches that were not accepted unread count."""

    def __init__(self, project: Project) -> None:
        self.definitions: dict[int, str] = {}
        self.edges: list[Edge] = []  # Under their ontology's names.
        terms = exact_terms(project)
        for target in Target.objects.of(project):
            groups = defaultdict(list)
            for group, by_target in terms.items():
                for term in by_target.get(target.pk, ()):
                    groups[term].append(group)
            self._read(target, groups)

    def _read(self, target: Target, groups: dict[str, list[int]]) -> None:
        labels = {key: each.label for key, each in target.release.relation_values.items()}
        for keys in batches(sorted(groups)):
            for term in (row.value for row in target.release.terms.filter(key__in=keys)):
                links = [(IS_A, parent) for parent in term.parents]
                links += [(labels.get(key, key), other) for key, other in term.edges]
                for head in groups[term.id]:
                    if term.definition:
                        self.definitions.setdefault(head, term.definition)
                    self.edges += [
                        Edge(head, name, tail)
                        for name, other in links
                        for tail in groups.get(other, ())
                        if tail != head
                    ]
