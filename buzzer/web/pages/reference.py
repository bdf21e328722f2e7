"""The API's own page, made from its OpenAPI description."""

from fastapi import APIRouter, Request, Response

from buzzer.web.pages.layout import Links, render
from buzzer.web.site import site_of

router = APIRouter()


@router.get("/api")
async def reference_page(request: Request) -> Response:
    league = site_of(request).settings.leagues[0]
    families: dict[str, list[dict[str, object]]] = {}
    for path, methods in request.app.openapi()["paths"].items():
        for method, operation in methods.items():
            query = [found for found in operation.get("parameters", []) if found["in"] == "query"]
            address = path.replace("{league}", league)
            needs_more = "{" in address or any(found["required"] for found in query)
            families.setdefault(operation["tags"][0], []).append(
                {
                    "method": method.upper(),
                    "address": address,
                    "can_open": method == "get" and not needs_more,
                    "description": operation["description"].split("`"),
                    "parameters": query,
                }
            )
    return render("reference", Links.of(request, league), {"families": families}).to(request)
