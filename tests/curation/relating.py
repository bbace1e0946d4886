"""A made-up boat, and shorthand for working the Relations screen through the real views."""

import html
import re

from curation.concepts.models import Statement
from curation.jobs.models import Job, State
from curation.jobs.running import job_run
from curation.relations.models import RelationType, Setup, Training
from curation.relations.wording import relation_names
from models_ml.relations.values import (
    Edge,
    Evidence,
    Findings,
    Novelty,
    Origin,
    Pair,
    Proposal,
    Quality,
    Sighting,
)
from tests.curation.reviewing import Reviewer

CONCEPTS = {
    "vessel": "A craft that travels on water.",
    "boat": "A small vessel.",
    "dinghy": "An open boat for one or two people.",
    "ferry": "A vessel that carries passengers.",
    "canoe": "A narrow boat with pointed ends.",
    "hull": "The watertight part of a boat.",
    "keel": "The lowest part of the hull.",
    "bow": "The front part of the hull.",
    "stern": "The rear part of the hull.",
    "mast": "The upright part of a boat.",
    "masthead": "The top part of the mast.",
    "sail": "A sheet that is fastened to the mast.",
    "rudder": "A blade that is fastened to the stern.",
    "tiller": "A lever that is fastened to the rudder.",
    "anchor": "A weight that holds in the ground.",
}
TABLE = "label\tdefinition\n" + "".join(f"{name}\t{text}\n" for name, text in CONCEPTS.items())
EXAMPLES = """hull, part of, boat
keel, part of, hull
bow, part of, hull
boat, is a, vessel
dinghy, is a, boat
"""


class Script:
    """Stands in for the model. It proposes what it is told to, even if that has been answered."""

    def __init__(self):
        self.edges, self.clusters, self.problem, self.method = [], [], None, None
        self.meanwhile = []

    def __call__(self, problem, *, method, **rest):
        self.problem, self.method = problem, method
        while self.meanwhile:
            self.meanwhile.pop()()
        at = {concept.label: place for place, concept in enumerate(problem.concepts)}
        names = [each.name for each in problem.types]
        proposals = [
            Proposal(
                Edge(at[head], name, at[tail]),
                0.99 - 0.01 * place,
                ((Edge(at[tail], "is_a", at[head]), 0.005),),
                self._evidence(problem, head, tail),
                ("It is like an example.",),
            )
            for place, (head, name, tail) in enumerate(self.edges)
            if head in at and tail in at and name in names
        ]
        novelties = [
            Novelty(wording, 0.7, tuple((Pair(at[a], at[b]), None) for a, b in pairs))
            for wording, pairs in self.clusters
            if all(name in at for pair in pairs for name in pair)
        ]
        return Findings(proposals, novelties, Quality(4, 3, 0.8), 40, False)

    def said(self, edges):
        labels = [concept.label for concept in self.problem.concepts]
        return sorted((labels[edge.head], edge.relation, labels[edge.tail]) for edge in edges)

    @staticmethod
    def _evidence(problem, head, tail):
        for place, text in enumerate(problem.passages):
            if head in text and tail in text:
                one, other = (re.search(name, text).span() for name in (head, tail))
                sighting = Sighting(text, one, other, Origin.CORPUS, place)
                return (Evidence(sighting, (((one[1] + 1, other[0] - 1), 1.0),)),)
        return ()


class Relater(Reviewer):
    screen = "relations"

    def train(self):
        while job := Job.objects.filter(state=State.QUEUED, kind="find_relations").first():
            job_run(job.pk)
            assert Job.objects.get(pk=job.pk).state != State.FAILED

    def look(self):
        """Open the screen, and wait for the model."""
        page = self.client.get(self.url("relations:relations"))
        self.train()
        return page

    def type(self, name):
        return RelationType.objects.of(self.project).get(name=name)

    def key(self, name):
        return {name: key for key, name in relation_names(self.project).items()}.get(name, name)

    def save_type(self, name, was=None, **fields):
        url = self.type(was).get_absolute_url() if was else self.url("relations:new_type")
        fields["inverse"] = self.key(fields.get("inverse", ""))
        fields = {"name": name, "seen": self.last_change.pk} | fields
        return self.client.post(url, fields, follow=True)

    def remove_type(self, name):
        return self.client.post(self.url("relations:remove_type", self.type(name).pk), follow=True)

    def add_edge(self, head, relation, tail, sentence=""):
        ends = {"head": self.group(head).pk, "tail": self.group(tail).pk}
        fields = ends | {"relation": self.key(relation), "sentence": sentence}
        return self.post_json(self.url("relations:add_edge"), fields).json()

    def remove_edge(self, head, tail):
        found = Statement.objects.of(self.project).filter(head__name=head, tail__name=tail).first()
        return self.client.post(self.url("relations:remove_edge", found.pk), follow=True)

    def paste(self, text, **fields):
        return self.client.post(self.url("relations:examples"), {"pasted": text, **fields})

    def edges(self):
        names = relation_names(self.project)
        rows = Statement.objects.of(self.project).values_list(
            "head__name", "relation", "tail__name"
        )
        return sorted((head, names[key], tail) for head, key, tail in rows)

    def proposed(self):
        return [re.sub("[“”]", "", summary) for summary in self.summaries("edge")]

    def judge(self, words, verdict="accepted", to=None, **fields):
        """`to` is another edge between the card's two groups."""
        if to:
            fields["option"] = f"{self.group(to[0]).pk} {self.key(to[1])} {self.group(to[2]).pk}"
        return self.answer(self.open("edge", words), verdict, **fields)

    def step(self, direction):
        return self.post_json(self.url(f"relations:{direction}")).json()

    def text_of(self, name, *arguments, **query):
        page = self.client.get(self.url(name, *arguments), query).text
        return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())

    @property
    def trainings(self):
        return Training.objects.of(self.project).count()

    def everything(self):
        fields = ("name", "definition", "inverse", "inverts_is_a", "symmetric", "transitive")
        statements = Statement.objects.of(self.project).order_by("pk")
        return [
            *super().everything(),
            list(RelationType.objects.of(self.project).values_list("pk", *fields)),
            list(statements.values_list("pk", "head", "relation", "tail", "origin", "sentence")),
            list(Setup.objects.values_list("method", "source", "suggests_source")),
        ]
