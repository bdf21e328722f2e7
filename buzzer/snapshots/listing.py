"""Games as people read them, and one team's way through them."""

import datetime as dt
from typing import Any

import msgspec
import numpy as np

from buzzer.events.games import STAGES
from buzzer.events.history import History
from buzzer.events.layout import NO_TIPOFF, UNKNOWN, Games, first_on
from buzzer.events.rules import BOX_FIELDS
from buzzer.snapshots.timeline import Timeline


class Game(msgspec.Struct, frozen=True, gc=False):
    date: dt.date
    home: str
    away: str
    home_score: int
    away_score: int
    neutral: bool
    season: int
    stage: str | None
    overtimes: int | None
    city: str | None
    home_conference: str | None
    away_conference: str | None
    market_margin: float | None
    source: str
    """Of the most trusted report."""


class TeamGame(msgspec.Struct, frozen=True):
    """One game from one team's side. The forecast is the one made before it."""

    date: dt.date
    opponent: str
    site: str
    """home, away or neutral."""
    points: int
    opponent_points: int
    win_probability: float
    forecast_margin: float
    rating: float | None
    """After the game."""
    move: float | None
    why: str
    uncertainty: float | None
    opponent_strength: float | None
    """In points, from the same zero for every game of the list, as of the season's last day."""


class TeamSeason(msgspec.Struct, frozen=True):
    team: str
    season: int
    model: str
    games: list[TeamGame]


def listed(games: Games, history: History) -> list[Game]:
    names, words = history.teams.names, [text or None for text in history.words.texts]

    def texts(vocabulary: list[Any], numbers: Games) -> Any:
        return map(vocabulary.__getitem__, numbers.tolist())

    return list(
        map(
            Game,
            games["day"].astype("datetime64[D]").tolist(),
            texts(names, games["home"]),
            texts(names, games["away"]),
            games["home_score"].tolist(),
            games["away_score"].tolist(),
            (games["neutral"] == 1).tolist(),
            games["season"].tolist(),
            texts([*STAGES, None], games["stage"]),
            [None if count == UNKNOWN else count for count in games["overtimes"].tolist()],
            texts(words, games["city"]),
            texts(words, games["conference"][:, 0]),
            texts(words, games["conference"][:, 1]),
            [line if line == line else None for line in games["market_margin"].tolist()],
            texts(history.sources.texts, games["source"]),
        )
    )


def details(games: Games, history: History) -> list[dict[str, Any]]:
    """Everything known of each game, as the fields of an event."""
    boxes = games["box"].reshape(len(games), len(BOX_FIELDS)).tolist()
    found = list(map(msgspec.structs.asdict, listed(games, history)))
    for fields, box, tipoff in zip(found, boxes, games["tipoff"].tolist(), strict=True):
        del fields["source"]
        fields |= {name: n for name, n in zip(BOX_FIELDS, box, strict=True) if n != UNKNOWN}
        if tipoff != NO_TIPOFF:
            fields["tipoff"] = dt.datetime.fromtimestamp(tipoff * 60, dt.UTC)
    return found


def of_team(games: Games, team: int) -> Games:
    return games.take(np.flatnonzero((games["home"] == team) | (games["away"] == team)))


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def team_games(timeline: Timeline, team: int, played: Games) -> list[TeamGame]:
    """Refold the days of `played`, some of the team's games in order, and watch its rating."""
    model, history, games = timeline.model, timeline.history, timeline.history.games
    days = np.unique(played["day"]).tolist()
    if not days:
        return []
    state, begin = timeline.state_before(days[0]), first_on(games, days[0])
    strength = timeline.table(days[-1]).strength
    strength = strength - np.nanmean(strength)
    found = []
    for day in days:
        start, stop = first_on(games, day), first_on(games, day + 1)
        state = model.state_after(state, games[begin:start], history)
        rating = np.nan_to_num(model.table(state, history).rating[team], nan=model.first_rating)
        tonight = games[start:stop]
        fold = model.fold(state, tonight, history)
        state, begin, table = fold.state, stop, model.table(fold.state, history)
        for at in np.flatnonzero((tonight["home"] == team) | (tonight["away"] == team)):
            game = tonight[at]
            side = int(game["away"] == team)
            probability = abs(side - float(fold.forecasts.probability[at]))
            margin = float(fold.forecasts.margin[at]) * (-1 if side else 1)
            after = table.rating[team] if fold.after is None else fold.after[at, side]
            scores = int(game["home_score"]), int(game["away_score"])
            opponent = game["home" if side else "away"]
            found.append(
                TeamGame(
                    np.datetime64(day, "D").item(),
                    history.teams.names[opponent],
                    "neutral" if game["neutral"] else ("home", "away")[side],
                    scores[side],
                    scores[1 - side],
                    probability,
                    margin,
                    _number(after),
                    _number(after - rating),
                    model.explain_move(tonight[at : at + 1], side, probability, margin),
                    None if table.uncertainty is None else _number(table.uncertainty[team]),
                    _number(strength[opponent]),
                )
            )
            rating = after
    return found
