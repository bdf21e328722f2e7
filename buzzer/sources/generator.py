"""A plausible league of invented teams with known strengths, for demos, tests and benchmarks."""

import datetime as dt
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buzzer.events.days import selection_sunday
from buzzer.events.errors import InputError
from buzzer.events.games import GameFinal, GamesReported
from buzzer.events.rules import BOX, SIDES

HOME_EDGE = 3.2
CONFERENCE_SIZE = 12
_GAME_NOISE = 9.5
_OPEN_ROUNDS, _CONFERENCE_ROUNDS, _DAYS_A_ROUND = 12, 18, 4

_STARTS = "Alder Bram Cinder Dun Elm Fern Gable Hollow Iron Juniper Kestrel Lark Marl Nettle Osprey Pike Quill Rook Sable Thistle Umber Vesper Wren Yarrow".split()  # noqa: E501, SIM905
_ENDS = "brook crest fell gate haven holm mere moor ridge stead vale wick".split()  # noqa: SIM905
_KINDS = ("", " State", " Tech", " College")

Numbers = NDArray[Any]


@dataclass(frozen=True)
class GeneratedLeague:
    games: GamesReported
    """In order of date."""
    strengths: dict[int, dict[str, float]]
    """By season, each top-division team's true margin against an average one."""

    def finals(self) -> list[GameFinal]:
        """The same games as single events."""
        names, rows = list(self.games.columns), zip(*self.games.columns.values(), strict=True)
        return [GameFinal(**dict(zip(names, row, strict=True))) for row in rows]


def generate_league(
    teams: int = 96, seasons: int = 3, *, last_season: int = 2025, seed: int = 0, guests: int = 0
) -> GeneratedLeague:
    """Thirty games a team each season, with box scores that add up, ending before Selection Sunday.

    Strengths carry over in part between seasons and are fixed within one. `guests` are weak teams
    without a conference, who each play one road game a season.
    """
    if teams < 2 or seasons < 1:
        raise InputError("a league needs at least two teams and one season")
    random = np.random.default_rng(seed)
    names = np.array(_team_names(teams + guests, random), object)
    conference = np.arange(teams) // CONFERENCE_SIZE
    conferences = [f"{_STARTS[n % len(_STARTS)]} {n // len(_STARTS) + 1}" for n in conference]
    conference_names = np.array([*conferences, *[None] * guests], object)
    level = random.normal(0, 6, teams)[conference] + random.normal(0, 4.5, teams)
    form = random.normal(0, 5, teams)
    pace = random.normal(68, 3, teams + guests)

    tables, strengths = [], {}
    for season in range(last_season - seasons + 1, last_season + 1):
        form = 0.6 * form + random.normal(0, 4, teams)
        strength = level + form - (level + form).mean()
        strengths[season] = dict(zip(names[:teams], strength.tolist(), strict=True))
        strength = np.append(strength, random.normal(-28, 5, guests))
        day, home, away, neutral = _schedule(conference, guests, random)
        edge = strength[home] - strength[away] + HOME_EDGE * ~neutral
        first = selection_sunday(season) - dt.timedelta(int(day.max()) + 1)
        tables.append(
            {
                "date": np.datetime64(first) + day,
                "home": names[home],
                "away": names[away],
                "neutral": neutral,
                "stage": np.full(len(day), "regular"),
                "home_conference": conference_names[home],
                "away_conference": conference_names[away],
                "market_margin": np.round(2 * (edge + random.normal(0, 1.5, len(day)))) / 2 + 0.0,
            }
            | _play(edge, (pace[home] + pace[away]) / 2, random)
        )
    columns = {name: np.concatenate([t[name] for t in tables]).tolist() for name in tables[0]}
    return GeneratedLeague(GamesReported(source="generator", columns=columns), strengths)


def _team_names(count: int, random: np.random.Generator) -> list[str]:
    places = random.permutation([start + end for start in _STARTS for end in _ENDS]).tolist()
    names = []
    for number in range(count):
        lap, at = divmod(number, len(places))
        suffix = f" {lap // len(_KINDS) + 1}" if lap >= len(_KINDS) else ""
        names.append(places[at] + _KINDS[(at + lap) % len(_KINDS)] + suffix)
    return names


def _schedule(conference: Numbers, guests: int, random: np.random.Generator) -> list[Numbers]:
    """Days, home sides, away sides and neutral flags. Nobody plays twice on one day."""
    teams = len(conference)
    hosts = random.permutation(teams)[np.arange(guests) % teams]
    rounds = [
        (np.arange(guests) // teams, hosts, teams + np.arange(guests), np.zeros(guests, bool))
    ]
    start = guests // teams + 1
    for number in range(_OPEN_ROUNDS + _CONFERENCE_ROUNDS):
        in_conference = number >= _OPEN_ROUNDS
        order = np.argsort(random.random(teams) + conference * in_conference)[: teams // 2 * 2]
        day = start + number * _DAYS_A_ROUND + random.integers(_DAYS_A_ROUND, size=teams // 2)
        neutral = random.random(teams // 2) < (0 if in_conference else 0.2)
        rounds.append((day, order[::2], order[1::2], neutral))
    columns = [np.concatenate(column) for column in zip(*rounds, strict=True)]
    return [column[np.argsort(columns[0], kind="stable")] for column in columns]


def _play(edge: Numbers, pace: Numbers, random: np.random.Generator) -> dict[str, Numbers]:
    """Scores and box scores. The margin is the edge, plus shooting luck, plus other noise."""
    games = len(edge)
    fg3a, fta = random.integers(14, 29, (2, games)), random.integers(10, 27, (2, games))
    fg3m, ftm = random.binomial(fg3a, 0.34), random.binomial(fta, 0.7)
    luck = 0.35 * (3 * (fg3m - 0.34 * fg3a) + ftm - 0.7 * fta)
    margin = edge + random.normal(0, _GAME_NOISE, games)
    total = 2.08 * pace + random.normal(0, 13, games)
    wanted = np.array([total + margin, total - margin]) / 2 + luck
    twos = np.maximum(np.round((wanted - 3 * fg3m - ftm) / 2), 0).astype(int)
    tied = np.subtract(*(2 * twos + 3 * fg3m + ftm)) == 0
    twos[(wanted[1] > wanted[0]).astype(int), np.arange(games)] += tied
    tov, oreb = random.poisson(12, (2, games)), random.poisson(10, (2, games))
    shots = np.round(pace - tov + oreb - 0.475 * fta + 2 * tied).astype(int)
    fgm, fga = twos + fg3m, np.maximum(shots, twos + fg3a + 5)
    dreb = np.maximum(fga - fgm - oreb + 2, 0)[::-1]
    stats = dict(zip(BOX, (fgm, fga, fg3m, fg3a, ftm, fta, oreb, dreb, tov), strict=True))
    stats["score"] = 2 * fgm + fg3m + ftm
    return {"overtimes": tied.astype(int)} | {
        f"{side}_{name}": values[at]
        for at, side in enumerate(SIDES)
        for name, values in stats.items()
    }
