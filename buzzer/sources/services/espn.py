"""Polls ESPN: a scoreboard for each day, and a summary for each final that lacks a box score."""

import datetime as dt
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import Any

from buzzer.events.base import Event
from buzzer.events.errors import InputError, SourceError
from buzzer.events.history import History
from buzzer.events.layout import UNKNOWN
from buzzer.events.rules import BOX, SIDES
from buzzer.events.schedule import GameScheduled
from buzzer.sources.reading import Reading
from buzzer.sources.services.espn_format import Scoreboard, Summary, read_events
from buzzer.sources.services.http import Client
from buzzer.sources.services.listing import Listing, Status, distinct
from buzzer.sources.services.results import read_listings
from buzzer.sources.services.settings import ServiceSettings
from buzzer.sources.services.source import Errand, Source

PAGE = 500
"""Asking for more silently gives 25."""
DIVISION_ONE, NATIONAL_TOURNAMENT = 50, 100
SUMMARIES_AT_ONCE = 4
ASK_AGAIN = dt.timedelta(minutes=30)
"""For a game whose summary had no box score."""
MAY_VANISH = 5
"""If more of a day's games than this go missing, and most of them, the page is cut off."""


class Espn(Source):
    name = "espn"

    def __init__(self, settings: ServiceSettings, stop: threading.Event) -> None:
        url = f"{settings.espn_url.rstrip('/')}/{settings.sport}s-college-basketball"
        self.client = Client(url, settings, stop)
        self._asked: dict[object, dt.datetime] = {}

    def poll(self, errand: Errand) -> Reading:
        pages: dict[dt.date, list[Listing]] = {}
        for done, day in enumerate(errand.days):
            errand.on_progress("Reading scoreboards", done, len(errand.days))
            if errand.given_up:
                errand.missed.add(day)
            else:
                self._read_day(day, pages.setdefault(day, []), errand)
        games = distinct(game for page in pages.values() for game in page)
        self._add_boxes([game for game in games if game.status is Status.FINAL], errand)
        reading = read_listings(self.name, games, errand.history)
        for day in pages.keys() - errand.missed:
            with errand.attempt():
                reading.events += _vanished(day, games, errand.history)
        return reading

    def _read_day(self, day: dt.date, games: list[Listing], errand: Errand) -> None:
        in_march = (3, 10) <= (day.month, day.day) <= (4, 15)
        for group in (DIVISION_ONE, NATIONAL_TOURNAMENT)[: 1 + in_march]:
            with errand.attempt(day):
                query = {"dates": f"{day:%Y%m%d}", "groups": group, "limit": PAGE}
                events = self.client.json("/scoreboard", Scoreboard, **query).events
                found, problems = read_events(events, f"the scoreboard of {day}")
                games += found
                if problems:
                    raise SourceError(f"{problems[0]} ({len(problems)} of {len(events)} events)")
                if len(events) >= PAGE:
                    raise SourceError(f"the scoreboard of {day} is cut off at {PAGE} games")

    def _add_boxes(self, finals: list[Listing], errand: Errand) -> None:
        self._asked = {game: at for game, at in self._asked.items() if errand.now - at < ASK_AGAIN}
        wanted = []
        for game in reversed(finals):
            report = _boxed_report(game, errand.history)
            if report is None:
                if _version(game) not in self._asked:
                    wanted.append(game)
            elif _agrees(game, report, errand.history):
                # Its leaders came with that box, and sources break their ties differently.
                game.home.leaders = game.away.leaders = {}
            else:
                # Half of a corrected box score would agree, and the other half never be asked for.
                game.home.box = game.away.box = {}
                wanted.append(game)
        with ThreadPoolExecutor(SUMMARIES_AT_ONCE) as pool:
            for done, _ in enumerate(pool.map(self._add_box, wanted, repeat(errand)), 1):
                errand.on_progress("Reading box scores", done, len(wanted))

    def _add_box(self, game: Listing, errand: Errand) -> None:
        if errand.given_up:
            errand.missed.add(game.date)
            return
        version = _version(game)
        with errand.attempt(game.date):
            try:
                if not self.client.json("/summary", Summary, event=game.id).fill(game):
                    return
            except InputError as error:
                raise SourceError(f"the summary of game {game.id:.40}: {error}") from None
            except SourceError as error:
                if error.status != 404:  # some games never get a summary
                    raise
            self._asked[version] = errand.now


def _version(game: Listing) -> object:
    return game.id, *((side.id, side.score, *side.box.values()) for side in game.sides)


def _boxed_report(game: Listing, history: History) -> Any:
    """The league's report of the game, if it has a whole box score.

    sportsdataverse copies ESPN, ids and all, so its box scores are as good.
    """
    for source in ("espn", "sportsdataverse"):
        report = history.report(source, game.id)
        if report is not None and (report["box"] != UNKNOWN).all():
            return report
    return None


def _agrees(game: Listing, report: Any, history: History) -> bool:
    """Whether the scoreboard's scores and shooting are those of a report."""
    listed = {history.teams.find(*side.ref): side for side in game.sides}
    for at, name in enumerate(SIDES):
        side = listed.get(history.teams.grouping.team_of[report[name]])
        known = dict(zip(BOX, report["box"][at].tolist(), strict=True))
        if not side or side.score != report[f"{name}_score"] or side.box.items() - known.items():
            return False
    return True


def _vanished(day: dt.date, games: list[Listing], history: History) -> list[Event]:
    """Calls off the games that were planned for a day and are no longer listed."""
    planned = {
        fact.game_id: fact
        for source in ("sportsdataverse", "espn")
        for fact in history.facts.of(GameScheduled)
        if fact.source == source
    }
    expected = [
        fact
        for fact in planned.values()
        if fact.date == day and not fact.called_off
        # The lesser tournaments may be in none of the groups that we ask for.
        if fact.source == "espn" or fact.stage != "other_postseason"
    ]
    listed = {game.id for game in games}
    gone = [fact for fact in expected if fact.game_id not in listed]
    if len(gone) > max(MAY_VANISH, len(expected) / 2):
        raise SourceError(
            f"the scoreboard of {day} is cut off: {len(gone)} of {len(expected)} games are missing"
        )
    return [fact.model_copy(update={"source": "espn", "called_off": True}) for fact in gone]
