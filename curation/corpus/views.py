"""The Corpus screen: seeds, and proposed phrases to tick."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from curation.corpus import marks
from curation.corpus.finding import finding_start
from curation.corpus.models import Document, Findings, Mark, Passage, Sign
from curation.corpus.sightings import Snippet
from curation.history.models import Change
from curation.history.retries import RetriedForm, already_done, step_once
from curation.history.views import announce
from curation.projects.forms import valid_data
from curation.projects.http import ProjectRequest, go_back, whole_number
from curation.projects.models import Project
from models_ml.extraction.mentions import Matcher, snippet
from ontologies.formats.phrases import MAX_LENGTH
from ontologies.models import Release

LISTED, SNIPPETS, MARKS_SHOWN = 60, 2, 60


class MarkForm(RetriedForm):
    sign = forms.ChoiceField(choices=[(sign, sign) for sign in (Sign.TICK, Sign.CROSS)])
    spellings = forms.CharField(max_length=20 * MAX_LENGTH)  # Parted by tabs.
    score = forms.FloatField(min_value=0, max_value=1)


class WordsForm(forms.Form):
    words = forms.CharField(required=False)


def corpus(request: ProjectRequest) -> HttpResponse:
    finding_start(request.project)  # In case a job was cancelled, or the cache is lost.
    releases = Release.objects.visible_to(request.user)
    return render(request, "corpus/corpus.html", {"releases": releases})


def proposals(request: ProjectRequest) -> HttpResponse:
    project = request.project
    findings = Findings.objects.filter(project=project).first() or Findings()
    standing = list(project.marks.filter(live=True).order_by("-pk"))
    marked, documents = {mark.key for mark in standing}, Document.objects.of(project).count()
    listed = [each for each in findings.proposals if each["key"] not in marked and documents][
        :LISTED
    ]
    jobs = project.jobs.active().filter(subject__regex=r"^(corpus|batch):")
    context = {
        "project": project,
        "documents": documents,
        "findings": findings,
        "marks": {sign: [m for m in standing if m.sign == sign] for sign in Sign.values},
        "shown": f":{MARKS_SHOWN}",
        "is_working": jobs.exists(),
        "batch": project.batches.filter(is_read=True).order_by("pk").last(),
    }
    return JsonResponse(
        {
            "rows": _rows(project, listed),
            "marks": render_to_string("corpus/_marks.html", context, request),
            "notice": render_to_string(
                "corpus/_notice.html", context | {"listed": listed}, request
            ),
            "ripe": len(marks.ripe_marks(project, findings)) if documents else 0,
            "known": findings.known,
        }
    )


@require_POST
def mark(request: ProjectRequest) -> HttpResponse:
    form = MarkForm(request.POST)
    if not (change := already_done(request.project, form)):
        data = form.cleaned_data
        made = Mark(sign=data["sign"], score=data["score"], spellings=data["spellings"].split("\t"))
        change = marks.mark_set(
            project=request.project, actor=request.user, mark=made, request_id=data["request_id"]
        )
    return JsonResponse({"summary": str(change)})


@require_POST
def step_back(request: ProjectRequest, service: Callable[..., Change]) -> HttpResponse:
    own = request.project.changes.filter(kind=marks.MARKS)
    change = step_once(request, service, own)
    touched = Mark.objects.filter(pk__in=[pk for edit in change.edits for pk in edit["ids"]])
    signs = {each.key: each.sign if each.live else "" for each in touched.order_by("live")}
    return JsonResponse({"summary": str(change), "signs": signs})


@require_POST
def remove_mark(request: ProjectRequest, mark_id: int) -> HttpResponse:
    found = get_object_or_404(request.project.marks, pk=mark_id, live=True)
    announce(request, marks.mark_remove(mark=found, actor=request.user))
    return go_back(request)


@require_POST
def add_seeds(request: ProjectRequest) -> HttpResponse:
    words = valid_data(WordsForm(request.POST))["words"]
    is_list = "\n" not in words and words.count(", ") > 1  # One comma may be part of a name.
    texts = words.split(", ") if is_list else words.splitlines()
    announce(request, marks.seeds_add(project=request.project, actor=request.user, texts=texts))
    return go_back(request)


@require_POST
def add_branch(request: ProjectRequest) -> HttpResponse:
    visible, root = (
        Release.objects.visible_to(request.user),
        valid_data(WordsForm(request.POST))["words"],
    )
    release = get_object_or_404(visible, pk=whole_number(request.POST.get("release")))
    change = marks.seeds_add_branch(
        project=request.project, actor=request.user, release=release, root=root
    )
    announce(request, change)
    return go_back(request)


@require_POST
def harvest(request: ProjectRequest) -> HttpResponse:
    announce(request, marks.marks_harvest(project=request.project, actor=request.user))
    return redirect("review:review", request.project.pk)


def _rows(project: Project, listed: list[dict[str, Any]]) -> list[dict[str, Any]]:
    passages = Passage.objects.of(project).in_bulk(
        pk for each in listed for pk in each["places"][:SNIPPETS]
    )
    rows = []
    for each in listed:
        matcher, snippets = Matcher(each["spellings"]), []
        for passage in filter(None, map(passages.get, each["places"][:SNIPPETS])):
            if mention := next(matcher.mentions(passage.text), None):
                snippets.append(Snippet(passage.document_id, *snippet(passage.text, mention)))
        html = render_to_string(
            "corpus/_proposal.html", each | {"snippets": snippets, "project": project}
        )
        rows.append({name: each[name] for name in ("key", "spellings", "score")} | {"html": html})
    return rows
