from django.urls import path

from curation.workspace import views

app_name = "workspace"
urlpatterns = [
    path("", views.home, name="home"),
    path("demo/", views.demo, name="demo"),
    path("new/documents/", views.from_documents, name="from_documents"),
    path("p/<int:project_id>/", views.overview, name="overview"),
    path("p/<int:project_id>/find/", views.find, name="find"),
    path("p/<int:project_id>/settings/", views.settings, name="settings"),
    path("p/<int:project_id>/delete/", views.delete, name="delete"),
]
