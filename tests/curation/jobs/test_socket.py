import json

from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator

from termloom.asgi import application


@async_to_sync
async def listen(project, client=None, origin="http://localhost:8000", meanwhile=None):
    """Return the socket's first message and what follows `meanwhile`; None if it is refused."""
    session = client.cookies["termloom_session"].value if client else ""
    headers = {"host": "localhost:8000", "origin": origin, "cookie": f"termloom_session={session}"}
    scope = {
        "type": "websocket",
        "path": f"/p/{project.pk}/jobs/live/",
        "headers": [(name.encode(), value.encode()) for name, value in headers.items()],
    }
    socket = ApplicationCommunicator(application, scope)
    await socket.send_input({"type": "websocket.connect"})
    heard = None
    if (await socket.receive_output(10))["type"] == "websocket.accept":
        heard = [json.loads((await socket.receive_output(10))["text"])]
        if meanwhile:
            await sync_to_async(meanwhile)()
            heard.append(await socket.receive_output(10))
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait()
    return heard


def test_a_member_sees_jobs_change(shop):
    cancel = shop.url("jobs:cancel", shop.project.jobs.active().get(title="Finding candidates").pk)
    first, second = listen(shop.project, shop.client, meanwhile=lambda: shop.client.post(cancel))
    assert "Finding candidates" in first["tray"]
    assert "Cancelled" in second["text"]


def test_outsiders_strangers_and_other_sites_are_refused(shop, outsider):
    assert listen(shop.project, outsider.client) is None
    assert listen(shop.project) is None
    assert listen(shop.project, shop.client, origin="http://localhost:9000") is None


def test_the_socket_closes_when_its_user_leaves_the_project(shop, teammate):
    leave = shop.project.memberships.filter(user__username="teammate").delete
    assert listen(shop.project, teammate.client, meanwhile=leave)[1]["type"] == "websocket.close"
