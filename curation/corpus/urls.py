from django.urls import path

from curation.corpus import document_views, views
from curation.history.undo import latest_redo, latest_undo

app_name = "corpus"
urlpatterns = [
    path("", views.corpus, name="corpus"),
    path("proposals/", views.proposals, name="proposals"),
    path("mark/", views.mark, name="mark"),
    path("marks/<int:mark_id>/remove/", views.remove_mark, name="remove_mark"),
    path("undo/", views.step_back, {"service": latest_undo}, name="undo"),
    path("redo/", views.step_back, {"service": latest_redo}, name="redo"),
    path("seeds/", views.add_seeds, name="add_seeds"),
    path("seeds/branch/", views.add_branch, name="add_branch"),
    path("harvest/", views.harvest, name="harvest"),
    path("documents/", document_views.documents, name="documents"),
    path("documents/add/", document_views.add, name="add"),
    path("documents/remove/", document_views.remove, name="remove"),
    path("documents/<int:document_id>/", document_views.document, name="document"),
]
