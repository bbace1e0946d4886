"""A project at one moment, as the plain values that relation prediction takes."""

from collections import defaultdict
from collections.abc import Iterable

from curation.concepts.models import IS_A, Group, Origin, Phrase, Statement
from curation.corpus.models import Passage
from curation.history.recording import last_change
from curation.projects.models import Project
from curation.relations.mapped import Mapped
from curation.relations.memory import Memory
from curation.relations.network import Network
from models_ml.relations.values import UNRELATED, Concept, Edge, Example, Problem
from ontologies.terms import Ontology

MOST_CHARACTERS = 20_000_000  # Of the documents, which each training reads anew.


class Snapshot:
    """The model knows a group by its place in `groups`, and a type by its name."""

    def __init__(self, project: Project) -> None:
        self.project, self.known = project, last_change(project)  # Nothing read later is older.
        self.groups = list(Group.objects.of(project).order_by("number"))
        self.network = Network(project)
        self.memory = Memory(self.network)
        self.documents: list[int] = []  # The id of each passage's.
        self._places = {group.pk: place for place, group in enumerate(self.groups)}
        self._names = {key: self.network.names[key] for key in self.network.types}
        self._names |= {IS_A: IS_A, UNRELATED: UNRELATED}
        self._keys = {name: key for key, name in self._names.items()}

    def problem(self, source: Ontology | None) -> Problem:
        mapped, examples, unread = Mapped(self.project), list[Example](), list[Edge]()
        statements = Statement.objects.of(self.project).order_by("pk")
        for head, relation, tail, origin, sentence in statements.values_list(
            "head", "relation", "tail", "origin", "sentence"
        ):
            for edge in self._placed([Edge(head, relation, tail)]):
                if origin == Origin.UNREAD:
                    unread.append(edge)
                else:
                    was_asked = origin == Origin.SUGGESTED and {head, tail} in self.memory.asked
                    examples.append(Example(*edge, sentence, was_proposed=was_asked))
        return Problem(
            concepts=self._concepts(mapped),
            types=[
                each._replace(name=self._names[key], inverse=self._names.get(each.inverse, ""))
                for key, each in self.network.types.items()
            ],
            examples=examples,
            unread=unread,
            denied=self._placed(self.memory.denied),
            hints=self._placed(mapped.edges, is_keyed=False),
            passages=self._passages(),
            source=source,
        )

    def keyed(self, edge: Edge) -> Edge:
        """Turn one of the model's edges into one of the project's."""
        return Edge(self.groups[edge.head].pk, self._keys[edge.relation], self.groups[edge.tail].pk)

    def _placed(self, edges: Iterable[Edge], *, is_keyed: bool = True) -> list[Edge]:
        """Leave out those of groups and types that have come or gone since they were read."""
        places, names = self._places, self._names
        return [
            Edge(places[head], names[relation] if is_keyed else relation, places[tail])
            for head, relation, tail in edges
            if head in places and tail in places and (relation in names or not is_keyed)
        ]

    def _concepts(self, mapped: Mapped) -> list[Concept]:
        texts: dict[int, dict[str, None]] = defaultdict(dict)
        for pk, text in Phrase.objects.of(self.project).by_mentions().values_list("group", "text"):
            texts[pk][text] = None
        return [
            Concept(
                label := group.hint or group.name,
                group.definition or mapped.definitions.get(group.pk, ""),
                tuple(text for text in texts[group.pk] if text != label),
            )
            for group in self.groups
        ]

    def _passages(self) -> list[str]:
        texts, room = [], MOST_CHARACTERS
        self.documents.clear()
        for passage in Passage.objects.of(self.project).stream():
            if (room := room - len(passage.text)) < 0:
                break
            texts.append(passage.text)
            self.documents.append(passage.document_id)
        return texts
