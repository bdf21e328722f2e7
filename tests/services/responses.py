"""Invented games, written in each service's format."""

import datetime as dt
import json
import random
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple
from zoneinfo import ZoneInfo

import polars as pl

EASTERN = ZoneInfo("America/New_York")
TODAY = dt.date(2026, 1, 20)
_ids = count(400_000_001)


class School(NamedTuple):
    id: int
    name: str
    conference: int | None = 2


ALDER, BIRCH, CEDAR, DOGWOOD, ELM, FIR = SCHOOLS = [
    School(number, name, 2 if number < 14 else 7)
    for number, name in enumerate(["Alder", "Birch", "Cedar", "Dogwood", "Elm", "Fir"], 11)
]
GUEST = School(9001, "Guest College", None)


def at(day=TODAY, hour=23, minute=0):
    return dt.datetime.combine(day, dt.time(hour, minute), EASTERN).astimezone(dt.UTC)


def ago(days):
    return TODAY - dt.timedelta(days)


@dataclass
class Game:
    home: School = ALDER
    away: School = BIRCH
    score: tuple = (75, 65)
    day: dt.date = TODAY
    hour: int = 19
    status: str = "FINAL"
    neutral: bool = False
    ncaa: bool = False
    line: float | None = None
    """The home margin."""
    box_for: tuple | None = None
    """The points that the box scores add up to, if not the final."""
    id: int = field(default_factory=lambda: next(_ids))

    @property
    def start(self):
        return at(self.day, self.hour)

    @property
    def state(self):
        return {"SCHEDULED": "pre", "IN_PROGRESS": "in"}.get(self.status, "post")

    def sides(self):
        """Each side's name, school, points and box score."""
        teams = ("home", "away"), (self.home, self.away), self.score, self.box_for or self.score
        return [(*side, box(points)) for *side, points in zip(*teams, strict=True)]


