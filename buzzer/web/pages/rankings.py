"""The rankings page."""

import datetime as dt
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from buzzer.api import InputError, League
from buzzer.api.results import Rating
from buzzer.web.pages import wording
from buzzer.web.pages.charts import sparklines
from buzzer.web.pages.layout import Content, Links, league_page
from buzzer.web.pages.ticker import ticker
from buzzer.web.parameters import AsOf, Model, Name
from buzzer.web.site import Served, site_of

router = APIRouter()


@dataclass
class Row:
    rating: Rating
    schedule: float | None
    places_gained: int | None = None
    ranks: dict[str, int] = field(default_factory=dict)
    """Among all teams, by the name of a column."""


class Column(NamedTuple):
    value: Callable[[Row], float | str | None]
    highest_first: bool = True


def _plain(text: str) -> str:
    """Without case or accents."""
    letters = unicodedata.normalize("NFKD", text.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


COLUMNS = {
    "rank": Column(lambda row: row.rating.rank, False),
    "move": Column(lambda row: row.places_gained),
    "team": Column(lambda row: _plain(row.rating.team), False),
    "conference": Column(lambda row: row.rating.conference, False),
    "record": Column(lambda row: (row.rating.wins + 1) / (row.rating.wins + row.rating.losses + 2)),
    "rating": Column(lambda row: row.rating.rating),
    "uncertainty": Column(lambda row: row.rating.uncertainty),
    "week": Column(lambda row: row.rating.week_change),
    "margin": Column(lambda row: row.rating.margin),
    "offence": Column(lambda row: row.rating.offence),
    "defence": Column(lambda row: row.rating.defence, False),
    "tempo": Column(lambda row: row.rating.tempo),
    "schedule": Column(lambda row: row.schedule),
}
_RANKED = ("offence", "defence", "tempo", "schedule")


def _ordered(rows: list[Row], name: str, *, highest_first: bool) -> list[Row]:
    """Only the rows that have a value."""
    value = COLUMNS[name].value
    known = [(found, row) for row in rows if (found := value(row)) is not None]
    return [row for _, row in sorted(known, key=lambda pair: pair[0], reverse=highest_first)]


def ranked_rows(
    league: League, model: str | None, as_of: dt.date | None
) -> tuple[list[Row], dict[str, str], str]:
    """The table with each column's ranks, its sparklines, and the name of its model."""
    ratings, trends = league.ratings(model, as_of=as_of), league.trends(model, as_of=as_of)
    schedules = {trend.team: trend.schedule_strength for trend in trends.teams}
    rows = [Row(rating, schedules.get(rating.team)) for rating in ratings]
    week_ago = sorted(rows, key=lambda row: (row.rating.week_change or 0) - row.rating.rating)
    for rank, row in enumerate(week_ago, 1):
        if row.rating.week_change is not None:
            row.places_gained = rank - row.rating.rank
    for name in _RANKED:
        best_first = _ordered(rows, name, highest_first=COLUMNS[name].highest_first)
        for rank, row in enumerate(best_first, 1):
            row.ranks[name] = rank
    return rows, sparklines({trend.team: trend.ratings for trend in trends.teams}), trends.model


@router.get("/")
async def home_page(
    request: Request,
    model: Model = None,
    as_of: AsOf = None,
    conference: Name = "",
    q: Name = "",
    sort: Name = "rank",
) -> Response:
    site = site_of(request)
    served = site.league(site.settings.leagues[0])
    return await rankings_page(request, served, model, as_of, conference, q, sort)


@router.get("/{league}/rankings")
async def rankings_page(
    request: Request,
    served: Served,
    model: Model = None,
    as_of: AsOf = None,
    conference: Name = "",
    q: Name = "",
    sort: Name = "rank",
) -> Response:
    """`sort` names a column; with a minus before it, the order is reversed."""
    column, links = sort.removeprefix("-") or "rank", Links.of(request, served.name)
    if column not in COLUMNS:
        raise InputError(f"cannot sort by {sort!r:.60}; choose from {', '.join(COLUMNS)}")
    highest_first = COLUMNS[column].highest_first != sort.startswith("-")

    def content(league: League) -> Content:
        rows, lines, name = ranked_rows(league, model, as_of)
        known = _ordered(rows, column, highest_first=highest_first)
        shown = [
            row
            for row in known + [row for row in rows if COLUMNS[column].value(row) is None]
            if conference in ("", row.rating.conference) and _plain(q) in _plain(row.rating.team)
        ]
        filled = {key for key, (value, _) in COLUMNS.items() if any(map(value, rows))}
        if "offence" in filled:  # such a model's rating is itself a margin
            filled.discard("margin")
        last = league.games(until=as_of, last=1)
        conferences = {row.rating.conference for row in rows if row.rating.conference}
        return {
            "model": name,
            "rows": shown,
            "teams": len(rows),
            "filled": filled,
            "sparklines": lines,
            "conferences": sorted(conferences, key=wording.conference),
            "last_game": last[0] if last else None,
            "ticker": ticker(league, as_of),
            "team_link": links.teams(season=last[0].season if last and as_of else None),
            "asked": {"as_of": as_of, "conference": conference, "q": q, "sort": sort},
            "sorted_by": column,
            "direction": "descending" if highest_first else "ascending",
        }

    return await league_page(request, served, "rankings", content)
