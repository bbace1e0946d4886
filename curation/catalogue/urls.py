from django.urls import path

from curation.catalogue import views

app_name = "catalogue"
urlpatterns = [
    path("", views.catalogue, name="catalogue"),
    path("install/", views.install, name="install"),
    path("installing/<int:job_id>/", views.installing, name="installing"),
]