def box(points):
    threes, free = 5, 10 + (points - 25) % 2
    made = max((points - threes - free) // 2, threes)
    return {
        "fieldGoalsMade": made,
        "fieldGoalsAttempted": made + 30,
        "threePointFieldGoalsMade": threes,
        "threePointFieldGoalsAttempted": 20,
        "freeThrowsMade": free,
        "freeThrowsAttempted": 15,
        "offensiveRebounds": points % 7 + 5,
        "defensiveRebounds": 24,
        "turnovers": points % 5 + 9,
    }


def season_games(days, schools=SCHOOLS, seed=0, last=TODAY):
    """Everyone plays once on each of some days."""
    chance, games = random.Random(seed), []
    for back in reversed(range(days)):
        drawn = chance.sample(schools, len(schools))
        for home, away in zip(drawn[::2], drawn[1::2], strict=False):
            score, day = tuple(chance.sample(range(50, 95), 2)), last - dt.timedelta(back)
            games.append(Game(home, away, score, day, chance.randrange(12, 23)))
    return games


def _leaders(school):
    return [
        {"name": stat, "leaders": [{"athlete": {"displayName": f"{school.name} Player {number}"}}]}
        for number, stat in enumerate(["points", "rebounds", "assists"], 1)
    ]


def _team(school):
    named = {"id": str(school.id), "location": school.name, "displayName": f"{school.name} Owls"}
    return named | ({"conferenceId": str(school.conference)} if school.conference else {})


def event(game):
    competitors = [
        {
            "homeAway": side,
            "team": _team(school),
            "score": str(points),
            "statistics": [
                {"name": name, "displayValue": str(value * (20 if game.state == "pre" else 1))}
                for name, value in list(stats.items())[:6]
            ],
            "leaders": _leaders(school),
        }
        for side, school, points, stats in game.sides()
    ]
    competition = {
        "date": f"{game.start:%Y-%m-%dT%H:%MZ}",
        "neutralSite": game.neutral,
        "competitors": competitors,
        "status": {"period": 2, "type": {"name": f"STATUS_{game.status}", "state": game.state}},
        "format": {"regulation": {"periods": 2}},
        "venue": {"address": {"city": "Town"}},
    }
    if game.ncaa:
        competition["tournamentId"] = 22
    if game.line is not None and game.state == "pre":
        competition["odds"] = [
            {
                "spread": -game.line,
                "homeTeamOdds": {"favorite": game.line > 0, "team": {"id": str(game.home.id)}},
                "awayTeamOdds": {"favorite": game.line < 0, "team": {"id": str(game.away.id)}},
            }
        ]
    return {"id": str(game.id), "season": {"type": 2 + game.ncaa}, "competitions": [competition]}


def scoreboard(games, sport="men"):
    return {
        "leagues": [{"slug": f"{sport}s-college-basketball"}],
        "events": list(map(event, games)),
    }


def summary(game):
    teams = []
    for _, school, _, stats in reversed(game.sides()):
        names, values = list(stats), list(map(str, stats.values()))
        parts = [slice(0, 2), slice(2, 4), slice(4, 6), slice(6, 7), slice(7, 8), slice(8, 9)]
        lines = [{"name": "-".join(names[p]), "displayValue": "-".join(values[p])} for p in parts]
        teams.append({"team": _team(school), "statistics": lines})
    return {"header": event(game), "boxscore": {"teams": teams}}


def season_frames(season, games, sport="men"):
    schedule, teams, players = [], [], []
    uid = f"s:40~l:{41 if sport == 'men' else 54}"
    for game in games:
        row = {
            "id": game.id,
            "uid": uid,
            "date": f"{game.start:%Y-%m-%dT%H:%MZ}",
            "neutral_site": game.neutral,
            "status_type_name": f"STATUS_{game.status}",
            "status_period": 2.0,
            "format_regulation_periods": 2.0,
            "season_type": 2 + game.ncaa,
            "tournament_id": 22 if game.ncaa else None,
            "venue_address_city": "Town",
        }
        for side, school, points, stats in game.sides():
            row |= {
                f"{side}_id": school.id,
                f"{side}_location": school.name,
                f"{side}_display_name": f"{school.name} Owls",
                f"{side}_conference_id": school.conference,
                f"{side}_score": points,
            }
            if game.status != "FINAL":
                continue
            shared = {"game_id": game.id, "game_date": game.day, "team_uid": uid}
            shared |= {"team_id": school.id, "team_location": school.name}
            snake = {
                "".join(f"_{c.lower()}" if c.isupper() else c for c in name): value
                for name, value in stats.items()
            }
            teams.append(shared | {"team_home_away": side, "team_score": points} | snake)
            for number in (1, 2, 3, 4):
                line = {
                    stat: None if number == 4 else 9 if best == number else 2
                    for best, stat in enumerate(["points", "rebounds", "assists"], 1)
                }
                who = {
                    "athlete_id": 10 * school.id + number,
                    "athlete_display_name": f"{school.name} Player {number}",
                }
                role = {"starter": number == 1, "did_not_play": number == 4}
                players.append(shared | who | role | line)
        schedule.append(row)
    names = f"{sport[0]}bb_schedule_{season}", f"team_box_{season}", f"player_box_{season}"
    return {
        name: pl.DataFrame(rows, infer_schema_length=None)
        for name, rows in zip(names, (schedule, teams, players), strict=True)
        if rows
    }


def _cbbd_id(thing):
    return thing.id % 100_000 + 500


def _cbbd_stamp(game):
    return {"gameId": _cbbd_id(game), "startDate": f"{game.start:%Y-%m-%dT%H:%M:%S}.000Z"}


def cbbd_games(games):
    """Schools are spelt otherwise than by ESPN."""
    rows = []
    for game in games:
        status = game.status.lower().replace("canceled", "cancelled")
        row = {"id": _cbbd_id(game), "startDate": _cbbd_stamp(game)["startDate"], "status": status}
        for side, school, points, _ in game.sides():
            row |= {
                f"{side}TeamId": _cbbd_id(school),
                f"{side}Team": f"{school.name} Univ.",
                f"{side}Conference": {2: "ACC", 7: "Big Ten"}.get(school.conference),
                f"{side}Points": None if game.state == "pre" else points,
                f"{side}PeriodPoints": [points - 30, 30],
            }
        rows.append(row | {"neutralSite": game.neutral, "seasonType": "regular", "city": "Town"})
    return rows


def cbbd_boxes(games):
    rows = []
    for game in games:
        for _, school, _, stats in game.sides() if game.status == "FINAL" else ():
            fgm, fga, fg3m, fg3a, ftm, fta, oreb, dreb, tov = map(float, stats.values())
            counts = {
                "fieldGoals": {"made": fgm, "attempted": fga},
                "threePointFieldGoals": {"made": fg3m, "attempted": fg3a},
                "freeThrows": {"made": ftm, "attempted": fta},
                "rebounds": {"offensive": oreb, "defensive": dreb},
                "turnovers": {"total": tov},
            }
            rows.append(_cbbd_stamp(game) | {"teamId": _cbbd_id(school), "teamStats": counts})
    return rows


def cbbd_lines(games):
    return [
        _cbbd_stamp(game)
        | {"homeTeamId": _cbbd_id(game.home), "lines": [{"spread": game.line and -game.line}]}
        for game in games
    ]


def cbbd_teams(games):
    schools = {school for game in games for school in (game.home, game.away)}
    return [
        {"id": _cbbd_id(school), "sourceId": str(school.id), "school": f"{school.name} Univ."}
        for school in sorted(schools)
    ]


def market(outcomes, prices, **fields):
    lists = {"outcomes": outcomes, "outcomePrices": list(map(str, prices))}
    return {name: json.dumps(values) for name, values in lists.items()} | fields


def moneyline(game, away_price, home_price, **fields):
    start = f"{game.start:%Y-%m-%d %H:%M:%S}+00"
    return market(
        [f"{game.away.name} Owls", f"{game.home.name} Owls"],
        [away_price, home_price],
        **{"sportsMarketType": "moneyline", "gameStartTime": start} | fields,
    )
