"""Saved ESPN responses: scoreboards, summaries and lists of teams."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from buzzer.events.base import Event
from buzzer.events.errors import InputError
from buzzer.sources.documents import Document
from buzzer.sources.reading import Reading, Settings
from buzzer.sources.services.espn_format import Summary, Team, read_events
from buzzer.sources.services.espn_terms import sport_in
from buzzer.sources.services.listing import Listing, Status
from buzzer.sources.services.results import full_name_alias, read_listings
from buzzer.sources.services.saved import for_league, shaped


class _Entry(msgspec.Struct):
    team: Team


class _League(msgspec.Struct):
    teams: list[_Entry]


class _Sport(msgspec.Struct):
    leagues: list[_League]


class _TeamList(msgspec.Struct):
    sports: list[_Sport]


class _Scoreboard(msgspec.Struct):
    events: list[Any]


def recognises(document: Document) -> bool:
    if not isinstance(found := document.json, dict):
        return False
    return bool(found.keys() & {"leagues", "boxscore", "sports"}) or (
        "events" in found and "'competitions'" in str(found["events"])
    )


def read(documents: Sequence[Document], settings: Settings) -> Reading:
    reading = Reading()
    games: list[Listing] = []
    summaries = []
    for document in for_league(documents, _sport, settings.league, reading):
        if "boxscore" in document.json:
            summaries.append((document.name, shaped(document, Summary)))
        elif "sports" in document.json:
            reading.events += _aliases(shaped(document, _TeamList))
        else:
            found, problems = read_events(shaped(document, _Scoreboard).events, document.name)
            games += found
            reading.problems += problems
    listed = {game.id: game for game in games if game.status is Status.FINAL}
    for name, summary in summaries:
        try:
            game = summary.listing(name)
        except InputError as error:
            raise InputError(f"{name} cannot be read: {error}") from None
        if game and not (game.id in listed and summary.fill(listed[game.id])):
            games.append(game)
    reading += read_listings("espn", games, settings.history())
    return reading


def _sport(document: Document) -> str | None:
    found = document.json
    part = found.get("leagues") or found.get("header") or found.get("sports") or found.get("events")
    return sport_in(str(part)[:2000])


def _aliases(listed: _TeamList) -> Iterator[Event]:
    for sport in listed.sports:
        for league in sport.leagues:
            for entry in league.teams:
                yield from full_name_alias(entry.team.side())
