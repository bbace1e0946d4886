from django.urls import path

from curation.upkeep import views

app_name = "upkeep"
urlpatterns = [
    path("map/", views.phrase_map, name="map"),
    path("map/points/", views.points, name="points"),
    path("policy/", views.set_policy, name="policy"),
]
