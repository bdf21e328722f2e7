"""What all pages share: the templates, the frame around the content, and links."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any
from urllib.parse import quote_plus, urlencode

from fastapi import Request, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

from buzzer.api import League
from buzzer.web.answers import Answer
from buzzer.web.lanes import Lane
from buzzer.web.pages.wording import FILTERS
from buzzer.web.site import ServedLeague, site_of

Content = dict[str, Any]

_templates = Environment(
    loader=PackageLoader("buzzer.web"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update({function.__name__: function for function in FILTERS})


def _address(path: str, query: Mapping[str, Any]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "", [])}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


@dataclass(frozen=True)
class Links:
    league: str
    leagues: list[str]
    path: str
    query: dict[str, list[str]]
    on_kafka: bool = False

    @classmethod
    def of(cls, request: Request, league: str) -> "Links":
        query = {name: request.query_params.getlist(name) for name in request.query_params}
        site = site_of(request)
        return cls(league, site.names(), request.scope["path"], query, bool(site.settings.kafka))

    @property
    def options(self) -> str:
        """What a command needs at its end to act on this league. The broker's address is not
        given: it is no visitor's business, and may differ from where they are."""
        league = "" if self.league == "men" else f" --league {self.league}"
        return league + " --kafka HOST:PORT" * self.on_kafka

    def here(self, **changes: Any) -> str:
        """This page, with some of its query changed."""
        return _address(self.path, self.query | changes)

    def page(self, page: str, **query: Any) -> str:
        """Another page of the league, with the same model."""
        return _address(f"/{self.league}/{page}", {"model": self.query.get("model")} | query)

    def api(self, route: str, **query: Any) -> str:
        return _address(f"/api/leagues/{self.league}/{route}", query)

    def teams(self, **query: Any) -> Callable[[str], str]:
        """Gives the address of any team's page, quickly enough for a long table."""
        start = self.page("team", **query)
        start += "&name=" if "?" in start else "?name="
        return lambda name: start + quote_plus(name)


def render(template: str, links: Links, content: Content, status: int = 200) -> Answer:
    page = _templates.get_template(f"{template}.html").render(
        {"links": links, "page": template, "status": None, "team_link": links.teams()} | content
    )
    return Answer(page.encode(), "text/html", status)


async def league_page(
    request: Request,
    served: ServedLeague,
    template: str,
    content: Callable[[League], Content],
    lane: Lane | None = None,
) -> Response:
    links = Links.of(request, served.name)
    problems = tuple(worker.problem for worker in served.workers if worker.problem)

    def make(league: League) -> Answer:
        # The status comes first: the browser then asks for the records after an earlier seq than
        # the content's, never a later one.
        status = league.status()
        frame = {"status": status, "stale": bool(problems or status.problems), "page": template}
        if not status.games:
            return render("empty", links, frame)
        return render(template, links, frame | {"models": league.models()} | content(league))

    # Today's date and staleness change with the clock alone.
    minute = time.time() // 60
    return await served.answer(request, make, lane, (minute, problems, *links.leagues))


def failure_page(
    request: Request, status: int, detail: str, headers: Mapping[str, str] | None
) -> Response:
    names = site_of(request).names()
    league = request.path_params.get("league")
    links = Links(league if league in names else names[0], names, "/", {})
    answer = render("failure", links, {"title": HTTPStatus(status).phrase, "why": detail}, status)
    answer.headers.update(headers or {})
    return answer.to(request)
