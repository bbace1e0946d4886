"""Background work. The row is the truth; the queue only says when to look at it."""

from datetime import timedelta
from typing import Self

from django.db import models
from django.utils import timezone

from curation.projects.models import Project


class Queue(models.TextChoices):
    SHORT = "short"
    LONG = "long"
    TRAINING = "training"  # Takes minutes, which no ranking should wait for.


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (State.QUEUED, State.RUNNING)
STOPPED = (State.FAILED, State.CANCELLED)
UNLISTED = ""  # The title of a job so brief and so frequent that the tray leaves it out.


class JobQuerySet(models.QuerySet["Job"]):
    def active(self) -> Self:
        return self.filter(state__in=ACTIVE)

    def in_tray(self) -> Self:
        return (
            self.filter(state__in=ACTIVE + STOPPED, dismissed=False)
            .exclude(title=UNLISTED)
            .order_by("pk")
        )


class Job(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=40)
    subject = models.CharField(max_length=80)  # Jobs of one kind and subject run one at a time.
    arguments = models.JSONField(default=dict)
    title = models.TextField()
    queue = models.CharField(max_length=10, choices=Queue)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)
    crashes = models.PositiveIntegerField(default=0)
    heartbeat = models.DateTimeField(null=True)
    step = models.TextField(blank=True)
    step_started_at = models.DateTimeField(null=True)
    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    result = models.JSONField(null=True)
    error = models.TextField(blank=True)
    dismissed = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = JobQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def time_left(self) -> str:
        """Estimate the rest of the current step, once its pace is known."""
        if self.state != State.RUNNING or not self.done or not self.step_started_at:
            return ""
        spent = timezone.now() - self.step_started_at
        if spent < timedelta(seconds=2):
            return ""
        seconds = spent.total_seconds() * (self.total - self.done) / self.done
        return f"{seconds / 60:.0f} min left" if seconds > 90 else f"{max(seconds, 1):.0f} s left"
