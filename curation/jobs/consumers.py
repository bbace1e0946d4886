"""The socket that keeps a page's job tray current."""

import asyncio
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.db.models import Max
from django.template.loader import render_to_string

from curation.jobs.models import Job, State
from curation.projects.models import Membership

POLL_SECONDS = 0.3


class JobsConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    watcher: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        if self._is_from_our_page() and await database_sync_to_async(self._state)():
            await self.accept()
            self.watcher = asyncio.create_task(self._watch())
        else:
            await self.close()

    async def disconnect(self, code: int) -> None:
        if self.watcher:
            self.watcher.cancel()

    async def _watch(self) -> None:
        sent = None
        try:
            while state := await database_sync_to_async(self._state)():
                if state != sent:
                    await self.send_json(sent := state)
                await asyncio.sleep(POLL_SECONDS)
        except Exception:
            await self.close()  # The page connects again.
            raise
        await self.close()

    def _is_from_our_page(self) -> bool:
        # The port counts too: a page on another port of localhost is sent the same cookies.
        headers = dict(self.scope["headers"])
        return bool(urlsplit(headers.get(b"origin", b"")).netloc == headers.get(b"host"))

    def _state(self) -> dict[str, Any] | None:
        """Return the tray, or None as soon as the user is signed out or no longer a member."""
        project_id, session = self.scope["url_route"]["kwargs"]["project_id"], self.scope["session"]
        membership = Membership.objects.filter(project=project_id, user=self.scope["user"].pk)
        if not (membership.exists() and session.exists(session.session_key)):
            return None
        jobs = Job.objects.filter(project=project_id)
        finished = jobs.filter(state=State.DONE)
        return {
            "tray": render_to_string("jobs/_tray.html", {"jobs": jobs.in_tray()}),
            # A job may come and go between two looks, and still leave results to show.
            "latest": str(finished.aggregate(last=Max("heartbeat"))["last"]),
        }
