"""The application: routes, pages and guards put together, and failures turned into answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from buzzer.api import BuzzerError, InputError, LimitError, NotFoundError
from buzzer.web import openapi
from buzzer.web.guards import HostGuard
from buzzer.web.metrics import Measured, Metrics
from buzzer.web.pages import bracket, lab, matchup, rankings, reference, slate, team
from buzzer.web.pages.layout import failure_page
from buzzer.web.routes import feeds, forecasts, monitoring, odds, replays, tables, writes
from buzzer.web.settings import Settings
from buzzer.web.site import Site

ROUTES = (tables, forecasts, odds, replays, feeds, writes, monitoring)
PAGES = (reference, rankings, team, slate, matchup, bracket, lab)
_STATUSES = {NotFoundError: 404, LimitError: 413, InputError: 422, BuzzerError: 503}


def create_app(settings: Settings) -> FastAPI:
    site = Site(settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.start()
        yield
        site.close()

    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(
        title="Buzzer",
        version="1",
        description="College basketball ratings, forecasts and bracket odds.",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.site, app.state.metrics = site, Metrics(site)
    for module in ROUTES:
        app.include_router(module.router, responses=openapi.failures())
    app.mount("/_static", StaticFiles(directory=Path(__file__).with_name("static")), "static")
    for module in PAGES:
        app.include_router(module.router, include_in_schema=False)
    app.openapi = lambda: openapi.describe(app)  # type: ignore[method-assign]

    for kind in (BuzzerError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_headers=["last-event-id"],
            expose_headers=["buzzer-seq"],
        )
    app.add_middleware(HostGuard, settings)
    app.add_middleware(Measured, app.state.metrics)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    headers = None
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RequestValidationError):
        causes = [
            f"{found['loc'][1]}: {found['msg'].removeprefix('Value error, ')}"
            for found in error.errors()[:5]
        ]
        status, detail = 422, "; ".join(causes)
    else:
        status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        detail = str(error)
    if request.scope["path"].startswith("/api/") or request.method != "GET":
        return JSONResponse({"detail": detail}, status, headers)
    return failure_page(request, status, detail, headers)
