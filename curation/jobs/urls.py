from django.urls import path

from curation.jobs.services import job_cancel, job_dismiss, job_retry
from curation.jobs.views import act

app_name = "jobs"
urlpatterns = [
    path("jobs/<int:job_id>/cancel/", act, {"service": job_cancel}, name="cancel"),
    path("jobs/<int:job_id>/retry/", act, {"service": job_retry}, name="retry"),
    path("jobs/<int:job_id>/dismiss/", act, {"service": job_dismiss}, name="dismiss"),
]
