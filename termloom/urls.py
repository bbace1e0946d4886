from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.urls import include, path


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok", content_type="text/plain")


urlpatterns = [
    path("healthz", healthz, name="healthz"),
    path("", include("curation.projects.urls")),
    path("", include("curation.concepts.urls")),
    path("", include("curation.workspace.urls")),
    path("p/<int:project_id>/", include("curation.history.urls")),
    path("p/<int:project_id>/", include("curation.jobs.urls")),
    path("p/<int:project_id>/", include("curation.alignment.urls")),
    path("p/<int:project_id>/review/", include("curation.review.urls")),
    path("p/<int:project_id>/", include("curation.upkeep.urls")),
    path("p/<int:project_id>/relations/", include("curation.relations.urls")),
    path("p/<int:project_id>/corpus/", include("curation.corpus.urls")),
    path("p/<int:project_id>/coded/", include("curation.coding.urls")),
    path("p/<int:project_id>/catalogue/", include("curation.catalogue.urls")),
]
