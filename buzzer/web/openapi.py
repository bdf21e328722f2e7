"""The OpenAPI description. FastAPI describes parameters; the results are described here."""

from typing import Any

import msgspec
from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

_REFERENCE = "#/components/schemas/{name}"
_schemas: dict[str, Any] = {}


class Failure(msgspec.Struct):
    detail: str


def schema(result: Any) -> dict[str, Any]:
    (found,), components = msgspec.json.schema_components([result], ref_template=_REFERENCE)
    _schemas.update(components)
    return found


def returns(result: Any, *, csv: bool = True) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`."""
    content = {"application/json": {"schema": schema(result)}}
    if csv:
        content["text/csv"] = {"schema": {"type": "string"}}
    return {200: {"content": content}}


def streams(record: Any) -> dict[int | str, dict[str, Any]]:
    description = "Events without end. The `id` of each is its `seq`, and its `data` is JSON."
    content = {"text/event-stream": {"x-data-schema": schema(record)}}
    return {200: {"description": description, "content": content}}


def takes(body: dict[str, Any]) -> dict[str, Any]:
    """The `openapi_extra` of a route that reads its own body."""
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": body}}}}


def failures() -> dict[int | str, dict[str, Any]]:
    content = {"application/json": {"schema": schema(Failure)}}
    return {
        "4XX": {"description": "The request was refused; `detail` says why.", "content": content},
        503: {"description": "The store or the broker cannot be used.", "content": content},
    }


def describe(app: FastAPI) -> dict[str, Any]:
    if app.openapi_schema is None:
        found = get_openapi(
            title=app.title, version=app.version, description=app.description, routes=app.routes
        )
        found.setdefault("components", {}).setdefault("schemas", {}).update(_schemas)
        app.openapi_schema = found
    return app.openapi_schema
