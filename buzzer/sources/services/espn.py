"""Polls ESPN: a scoreboard for each day, and a summary for each final that lacks a box score."""

import datetime as dt
import threading
from concurrent.futures import ThreadPoolExecutor

from buzzer.events.base import Event
from buzzer.events.errors import InputError, SourceError
from buzzer.events.history import History
from buzzer.events.layout import UNKNOWN
from buzzer.events.rules import BOX
from buzzer.events.schedule import GameScheduled
from buzzer.sources.reading import Reading
from buzzer.sources.services.espn_format import Scoreboard, Summary, read_events
from buzzer.sources.services.http import Client
from buzzer.sources.services.listing import Listing, Status, distinct, read_listings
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
        def add_box(game: Listing) -> None:
            if errand.given_up:
                errand.missed.add(game.date)
                return
            with errand.attempt(game.date):
                version = _version(game)
                try:
                    self.client.json("/summary", Summary, event=game.id).fill(game)
                except InputError as error:
                    raise SourceError(f"the summary of game {game.id:.40}: {error}") from None
                except SourceError as error:
                    if error.status != 404:  # some games never get a summary
                        raise
                self._asked[version] = errand.now

        self._asked = {game: at for game, at in self._asked.items() if errand.now - at < ASK_AGAIN}
        wanted = []
        for game in reversed(finals):
            if _has_box(game, errand.history):
                # Its leaders came with that box, and sources break their ties differently.
                game.home.leaders = game.away.leaders = {}
            elif _version(game) not in self._asked or _has_box(game, errand.history, same=False):
                wanted.append(game)
        with ThreadPoolExecutor(SUMMARIES_AT_ONCE) as pool:
            for done, _ in enumerate(pool.map(add_box, wanted), 1):
                errand.on_progress("Reading box scores", done, len(wanted))


def _version(game: Listing) -> object:
    return game.id, *((side.id, side.score, *side.box.values()) for side in game.sides)


def _has_box(game: Listing, history: History, *, same: bool = True) -> bool:
    """Whether the league has a whole box score that agrees with the scoreboard.

    sportsdataverse copies ESPN, ids and all, so its box scores are as good.
    """
    report = history.report("espn", game.id)
    if report is None or (report["box"] == UNKNOWN).all():
        report = history.report("sportsdataverse", game.id)
    if report is None or (report["box"] == UNKNOWN).any():
        return False
    teams = history.teams.grouping.team_of[[report["home"], report["away"]]].tolist()
    for side in game.sides if same else ():
        if (team := history.teams.find(*side.ref)) not in teams:
            return False
        at = teams.index(team)
        known = dict(zip(BOX, report["box"][at].tolist(), strict=True))
        score = report[("home_score", "away_score")[at]]
        if score != side.score or not side.box.items() <= known.items():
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
    expected = [fact for fact in planned.values() if fact.date == day and not fact.called_off]
    listed = {game.id for game in games}
    gone = [fact for fact in expected if fact.game_id not in listed]
    if len(gone) > max(MAY_VANISH, len(expected) / 2):
        raise SourceError(
            f"the scoreboard of {day} is cut off: {len(gone)} of {len(expected)} games are missing"
        )
    return [fact.model_copy(update={"source": "espn", "called_off": True}) for fact in gone]
