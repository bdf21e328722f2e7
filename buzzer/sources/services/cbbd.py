"""Polls CollegeBasketballData, with few enough requests for its free tier."""

import datetime as dt
import threading
from typing import Any, TypeVar

from buzzer.events.errors import InputError, SourceError
from buzzer.sources.reading import Reading
from buzzer.sources.services import cbbd_format
from buzzer.sources.services.cbbd_format import Dated, Game, Lines, Team, TeamBox
from buzzer.sources.services.http import Client
from buzzer.sources.services.results import read_listings
from buzzer.sources.services.settings import ServiceSettings
from buzzer.sources.services.source import Errand, Source

PAGE = 3000
"""Every list silently stops here, oldest game first."""
MOST_PAGES = 50

Row = TypeVar("Row", bound=Dated)


class Cbbd(Source):
    name = "cbbd"
    rest = 4 * 3600  # at most four requests a poll come to 750 a month

    def __init__(self, settings: ServiceSettings, stop: threading.Event) -> None:
        if settings.sport != "men":
            raise InputError("CBBD has men's games only")
        if not settings.cbbd_key:
            raise InputError("CBBD needs a key: set BUZZER_CBBD_KEY")
        self.client = Client(settings.cbbd_url, settings, stop, key=settings.cbbd_key)

    def poll(self, errand: Errand) -> Reading:
        first, last = min(errand.days), max(errand.days)
        games = self._pages("/games", list[Game], first, last)
        if not games:
            return Reading()
        boxes: list[TeamBox] = []
        lines: list[Lines] = []
        with errand.attempt(*errand.days):
            boxes = self._pages("/games/teams", list[TeamBox], first, last)
            lines = self._pages("/lines", list[Lines], first, last)
        listed = cbbd_format.listings(games, boxes, lines, "CBBD")
        listed = [game for game in listed if first <= game.date <= last]
        reading = read_listings(self.name, listed, errand.history)

        known = {ref.id for ref in errand.history.teams.linked()}
        if any(side.id not in known for game in listed for side in game.sides):
            # Until it is linked, a school that ESPN spells otherwise would have its games twice.
            try:
                teams = self.client.json("/teams", list[Team])
                reading.events[:0] = cbbd_format.espn_links(teams, listed, errand.history.teams)
            except SourceError as error:
                if error.status != 404:
                    raise
                reading.warnings.append("there is no list of teams, so they are matched by name")
        return reading

    def _pages(self, path: str, shape: type[list[Row]], first: dt.date, last: dt.date) -> list[Row]:
        """A full page is continued from its last game's start, so rows may repeat."""
        query: dict[str, Any] = {
            "startDateRange": f"{first}T00:00:00.000Z",
            "endDateRange": f"{last + dt.timedelta(days=1)}T12:00:00.000Z",
        }
        rows: list[Row] = []
        for _ in range(MOST_PAGES):
            rows += (page := self.client.json(path, shape, **query))
            if len(page) < PAGE:
                return rows
            newest = max(row.start_date for row in page)
            if newest <= query["startDateRange"]:
                break
            query["startDateRange"] = newest
        raise SourceError(f"CBBD's {path} is cut off at {query['startDateRange']:.40}")
