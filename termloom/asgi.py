import os

from channels.auth import AuthMiddlewareStack
from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")
pages = get_asgi_application()

# These need the models, which the call above has loaded.
from channels.security.websocket import WebsocketDenier  # noqa: E402

from curation.jobs.consumers import JobsConsumer  # noqa: E402

sockets = URLRouter(
    [
        path("p/<int:project_id>/jobs/live/", JobsConsumer.as_asgi()),
        re_path("", WebsocketDenier.as_asgi()),
    ]
)
application = ProtocolTypeRouter({"http": pages, "websocket": AuthMiddlewareStack(sockets)})
