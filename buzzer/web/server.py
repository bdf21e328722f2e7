"""Running the application until it is told to stop."""

import logging
import socket
from collections.abc import Callable

import uvicorn

from buzzer.api import InputError
from buzzer.web.app import create_app
from buzzer.web.settings import Settings

_SPARE_FILES = 1_000
_SHUTDOWN_SECONDS = 3


class Server(uvicorn.Server):
    """Listens as soon as it is made, so `url` is known even for port 0, which takes a free one."""

    def __init__(self, settings: Settings, on_ready: Callable[[str], None] | None = None) -> None:
        app = create_app(settings)
        self.site, self._on_ready = app.state.site, on_ready
        _allow_open_files(settings.max_subscribers + _SPARE_FILES)
        self._listener = _listen(settings.host, settings.port, settings.stall_seconds)
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        host = f"[{host}]" if ":" in host else host
        self.url = f"http://{host}:{self._listener.getsockname()[1]}"
        super().__init__(
            uvicorn.Config(
                app,
                http="h11",  # it bounds the size of a request's head
                ws="none",
                lifespan="on",
                log_config=None,
                access_log=False,
                server_header=False,
                backlog=settings.max_subscribers,
                timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            )
        )

    def serve_forever(self) -> None:
        """Until an interrupt, or until `should_exit` is set."""
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        # In an outage kafka-python logs every attempt to connect; the follower says it once.
        logging.getLogger("kafka").propagate = False
        self.run([self._listener])

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self._on_ready:
            self._on_ready(self.url)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for responses to finish, and a stream never does by itself.
        for broadcast in self.site.broadcasts():
            broadcast.close()
        await super().shutdown(sockets)


def _listen(host: str, port: int, stall_seconds: float) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"cannot listen on {host} port {port}: {cause}. Choose another --port or --host."
        ) from None
    # Connections inherit these options. Without the first, a small response is held for 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Closing waits for unsent data, so a dropped subscriber would otherwise keep its socket.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(2000 * stall_seconds))
    return listener


def _allow_open_files(wanted: int) -> None:
    """The usual limit of 1,024 (256 on macOS) is below the number of subscribers."""
    try:
        import resource
    except ImportError:  # Windows, which has no such limit
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (min(wanted, hard) if hard > 0 else wanted, hard)
        )
