"""Listing games, and adding, correcting and voiding one by hand."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from buzzer.api.dates import DateLike, as_date, today
from buzzer.api.importing import ImportVerbs, Outcome
from buzzer.events.days import date_of, day_of
from buzzer.events.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from buzzer.events.history import History
    from buzzer.events.layout import Games
    from buzzer.snapshots.listing import Game


class GameVerbs(ImportVerbs):
    def games(
        self,
        *,
        team: str | None = None,
        season: int | None = None,
        since: DateLike | None = None,
        until: DateLike | None = None,
        last: int | None = None,
    ) -> list[Game]:
        """The games that count, in the order that they are rated. Both dates are included."""
        from buzzer.snapshots.listing import listed

        with self._state() as state:
            return listed(_chosen(state.history, team, season, since, until, last), state.history)

    def game_details(self, **filters: Any) -> list[dict[str, Any]]:
        """`games` with their box scores and tip-offs, as the columns of a games CSV."""
        from buzzer.snapshots.listing import details

        with self._state() as state:
            return details(_chosen(state.history, **filters), state.history)

    def add_game(
        self,
        home: str,
        away: str,
        home_score: int,
        away_score: int,
        *,
        date: DateLike | None = None,
        neutral: bool = False,
        **details: Any,
    ) -> Outcome:
        """Add a final, by default today's. `details` are the other fields of a `game_final`."""
        from buzzer.events.catalog import build
        from buzzer.events.games import MANUAL, GameFinal

        fields = {"home": home, "away": away, "home_score": home_score, "away_score": away_score}
        day = today() if date is None else as_date(date)
        return self.send(
            build(GameFinal, {"source": MANUAL, "date": day, "neutral": neutral} | fields | details)
        )

    def correct_game(
        self,
        team: str,
        opponent: str,
        points: int | None = None,
        opponent_points: int | None = None,
        *,
        date: DateLike | None = None,
        neutral: bool | None = None,
        host: str | None = None,
        move_to: DateLike | None = None,
        **details: Any,
    ) -> Outcome:
        """Overrule every source on one game. The teams may come in either order.

        `date` is needed if they have met more than once. `host` names the true home team.
        """
        from buzzer.events.catalog import build
        from buzzer.events.games import GameCorrected, GameVoided
        from buzzer.snapshots.listing import details as details_of

        if (points is None) != (opponent_points is None):
            raise InputError("give both scores or neither")
        with self._writing() as state:
            history = state.history
            game = _find_game(history, team, opponent, date)
            known, named = details_of(game, history)[0], history.naming(game)
            # Details that the correction leaves out stay open to their sources.
            kept = known if move_to else ("home_score", "away_score", "neutral", "season")
            fields = {name: known[name] for name in kept} | named | details
            if points is not None:
                first = history.teams.require(team) == game["home"][0]
                scores = (points, opponent_points) if first else (opponent_points, points)
                fields["home_score"], fields["away_score"] = scores
            if host is not None:
                fields = _hosted(fields, history, game, host)
            if neutral is not None:
                fields["neutral"] = neutral
            if move_to is None or as_date(move_to) == known["date"]:
                return self._send(state, [build(GameCorrected, fields)])
            moved = fields | {"date": as_date(move_to), "season": None, "tipoff": None}
            events = [build(GameVoided, named), build(GameCorrected, moved)]
            return self.ingest(events, cause="correction")

    def void_game(self, team: str, opponent: str, *, date: DateLike | None = None) -> Outcome:
        """Stop a game from counting, whatever its sources say. Adding it again undoes this."""
        from buzzer.events.catalog import build
        from buzzer.events.games import GameVoided

        with self._writing() as state:
            game = _find_game(state.history, team, opponent, date)
            return self._send(state, [build(GameVoided, state.history.naming(game))])


def _find_game(history: History, team: str, opponent: str, date: DateLike | None) -> Games:
    from buzzer.snapshots.listing import of_team

    one, other = history.teams.require(team), history.teams.require(opponent)
    pair = f"{history.teams.names[one]} and {history.teams.names[other]}"
    if one == other:
        raise InputError(f"a team cannot play itself ({team})")
    found = of_team(_chosen(history, team, since=date, until=date), other)
    if len(found) > 1 and date is not None and len(set(map(_result, found))) > 1:
        raise InputError(
            f"{pair} met twice on {date}. To say which game, send a game_corrected or game_voided"
            " event with its source and game_id"
        )
    if len(found) == 1 or (len(found) and date is not None):
        return found[:1]
    days = of_team(of_team(history.games, one), other)["day"][-5:]
    if not len(days):
        raise NotFoundError(f"{pair} have no game that counts")
    problem = "have met more than once: give the date" if len(found) else f"have no game on {date}"
    raise NotFoundError(f"{pair} {problem}. Latest: {', '.join(str(date_of(d)) for d in days)}")


def _result(game: Any) -> frozenset[tuple[int, int]]:
    return frozenset((game[side], game[f"{side}_score"]) for side in ("home", "away"))


def _hosted(fields: dict[str, Any], history: History, game: Games, host: str) -> dict[str, Any]:
    team = history.teams.require(host)
    if team not in (game["home"][0], game["away"][0]):
        raise InputError(f"{host} did not play in that game")
    if team == game["away"][0]:
        other = {"home": "away", "away": "home"}
        fields = {other.get(name[:4], name[:4]) + name[4:]: value for name, value in fields.items()}
        if fields.get("market_margin"):
            fields["market_margin"] *= -1
    return fields | {"neutral": False}


def _chosen(
    history: History,
    team: str | None = None,
    season: int | None = None,
    since: DateLike | None = None,
    until: DateLike | None = None,
    last: int | None = None,
) -> Games:
    from buzzer.events.layout import first_on
    from buzzer.snapshots.listing import of_team

    games = history.games
    if since is not None:
        games = games[first_on(games, day_of(as_date(since))) :]
    if until is not None:
        games = games[: first_on(games, day_of(as_date(until)) + 1)]
    if team is not None:
        games = of_team(games, history.teams.require(team))
    if season is not None:
        games = games.compress(games["season"] == season)
    return games if last is None else games[max(len(games) - last, 0) :]
