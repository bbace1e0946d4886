from django.urls import include, path

from curation.concepts import import_views, views

in_project = [
    path("phrases/", import_views.choose_file, name="add_phrases"),
    path("phrases/<uuid:upload_id>/", import_views.preview, name="preview"),
    path("groups/", views.groups, name="groups"),
    path("groups/destinations/", views.destinations, name="destinations"),
    path("groups/create/", views.create, name="create"),
    path("groups/move/", views.move, name="move"),
    path("groups/<int:group_id>/edit/", views.edit, name="edit"),
    path("groups/<int:group_id>/remove/", views.remove, name="remove"),
    path("groups/<int:group_id>/parent/", views.set_parent, name="set_parent"),
    path("groups/<int:group_id>/merge/", views.merge, name="merge"),
]

app_name = "concepts"
urlpatterns = [
    path("new/", import_views.choose_file, name="new_project"),
    path("new/<uuid:upload_id>/", import_views.preview, name="preview_project"),
    path("p/<int:project_id>/", include(in_project)),
]
