"""The events that a set of listings amounts to."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from buzzer.events.base import Event
from buzzer.events.brackets import TeamAdvanced
from buzzer.events.catalog import build
from buzzer.events.context import LeadersReported, TeamNamed
from buzzer.events.control import TeamAliased
from buzzer.events.days import day_of, season_of
from buzzer.events.errors import InputError
from buzzer.events.games import GamesReported, GameVoided
from buzzer.events.history import History
from buzzer.events.layout import FINAL
from buzzer.events.names import name_key
from buzzer.events.reports import game_ref, screen
from buzzer.events.rules import BOX, SIDES
from buzzer.events.schedule import GameScheduled
from buzzer.sources.reading import Reading
from buzzer.sources.services.listing import Listing, Side, Status, distinct


def _without_twins(
    source: str, finals: list[Listing], listed: list[Listing], history: History
) -> list[Listing]:
    """Services sometimes list a game again under a new id. The id that came first keeps it."""
    reports = history.ledger.reports
    reports = reports.compress(reports["source"] == history.sources.get(source, -1))
    held = set(reports["ref"].tolist())
    refs = {game.id: game_ref(source, game.id) for game in listed}
    unlisted = reports.compress(
        (reports["kind"] == FINAL) & ~np.isin(reports["ref"], [*refs.values()])
    )
    teams = [history.teams.grouping.team_of[unlisted[side]].tolist() for side in SIDES]
    scores = [unlisted[f"{side}_score"].tolist() for side in SIDES]
    taken: set[object] = {
        (day, frozenset({(home, home_score), (away, away_score)}))
        for day, home, away, home_score, away_score in zip(
            unlisted["day"].tolist(), *teams, *scores, strict=True
        )
    }

    def team(side: Side) -> object:
        return side.id if (found := history.teams.find(*side.ref)) is None else found

    twins = set()
    for game in sorted(finals, key=lambda game: refs[game.id] not in held):
        result = day_of(game.date), frozenset((team(side), side.score) for side in game.sides)
        if result in taken and refs[game.id] not in held:
            twins.add(game.id)
        taken.add(result)
    return [game for game in finals if game.id not in twins]


def read_listings(source: str, listings: Iterable[Listing], history: History) -> Reading:
    """The finals as one table, and facts about the teams and the games that are not finals."""
    reading, finals, games = Reading(), [], distinct(listings)
    planned = {f.game_id: f for f in history.facts.of(GameScheduled) if f.source == source}
    for game in games:
        plan = planned.get(game.id)
        if plan and game.market_margin is None:
            game.market_margin = plan.margin_for(game.home.id, game.away.id)
        if game.status is Status.FINAL and game.home.score == game.away.score == 0:
            game.status = Status.CALLED_OFF
        home, away = (history.teams.find(*side.ref) for side in game.sides)
        if home is not None and home == away:
            reading.problems.append(game.problem("these are names of one team"))
        elif game.status is Status.FINAL:
            finals.append(game)
        else:
            reading.not_played += 1
            _add(reading, game, _unplayed(source, game, history))

    for game in _add_finals(reading, source, _without_twins(source, finals, games, history)):
        _add(reading, game, _leaders(game))
    latest = {(season_of(g.date), side.id): (g, side) for g in games for side in g.sides}
    for (season, _), (game, side) in latest.items():
        _add(reading, game, _names(season, side))
    return reading


def _add(reading: Reading, game: Listing, events: Iterator[Event]) -> None:
    try:
        reading.events += events
    except InputError as error:
        reading.problems.append(game.problem(error))


def _unplayed(source: str, game: Listing, history: History) -> Iterator[Event]:
    off = game.status in (Status.CALLED_OFF, Status.WALKOVER)
    yield build(GameScheduled, game.described() | {"source": source, "called_off": off})
    if off:
        # Only on the same day: a postponed game keeps its id when it is played.
        report = history.report(source, game.id)
        if report is not None and (report["kind"], report["day"]) == (FINAL, day_of(game.date)):
            yield build(GameVoided, game.named() | {"source": source})
    loser, winner = sorted(game.sides, key=_claim)
    decided = game.status is Status.WALKOVER and _claim(winner) > _claim(loser)
    if decided and game.stage == "ncaa_tournament":
        teams = {"team": winner.name, "team_id": winner.id, "over": loser.name, "over_id": loser.id}
        yield build(TeamAdvanced, teams | {"season": season_of(game.date), "date": game.date})


def _claim(side: Side) -> tuple[bool, int]:
    return bool(side.winner), side.score or 0


def _add_finals(reading: Reading, source: str, finals: list[Listing]) -> list[Listing]:
    """Gives those that can be used. An impossible box score costs only the box score."""
    if not finals:
        return []
    table = _table(source, finals)
    if suspects := [finals[row] for row in screen(table)[1]]:
        for game in suspects:
            game.home.box = game.away.box = {}
        causes = screen(_table(source, finals))[1]
        reading.problems += [finals[row].problem(cause) for row, cause in causes.items()]
        if dropped := len(suspects) - len(causes):
            reading.warnings.append(f"impossible box scores left out: {dropped:,}; finals count")
        finals = [game for row, game in enumerate(finals) if row not in causes]
        if not finals:
            return []
        table = _table(source, finals)
    reading.events.append(table)
    return finals


def _table(source: str, finals: list[Listing]) -> GamesReported:
    rows = [game.described() for game in finals]
    columns: dict[str, list[Any]] = {name: [row[name] for row in rows] for name in rows[0]}
    columns["overtimes"] = [game.overtimes for game in finals]
    for name, sides in zip(SIDES, zip(*(game.sides for game in finals), strict=True), strict=True):
        columns[f"{name}_score"] = [side.score for side in sides]
        columns[f"{name}_conference"] = [side.conference for side in sides]
        # Where nobody kept a box score, services fill it with zeros.
        boxes: list[Mapping[str, int | None]] = [
            side.box if side.box.get("fga") else {} for side in sides
        ]
        columns |= {f"{name}_{stat}": [box.get(stat) for box in boxes] for stat in BOX}
    return GamesReported.model_construct(source=source, columns=columns)


def _leaders(game: Listing) -> Iterator[Event]:
    for side in game.sides:
        if side.leaders:
            team = {"date": game.date, "team": side.name, "team_id": side.id}
            yield build(LeadersReported, team | dict(side.leaders))


def _names(season: int, side: Side) -> Iterator[Event]:
    yield build(TeamNamed, {"season": season, "team": side.name, "team_id": side.id})
    # Only in the top division is a school with its mascot sure to be unique.
    if side.conference:
        yield from full_name_alias(side)


def full_name_alias(side: Side) -> Iterator[Event]:
    if side.full_name and name_key(side.full_name) != name_key(side.name):
        yield build(TeamAliased, {"team": side.full_name, "into": side.name, "into_id": side.id})
