"""What a live view of a league needs beside its table: a season's shape, and when to look again."""

from __future__ import annotations

import datetime as dt
from collections.abc import Hashable

import msgspec

from buzzer.api.core import LeagueCore
from buzzer.api.dates import DateLike, as_date
from buzzer.events.days import date_of, day_of

WEEK = 7
MAX_WEEKS = 30
_A_SUNDAY = 3


class SeasonSpan(msgspec.Struct, frozen=True):
    season: int
    first_game: dt.date
    last_game: dt.date
    games: int


class Trend(msgspec.Struct, frozen=True):
    team: str
    ratings: list[float | None]
    """On each of the dates of `Trends`; null while the team is unrated."""
    schedule_strength: float | None
    """The mean `margin` of the season's opponents so far, as they are rated on the last date."""


class Trends(msgspec.Struct, frozen=True):
    model: str
    dates: list[dt.date]
    """The season's Sundays, and then the day of its last game."""
    teams: list[Trend]


class TrendVerbs(LeagueCore):
    def revision(self) -> Hashable:
        """Differs from before once another object or process has changed the store. It takes
        microseconds and never waits for a writer."""
        with self._lock:
            store = self._open()
            return store.path, store.value("PRAGMA data_version")

    def newest_seq(self) -> int:
        """The number of the feed's last record, or 0."""
        with self._tables() as store:
            return store.progress().seq

    def team_name(self, name: str) -> str:
        """How the league spells the team that a name or an alias means."""
        with self._state() as state:
            return state.history.teams.names[state.history.teams.require(name)]

    def season_spans(self, team: str | None = None) -> list[SeasonSpan]:
        """Every season with a game, or with one of that team's, oldest first."""
        import numpy as np

        from buzzer.snapshots.listing import of_team

        with self._state() as state:
            games = state.history.games
            if team is not None:
                games = of_team(games, state.history.teams.require(team))
            season, day = np.array(games["season"]), np.array(games["day"])
        played = {year: day[season == year] for year in np.unique(season).tolist()}
        return [
            SeasonSpan(year, date_of(days[0]), date_of(days[-1]), len(days))
            for year, days in played.items()
        ]

    def trends(self, model: str | None = None, *, as_of: DateLike | None = None) -> Trends:
        """The top division's ratings week by week, through the season of the last game up to
        `as_of`, and each team's schedule strength."""
        import numpy as np

        from buzzer.engine.standings import standings
        from buzzer.events.layout import first_on

        with self._state() as state:
            history, timeline = state.history, self._timeline(state, model)
            games = history.games
            if as_of is not None:
                games = games[: first_on(games, day_of(as_date(as_of)) + 1)]
            if not len(games):
                return Trends(timeline.model.name, [], [])
            last, season = games[["day", "season"]][-1].item()
            member = standings(games, season, history).member
            games = games.compress(games["season"] == season)
            # A fixed weekday lets the timeline reuse the tables of earlier weeks.
            first = int(games["day"][0])
            days = [*range(first + (_A_SUNDAY - first) % WEEK, last, WEEK), last][-MAX_WEEKS:]
            tables = [timeline.table(day) for day in days]
            names = history.teams.names

        ratings, strength = np.array([table.rating for table in tables]).T, tables[-1].strength
        rated = np.isfinite(strength)
        member = member & rated
        margin = strength - (strength[member].mean() if member.any() else 0)
        sides = np.concatenate([games["home"], games["away"]])
        opponents = np.concatenate([games["away"], games["home"]])
        sides, opponents = sides[rated[opponents]], opponents[rated[opponents]]
        total = np.bincount(sides, margin[opponents], len(names)).tolist()
        count = np.bincount(sides, minlength=len(names)).tolist()
        teams = [
            Trend(
                names[team],
                [None if rating != rating else rating for rating in ratings[team].tolist()],
                total[team] / count[team] if count[team] else None,
            )
            for team in np.flatnonzero(member).tolist()
        ]
        return Trends(timeline.model.name, list(map(date_of, days)), teams)
