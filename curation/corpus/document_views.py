"""List, read, add and remove documents."""

from django.core.paginator import Paginator
from django.db.models import Count, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from curation.corpus.documents import documents_import_start, documents_remove
from curation.corpus.models import Document, Passage
from curation.history.views import announce
from curation.projects.forms import FileForm
from curation.projects.http import ProjectRequest, whole_number

DOCUMENTS_A_PAGE, PASSAGES_A_PAGE, BATCHES = 50, 10, 30


def documents(request: ProjectRequest) -> HttpResponse:
    project, words = request.project, request.GET.get("q", "").strip()
    listed = Document.objects.of(project).filter(name__icontains=words).order_by("pk")
    opening = Passage.objects.filter(document=OuterRef("pk"), start=0).values(
        words=Left("text", 160)
    )
    batches = project.batches.filter(is_read=True).order_by("-pk")
    context = {
        "page": Paginator(listed.annotate(opening=Subquery(opening)), DOCUMENTS_A_PAGE).get_page(
            request.GET.get("page")
        ),
        "totals": Document.objects.of(project).aggregate(count=Count("pk"), length=Sum("length")),
        "batches": batches.annotate(held=Count("documents", filter=Q(documents__live=True)))[
            :BATCHES
        ],
    }
    return render(request, "corpus/documents.html", context)


def document(request: ProjectRequest, document_id: int) -> HttpResponse:
    found = get_object_or_404(Document.objects.of(request.project), pk=document_id)
    page = Paginator(found.passages.order_by("start"), PASSAGES_A_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "corpus/document.html", {"document": found, "page": page})


@require_POST
def add(request: ProjectRequest) -> HttpResponse:
    sent = request.FILES.getlist("file")
    forms = [FileForm({}, {"file": file}) for file in sent] or [FileForm(request.POST)]  # type: ignore[arg-type]
    files = [form.chosen() for form in forms]
    documents_import_start(project=request.project, actor=request.user, files=files)
    return redirect("corpus:corpus", request.project.pk)


@require_POST
def remove(request: ProjectRequest) -> HttpResponse:
    batch, one = (whole_number(request.POST.get(name)) for name in ("batch", "document"))
    chosen = Document.objects.of(request.project).filter(Q(batch=batch) | Q(pk=one))
    announce(
        request, documents_remove(project=request.project, actor=request.user, documents=chosen)
    )
    return redirect("corpus:documents", request.project.pk)
