"""The health check and the metrics."""

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from buzzer.web.health import Health, health
from buzzer.web.openapi import returns
from buzzer.web.site import site_of

router = APIRouter(tags=["Monitoring"])

_HEALTH = returns(Health, csv=False)[200]


@router.get("/healthz", responses={200: _HEALTH, 503: _HEALTH | {"description": "Not healthy."}})
async def healthz(request: Request) -> Response:
    """Fails, and says why, when data is stale or a consumer has stopped."""
    found = await health(site_of(request))
    status = 200 if found.ok else 503
    headers = {"cache-control": "no-store"}
    return Response(msgspec.json.encode(found), status, headers, "application/json")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Metrics for Prometheus."""
    text = request.app.state.metrics.text(await health(site_of(request)))
    return Response(text, media_type=CONTENT_TYPE_LATEST)
