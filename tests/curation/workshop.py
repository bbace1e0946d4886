"""A small made-up project, and shorthand for acting in it through the real views."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from curation.alignment.decisions import verdict_subject
from curation.concepts.models import Group, Phrase
from curation.history.recording import last_write
from curation.jobs.models import Job, State
from curation.jobs.running import job_run

TERMS = {
    "T:1": ("symptom", ""),
    "T:2": ("cough", "T:1"),
    "T:3": ("wet cough", "T:2"),
    "T:4": ("fever", "T:1"),
    "T:5": ("skin rash", "T:1"),
    "T:0042": ("fluid discharge", "T:1"),
    "T:7": ("procedure", ""),
    "T:8": ("hospital discharge", "T:7"),
}
ONTOLOGY = (
    "format-version: 1.4\nontology: t\ndata-version: 2026-01\n"
    + "".join(
        f"\n[Term]\nid: {key}\nname: {label}\n" + (f"is_a: {parent}\n" if parent else "")
        for key, (label, parent) in TERMS.items()
    )
    + "\n[Term]\nid: T:9\nname: wheeze\nis_obsolete: true\n"
)
PHRASES = """group,phrase,count,ward
dry cough,dry cough,5,north
dry cough,tickly cough,2,south
hot,high fever,4,north
spots,rash on the skin,1,south
"""


def run_jobs(*queues):
    """Run what is waiting, as workers would. Training runs only if its queue is named."""
    waiting = Job.objects.filter(state=State.QUEUED, queue__in=queues or ["short", "long"])
    while job := waiting.order_by("pk").first():
        job_run(job.pk)


def upload(client, url, content, name="phrases.csv"):
    content = content.encode() if isinstance(content, str) else content
    return client.post(url, {"file": SimpleUploadedFile(name, content)}).url


def confirm(client, preview_url, **choices):
    choices.setdefault("groupless", "own")
    shown = client.get(preview_url, choices).context
    columns = {role: "" if i is None else i for role, i in shown["chosen"].items()}
    return client.post(preview_url, columns | {"layout": shown["layout"]} | choices)


def notices(response):
    return [str(message) for message in response.context["messages"]]


class Workshop:
    def __init__(self, client, project):
        self.client, self.project = client, project

    def url(self, name, *arguments):
        return reverse(name, args=[self.project.pk, *arguments])

    def target_url(self, name, *arguments):
        return self.url(f"alignment:{name}", self.target.pk, *arguments)

    @property
    def target(self):
        return self.project.targets.earliest("pk")

    @property
    def last_change(self):
        return self.project.changes.latest("pk")

    def group(self, name):
        return Group.objects.of(self.project).get(name=name)

    def grouping(self):
        return {
            group.name: sorted(group.phrases.filter(live=True).values_list("text", flat=True))
            for group in Group.objects.of(self.project)
        }

    def verdicts(self, name):
        decisions = self.group(name).decisions.filter(live=True)
        return sorted(decisions.values_list("verdict", "term"))

    def preview(self, content, name="phrases.csv"):
        return upload(self.client, self.url("concepts:add_phrases"), content, name)

    def add_phrases(self, content, groupless="own"):
        return confirm(self.client, self.preview(content), groupless=groupless)

    def add_ontology(self, content=ONTOLOGY, branch="T:1", name="t.obo"):
        waiting = upload(self.client, self.url("alignment:choose_ontology"), content, name)
        run_jobs("short")
        self.client.post(self.client.get(waiting).url, {"branch": branch})

    def set_options(self, **options):
        fields = {"depth": "any", "tunes": "on"} | options
        return self.client.post(self.target_url("options"), fields)

    def card(self, name):
        return self.client.get(self.target_url("card", self.group(name).pk)).json()

    def queue(self, **view):
        return self.client.get(self.target_url("queue"), view).json()

    def post_json(self, url, fields=None):
        return self.client.post(url, fields, headers={"Accept": "application/json"})

    def decide(self, name, verdict, term="", **fields):
        group = self.group(name)
        fields.setdefault("seen", last_write(verdict_subject(self.target, group.pk)))
        fields["shown"] = json.dumps(fields.get("shown", []))
        fields |= {"verdict": verdict, "term": term}
        return self.post_json(self.target_url("decide", group.pk), fields)

    def move(self, texts, **destination):
        ids = Phrase.objects.of(self.project).filter(text__in=texts).values_list("pk", flat=True)
        fields = {"phrase": list(ids), "total": 0, **destination}
        return self.client.post(self.url("concepts:move"), fields, follow=True)

    def reverse(self, change=None):
        url = self.url("history:reverse", (change or self.last_change).pk)
        return self.client.post(url, follow=True)

    def export(self, name, **options):
        return self.client.get(self.target_url(name), options).content
