"""The bracket page."""

import datetime as dt
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from buzzer.api import InputError, League
from buzzer.api.results import BracketOdds
from buzzer.web.pages import wording
from buzzer.web.pages.charts import Chart, Scale, number_scale
from buzzer.web.pages.draw import Pick, arrange, parse_pick
from buzzer.web.pages.layout import Content, Links, league_page
from buzzer.web.parameters import AsOf, Model, WhatIfs
from buzzer.web.site import Served

router = APIRouter()

LINES = 6
HISTORY_RUNS = 20_000
_DATES_LABELLED = 4
_LABEL_LETTERS = 14


@lru_cache(maxsize=256)
def _titles_on(
    league: League, _position: int, season: int, name: str, model: str, day: dt.date
) -> dict[str, float]:
    """Kept until the log moves, so that a what-if does not work the past out again."""
    odds = league.bracket_odds(season, model, name=name, as_of=day, runs=HISTORY_RUNS)
    return {team.team: team.title for team in odds.teams}


def title_chart(league: League, odds: BracketOdds, start: dt.date) -> Chart | None:
    """Title odds after each day of games, for the teams that have been likeliest."""
    days = [start, *sorted({slot.date for slot in odds.slots if slot.date and slot.date > start})]
    if len(days) < 2:
        return None
    now = {team.team: team.title for team in odds.teams}
    which = league, league.status().position, odds.season, odds.name, odds.model
    past = [_titles_on(*which, day) for day in days[:-1]]
    series = {team: [titles[team] for titles in [*past, now]] for team in now}
    teams = sorted(series, key=lambda team: -max(series[team]))[:LINES]
    labelled = range(0, len(days), len(days) // _DATES_LABELLED + 1)
    chart = Chart(
        "Title odds after each day of games",
        Scale(0, len(days) - 1, {at: wording.day(days[at]) for at in labelled}),
        number_scale([0, max(series[teams[0]])], "{:.0%}".format),
    )
    for number, team in reversed(list(enumerate(teams))):
        chart.line(enumerate(series[team]), f"series-{number}")
        for at, chance in enumerate(series[team]):
            if chance:
                text = f"{team}, {wording.day(days[at])}: {wording.percent(chance, 1)}"
                chart.dot(at, chance, f"series-{number}", text)
    chart.label_ends(
        (now[team], f"series-{number}", _shortened(team)) for number, team in enumerate(teams)
    )
    return chart


def _shortened(name: str) -> str:
    return name if len(name) <= _LABEL_LETTERS else f"{name[: _LABEL_LETTERS - 1]}…"


def _still_open(picks: list[Pick], odds: BracketOdds) -> list[Pick]:
    """A shared address outlives its what-ifs: real games settle them."""
    chances = {slot.slot: slot.chances for slot in odds.slots if not slot.winner}
    return [(team, slot) for team, slot in picks if team in chances.get(slot, ())]


@router.get("/{league}/bracket")
async def bracket_page(
    request: Request,
    served: Served,
    bracket: Annotated[str, Query(pattern=r"^([0-9]{4}(/.{1,200})?)?$")] = "",
    model: Model = None,
    as_of: AsOf = None,
    win: WhatIfs = None,
) -> Response:
    """`bracket` is a season, or SEASON/NAME. Each `win` is TEAM:SLOT."""
    links, asked = Links.of(request, served.name), list(map(parse_pick, win or ()))

    def content(league: League) -> Content:
        if not (brackets := league.brackets()):
            return {"odds": None}
        season, _, name = bracket.partition("/")
        odds = actual = league.bracket_odds(
            int(season) if season else None, model, name=name or None, as_of=as_of
        )
        picks = []
        if open_picks := _still_open(asked, actual):
            with suppress(InputError):  # they contradict each other, and the page says so
                winners = map(":".join, open_picks)
                odds = league.bracket_odds(
                    odds.season, model, name=odds.name, as_of=as_of, winners=winners
                )
                picks = open_picks
        start = next(b.date for b in brackets if (b.season, b.name) == (odds.season, odds.name))
        slots = {slot.slot: slot for slot in odds.slots}
        furthest = sorted(picks, key=lambda pick: slots[pick[1]].round_index)
        return {
            "model": odds.model,
            "odds": odds,
            "draw": arrange(odds, picks),
            "brackets": brackets[::-1],
            "chosen": f"{odds.season}/{odds.name}",
            "asked": {"bracket": bracket, "as_of": as_of},
            "start": start,
            "picks": list(map(":".join, picks)),
            "what_ifs": {team: slots[slot].round for team, slot in furthest},
            "dropped": len(asked) - len(picks),
            "rounds": [r for r in odds.rounds if not all(t.reach[r] == 1 for t in odds.teams)],
            "settled": {r for r in odds.rounds if all(t.reach[r] in (0, 1) for t in odds.teams)},
            "chart": title_chart(league, actual, start),
            "team_link": links.teams(season=odds.season),
        }

    return await league_page(request, served, "bracket", content, served.brackets)
