"""What every request must pass, what a write must show, and the headers on every response."""

import hmac
import ipaddress
import re

from fastapi import HTTPException, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from buzzer.web.settings import MAX_BODY_BYTES, Settings

SAFE_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d*)?")


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := _address(host)) and address.is_loopback)


def _host_name(header: str) -> str:
    found = _HOST.fullmatch(header.lower())
    return (found[1] or found[2]) if found else ""


class HostGuard:
    """Refuses names that the server was not given, so that a web page elsewhere cannot read it by
    pointing its own name at this machine. A numeric address cannot be pointed anywhere."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        given = ("localhost", "127.0.0.1", "[::1]", settings.host, *settings.allowed_hosts)
        self._names = set(map(_host_name, given)) - {""}
        self._any_address = not is_loopback(settings.host)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *SAFE_HEADERS]
            await send(message)

        name, app = _host_name(Headers(scope=scope).get("host", "")), self._app
        if name not in self._names and not (self._any_address and _address(name)):
            detail = f"this server does not answer to {name[:100]!r}: start it with --allow-host"
            app = JSONResponse({"detail": detail}, 400)
        await app(scope, receive, send_safely)


def require_token(token: str | None, given: str | None) -> None:
    if not token:
        raise HTTPException(403, "writes are off: start the server with BUZZER_TOKEN set")
    # Headers arrive decoded as Latin-1, so that gives back the bytes that were sent.
    if not hmac.compare_digest((given or "").encode("latin-1"), token.encode()):
        raise HTTPException(
            401, "send the token as `Authorization: Bearer TOKEN`", {"www-authenticate": "Bearer"}
        )


async def limited_body(request: Request) -> bytes:
    too_large = HTTPException(413, f"the body is over the limit of {MAX_BODY_BYTES:,} bytes")
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise too_large
    except ClientDisconnect:
        raise HTTPException(400, "the body was cut off") from None
    return bytes(body)
